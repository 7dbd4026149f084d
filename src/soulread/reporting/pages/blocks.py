"""What a page is made of. All text in a block is shown as text, never as markup."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from soulread.core.errors import printable

# A command or name in soulread's own prose.
CODE = re.compile(r"(?<!`)`([^`\n]+)`(?!`)")


@dataclass(frozen=True)
class Heading:
    text: str
    level: int = 3


@dataclass(frozen=True)
class Text:
    text: str
    tone: str = ""  # `good`, `bad` or `open`. A web page sets such text apart.


class Detail(NamedTuple):
    """What a web page adds to a cell."""

    note: str = ""
    rank: str = ""  # `best` or `tied` for a figure, and `leader` for the name of a best row.
    shade: float = 0  # From -1, far below, to 1.


@dataclass(frozen=True)
class Table:
    """Cells are printed as they are: format numbers first."""

    frame: pd.DataFrame
    caption: str = ""
    folded_under: str = ""  # On a web page, the table is hidden until this title is clicked.
    # By the row's first cell and the column's title.
    details: Mapping[tuple[str, str], Detail] = field(default_factory=dict)


@dataclass(frozen=True)
class Picture:
    path: Path
    caption: str
    folded_under: str = ""


@dataclass(frozen=True)
class Terms:
    """Short paragraphs, each led by its subject. For web pages only."""

    meanings: Mapping[str, str]


@dataclass(frozen=True)
class Explorer:
    """Menus of agents and opponents. explorer.js reads `games`. For web pages only, and one to a page."""

    games: Sequence[Mapping[str, Any]]
    caption: str


Block = Heading | Text | Table | Picture | Terms | Explorer


def one_line(text: object) -> str:
    """With no control characters, which a terminal would obey."""
    return printable(str(text), keep="")


def with_interval(value: float, ci95: float, digits: int = 3) -> str:
    """`0.123 ± 0.004`, or the bare value where it is exact or has no interval."""
    text = f"{round(value, digits) + 0.0:,.{digits}f}"
    return f"{text} ± {max(ci95, 10.0**-digits):,.{digits}f}" if ci95 > 0 else text
