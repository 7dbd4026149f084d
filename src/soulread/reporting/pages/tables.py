"""A table made ready for a web page, with the widths below which it is laid out another way.

With room, it is a plain table. With less it is *lined*: each row's name takes a line of its own, above the
other columns. With still less, each row is a *card* of labelled cells. So nothing scrolls sideways.
"""

import re
from functools import cache
from typing import NamedTuple

from soulread.reporting.pages.blocks import Detail, Table
from soulread.reporting.pages.looks import look

# In pixels. A screen of 390 leaves a table 358, and no page is as wide as the last.
STEPS = 280, 358, 460, 600, 760, 920, 1088, 9999
FONT, SMALL_FONT, GAP, SMALL_GAP = 14, 12, 14, 5
# The most characters that a name, and other text, should get on one line.
NAME_LENGTH, TEXT_LENGTH, LONG_TEXT = 24, 10, 26
FIGURE = re.compile(r"([-+]?\d[\d,]*(?:\.\d+)?%?)(?: (± [\d,.]+))?(?: (\(.{1,20}\)))?")
WORD = re.compile(r"[^\s-]+-?")
AGENT_COLUMNS = {"agent", "player", "language model"}
VERDICT_COLUMN = "verdict"
TONES = {"REGRESSION": "alarm", "worse": "bad", "better": "good", "cannot tell": "open"}


class Cell(NamedTuple):
    text: str
    figure: tuple[str, ...]  # Its value, interval and remark, if it is one.
    detail: Detail
    colour: str = ""  # Of an agent.
    tone: str = ""  # The word of `TONES` that ends a verdict.

    @property
    def is_long(self) -> bool:
        return len(self.text) > LONG_TEXT and not self.tone

    @property
    def style(self) -> str:
        """Its class in tables.css, if any."""
        is_short = not self.figure and " " in self.text and len(self.text) <= TEXT_LENGTH
        return self.detail.rank or ("long" if self.is_long else "short" * is_short)


class Layout(NamedTuple):
    titles: list[str]
    rows: list[list[Cell]]
    value_ems: list[float]  # Of each column's widest value, on whose end the others are aligned.
    tracks: list[tuple[int, int]]  # Of a lined table: each column's least width, and its share of any more.
    lined_below: int
    cards_below: int


def _cell(table: Table, name: str, title: str, text: str) -> Cell:
    figure = found.groups("") if (found := FIGURE.fullmatch(text)) else ()
    is_agent = title in AGENT_COLUMNS and text and " " not in text
    tone = next((word for word in TONES if text.endswith(word)), "") if title == VERDICT_COLUMN else ""
    detail = table.details.get((name, title), Detail())
    return Cell(text, figure, detail, look(text).colour if is_agent else "", tone)


@cache
def _ems(text: str) -> float:
    """About its width in DejaVu Sans, the widest of the usual system fonts."""
    widths = (
        0.36 if c in "fijlrt .,:;-()" else 0.95 if c in "mwMW%±" else 0.64 + 0.16 * c.isupper() for c in text
    )
    return sum(widths)


def _least_ems(text: str, length: int) -> float:
    longest_word = max(WORD.findall(text), key=len, default="")
    return max(_ems(text[:length]), _ems(longest_word[:NAME_LENGTH]))


def _width(title: str, cells: list[Cell], length: int, font: int) -> float:
    """The least in which a column reads well. An interval may go under its value."""
    ems = {
        max(_ems(cell.figure[0]) + bool(cell.detail.rank), 0.92 * _ems(cell.figure[1]))
        if cell.figure
        else _least_ems(cell.text, 2 * TEXT_LENGTH if cell.is_long else length) + bool(cell.colour)
        for cell in cells
    }
    return max(SMALL_FONT * _least_ems(title, 0), font * max(ems, default=0))


def _step(width: float) -> int:
    return next((step for step in STEPS if step >= width), STEPS[-1])


def lay_out(table: Table) -> Layout:
    titles = list(map(str, table.frame.columns))
    rows = [
        [_cell(table, str(row[0]), title, str(text)) for title, text in zip(titles, row, strict=True)]
        for row in table.frame.itertuples(index=False, name=None)
    ]
    columns = [(title, [row[place] for row in rows]) for place, title in enumerate(titles)]
    value_ems = [max((_ems(c.figure[0]) for c in cells if c.figure), default=0) for _, cells in columns]
    plain = sum(
        GAP + _width(*column, TEXT_LENGTH if place else NAME_LENGTH, FONT)
        for place, column in enumerate(columns)
    )
    if any(row[0].detail.note for row in rows):  # A note under a name needs more room than the name.
        plain += 12 * FONT
    tracks = [
        (int(_width(title, cells, TEXT_LENGTH, SMALL_FONT)), 4 if any(c.is_long for c in cells) else 1)
        for title, cells in columns[1:]
    ]
    lined = sum(least + SMALL_GAP for least, _ in tracks) - SMALL_GAP
    return Layout(titles, rows, value_ems, tracks, _step(plain), _step(lined))
