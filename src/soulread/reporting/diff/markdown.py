"""A diff as Markdown, for a pull request or a Prefect artifact."""

import re

from soulread.reporting.diff.changes import Diff
from soulread.reporting.diff.layout import TOP, Part, parts, title
from soulread.reporting.report.blocks import Heading, Text

# An underscore inside a word is not emphasis.
MARKUP = re.compile(r"[\\`*\[\]<>|&~$!]|(?<![A-Za-z0-9])_|_(?![A-Za-z0-9])")
# GitHub makes links and mentions of these even when they are escaped, but not across a word joiner.
LINK_START = re.compile(r"[@#]|:(?=//)|www(?=\.)", re.IGNORECASE)


def _escape(text: str) -> str:
    return LINK_START.sub(r"\g<0>&#8288;", MARKUP.sub(r"\\\g<0>", text))


def _show(part: Part) -> str:
    if isinstance(part, Heading):
        return f"{'#' * (part.level + 1)} {_escape(part.text)}"
    if isinstance(part, Text):
        return _escape(part.text)
    rows = [list(part.frame), ["---"] * part.frame.shape[1], *part.frame.to_numpy().tolist()]
    table = "\n".join(f"| {' | '.join(map(_escape, row))} |" for row in rows)
    return f"{table}\n\n{_escape(part.caption)}".rstrip()


def render(diff: Diff, top: int | None = TOP) -> str:
    return "\n\n".join([f"## {_escape(title(diff))}", *map(_show, parts(diff, top))]) + "\n"
