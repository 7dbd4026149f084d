"""Blocks as Markdown, without their pictures, and the pieces of a page that a template words."""

import re
from collections.abc import Sequence
from textwrap import fill

import pandas as pd
from tabulate import tabulate

from soulread.reporting.pages.blocks import Block, Heading, Picture, Table, Text, one_line

WIDTH = 110
# An underscore inside a word is not emphasis.
MARKUP = re.compile(r"[\\`*\[\]<>|&~$!]|(?<![A-Za-z0-9])_|_(?![A-Za-z0-9])")
# GitHub makes links and mentions of these even when they are escaped, but not across a word joiner.
LINK_START = re.compile(r"[@#]|:(?=//)|www(?=\.)", re.IGNORECASE)


def escape(text: object) -> str:
    return LINK_START.sub(r"\g<0>&#8288;", MARKUP.sub(r"\\\g<0>", one_line(text)))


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
        return escape(block.text)
    return f"{table(block.frame.map(escape).rename(columns=escape))}\n\n{escape(block.caption)}".rstrip()


def render_markdown(title: str, blocks: Sequence[Block]) -> str:
    shown = (_show(block) for block in blocks if not isinstance(block, Picture))
    return "\n\n".join([f"## {escape(title)}", *shown]) + "\n"
