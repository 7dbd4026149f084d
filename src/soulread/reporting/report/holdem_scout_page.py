"""The page of `soulread scout` for hold'em: what to do, and then the evidence."""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from soulread.core.errors import printable
from soulread.core.files import StrPath, write_text
from soulread.core.plots import panels
from soulread.holdem.cards import RANKS
from soulread.reporting.pages.blocks import Block, Heading, Picture, Table, Text
from soulread.reporting.pages.html import render_page
from soulread.reporting.report.scout_sections import section_blocks
from soulread.scouting.holdem.counts import DEFINITIONS
from soulread.scouting.results import Z
from soulread.scouting.wording import headline

MOST_POINTS = 2000
COLOURS = {"raised": "#f0a468", "called": "#8fbce6", "folded or checked": "#cfd5da"}


def write_holdem_page(
    path: StrPath, summary: dict[str, Any], big_blinds: ArrayLike, at_equity: ArrayLike | None = None
) -> None:
    """`big_blinds` and `at_equity` have each hand's result, and NaN where it is unknown."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        lines = {
            "The player": big_blinds,
            "With all-ins at equity": at_equity if summary.get("all_ins") else None,
        }
        _draw_winnings(folder / "winnings.png", lines)
        winnings = Picture(folder / "winnings.png", "Winnings in the order of the log.")
        blocks = list(section_blocks(summary, {"Results": winnings}))
        if "starting_hands" in summary:
            blocks += _starting_hands(folder / "hands.png", summary)
        definitions = [(name, *parts) for name, parts in DEFINITIONS.items()]
        blocks += [
            Heading("Definitions", level=2),
            Table(pd.DataFrame(definitions, columns=["statistic", "counts", "out of"])),
            Text(
                "BTN is the button, and CO, HJ and LJ are the three seats before it. EP is any earlier seat."
            ),
        ]
        write_text(path, render_page(f"Scouting {printable(summary['player'])}", headline(summary), blocks))


def _draw_winnings(path: Path, lines: dict[str, Any]) -> None:
    results = {label: np.nan_to_num(values) for label, values in lines.items() if values is not None}
    plain = results["The player"]
    hands = np.unique(np.linspace(0, plain.size, MOST_POINTS).astype(int))
    reach = Z * plain.std() * np.sqrt(hands)
    with panels(path) as sheet:
        axes = sheet.panel()
        axes.fill_between(hands, -reach, reach, color="0.9")
        for label, values in results.items():
            (line,) = axes.plot(hands, np.concatenate([[0], np.cumsum(values)])[hands], linewidth=1.2)
            sheet.key(label, line.get_color())
        sheet.key("Where 95% of break-even players would be", "0.9", dash="")
        axes.set(xlabel="Hands", ylabel="Big blinds so far")
        axes.locator_params("x", nbins=5)


def _few_digits(count: int) -> str:
    """At most three characters, which is what a cell holds."""
    return str(count) if count < 1000 else f"{min(count // 1000, 99)}k"


def _starting_hands(path: Path, summary: dict[str, Any]) -> Iterator[Block]:
    yield Heading("Starting hands", level=2)
    if not (rows := summary["starting_hands"]):
        yield Text("The log never shows this player's cards.")
        return
    _draw_chart(path, {row["hand"]: row for row in rows})
    seen, turns = sum(row["seen"] for row in rows), summary["statistics"][0]["of"]
    caption = (
        f"What the player did before the flop, in the {seen:,} of {turns:,} hands whose cards are known. "
        "Each cell gives how often that hand was seen. Suited hands are above the diagonal."
    )
    bias = " Cards are mostly seen at showdown, so folded and weak hands are missing." if seen < turns else ""
    yield Picture(path, caption + bias)


def _draw_chart(path: Path, rows: dict[str, dict[str, Any]]) -> None:
    ranks = RANKS[::-1]
    with panels(path) as sheet:
        axes = sheet.panel(height=4.4)
        for y, x in np.ndindex(13, 13):
            name = ranks[min(x, y)] + ranks[max(x, y)] + ("" if x == y else "s" if x > y else "o")
            row, left = rows.get(name), float(x)
            counts = (
                (row["raised"], row["played"] - row["raised"], row["seen"] - row["played"]) if row else ()
            )
            for label, count in zip(COLOURS, counts, strict=False):
                width = count / sum(counts)
                axes.barh(y, width, 1, left, align="edge", color=COLOURS[label])
                left += width
            text, colour = (f"{name}\n{_few_digits(row['seen'])}", "black") if row else (name, "0.55")
            axes.text(x + 0.5, y + 0.5, text, ha="center", va="center", color=colour, fontsize=7.6)
        axes.hlines(range(14), 0, 13, color="0.55", linewidth=0.6, clip_on=False)
        axes.vlines(range(14), 0, 13, color="0.55", linewidth=0.6, clip_on=False)
        axes.set(xlim=(0, 13), ylim=(13, 0))
        axes.set_axis_off()
        for label, colour in COLOURS.items():
            sheet.key(label, colour, dash="")
