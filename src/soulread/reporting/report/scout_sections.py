"""A scouting summary's sections as blocks of a page, for every game."""

from collections.abc import Iterator, Mapping
from typing import Any

import pandas as pd

from soulread.reporting.pages.blocks import Block, Heading, Picture, Table, Text
from soulread.scouting.wording import ADVICE, sections, steps


def section_blocks(summary: dict[str, Any], pictures: Mapping[str, Picture]) -> Iterator[Block]:
    """Each picture follows the section of its title."""
    for section in sections(summary):
        yield Heading(section.title, level=2)
        if section.title == ADVICE and (things := steps(summary)):
            for step in things:
                yield Heading(step.advice)
                yield from map(Text, step.reasons)
        else:
            yield from map(Text, section.text.splitlines())
        if section.rows:
            yield Table(pd.DataFrame(section.rows))
        if section.title in pictures:
            yield pictures[section.title]
