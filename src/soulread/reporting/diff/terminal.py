"""A diff as plain text."""

from textwrap import fill

from tabulate import tabulate

from soulread.reporting.diff.changes import Diff
from soulread.reporting.diff.layout import TOP, Part, parts, title
from soulread.reporting.report.blocks import Heading, Text

WIDTH = 110


def _show(part: Part) -> str:
    if isinstance(part, Heading):
        return f"\n{part.text.upper() if part.level == 2 else part.text}"
    if isinstance(part, Text):
        return fill(part.text, WIDTH, break_on_hyphens=False)
    table = tabulate(part.frame, headers="keys", showindex=False, disable_numparse=True)
    return f"{table}\n{part.caption}".rstrip()


def render(diff: Diff, top: int | None = TOP) -> str:
    return "\n".join([title(diff), *map(_show, parts(diff, top))]) + "\n"
