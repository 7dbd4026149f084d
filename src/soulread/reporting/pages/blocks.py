"""What a page is made of. All text in a block is shown as text, never as markup."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from soulread.core.errors import printable


@dataclass(frozen=True)
class Heading:
    text: str
    level: int = 3


@dataclass(frozen=True)
class Text:
    text: str


@dataclass(frozen=True)
class Table:
    """Cells are printed as they are: format numbers first."""

    frame: pd.DataFrame
    caption: str = ""
    folded_under: str = ""  # On a web page, the table is hidden until this title is clicked.


@dataclass(frozen=True)
class Picture:
    path: Path
    caption: str


Block = Heading | Text | Table | Picture


def one_line(text: object) -> str:
    """With no control characters, which a terminal would obey."""
    return printable(str(text), keep="")


def with_interval(value: float, ci95: float, digits: int = 3) -> str:
    """`0.123 ± 0.004`, or the bare value where it is exact or has no interval."""
    text = f"{round(value, digits) + 0.0:,.{digits}f}"
    return f"{text} ± {max(ci95, 10.0**-digits):,.{digits}f}" if ci95 > 0 else text
