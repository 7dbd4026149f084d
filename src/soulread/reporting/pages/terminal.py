"""Blocks as plain text, without their pictures."""

from collections.abc import Sequence
from textwrap import fill

from tabulate import tabulate

from soulread.reporting.pages.blocks import Block, Heading, Table, Text, one_line

WIDTH = 110


def _show(block: Heading | Text | Table) -> str:
    if isinstance(block, Heading):
        return f"\n{one_line(block.text.upper() if block.level == 2 else block.text)}"
    if isinstance(block, Text):
        return fill(one_line(block.text), WIDTH, break_on_hyphens=False)
    cells = block.frame.map(one_line).rename(columns=one_line)
    table = tabulate(cells, headers="keys", showindex=False, disable_numparse=True)
    return f"{table}\n{fill(one_line(block.caption), WIDTH, break_on_hyphens=False)}".rstrip()


def render_text(title: str, blocks: Sequence[Block]) -> str:
    shown = (_show(block) for block in blocks if isinstance(block, Heading | Text | Table))
    return "\n".join([one_line(title), *shown]) + "\n"
