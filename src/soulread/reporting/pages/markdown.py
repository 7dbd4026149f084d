"""Blocks as Markdown, without their pictures, and the pieces of a page that a template words."""

import re
from collections.abc import Sequence
from textwrap import fill

import pandas as pd
from tabulate import tabulate

from soulread.reporting.pages.blocks import CODE, Block, Heading, Table, Text, one_line

WIDTH = 110
# An underscore inside a word is not emphasis.
MARKUP = re.compile(r"[\\`*\[\]<>|&~$!]|(?<![A-Za-z0-9])_|_(?![A-Za-z0-9])")
# GitHub makes links and mentions of these even when they are escaped, but not across a word joiner.
LINK_START = re.compile(r"[@#]|:(?=//)|www(?=\.)", re.IGNORECASE)


def escape(text: object) -> str:
    return LINK_START.sub(r"\g<0>&#8288;", MARKUP.sub(r"\\\g<0>", one_line(text)))


def _prose(text: str) -> str:
    """Nothing inside a code span is markup, so it needs no escaping."""
    parts = CODE.split(one_line(text))
    return "".join(f"`{part}`" if place % 2 else escape(part) for place, part in enumerate(parts))


def table(frame: pd.DataFrame) -> str:
    """The cells are Markdown already."""
    return tabulate(
        frame.astype(str), headers="keys", tablefmt="github", showindex=False, disable_numparse=True
    )


def paragraph(text: str) -> str:
    return fill(text, WIDTH, break_on_hyphens=False)


def _show(block: Heading | Text | Table) -> str:
    if isinstance(block, Heading):
        return f"{'#' * (block.level + 1)} {escape(block.text)}"
    if isinstance(block, Text):
        return _prose(block.text)
    return f"{table(block.frame.map(escape).rename(columns=escape))}\n\n{_prose(block.caption)}".rstrip()


def render_markdown(title: str, blocks: Sequence[Block]) -> str:
    shown = (_show(block) for block in blocks if isinstance(block, Heading | Text | Table))
    return "\n\n".join([f"## {escape(title)}", *shown]) + "\n"
