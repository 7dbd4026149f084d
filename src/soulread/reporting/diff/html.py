"""A diff as one page that loads nothing from outside, with a picture of the headline results."""

import tempfile
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from soulread.core.plots import panels
from soulread.reporting.diff.changes import Diff, ResultChange
from soulread.reporting.diff.layout import TOP, parts, title
from soulread.reporting.pages.blocks import Block, Picture, Text
from soulread.reporting.pages.html import render_page

DRAWN_TABLES, DRAWN_ROWS = 3, 8
CAPTION = (
    f"Up to {DRAWN_TABLES} tables of headline results, with regressions first and then the largest changes. "
    "A bar is as far as luck reaches. Red crosses are regressions, amber diamonds cannot be told, grey "
    "circles are within noise, and blue squares are the rest."
)
LOOKS = {"within noise": ("o", "tab:gray"), "cannot tell": ("D", "#c98a00")}


def _draw(path: Path, tables: list[list[ResultChange]]) -> None:
    with panels(path) as sheet:
        for results in tables:
            axes = sheet.panel(results[0].table, 1.1 + 0.36 * len(results))
            for row, result in enumerate(results):
                usual = LOOKS.get(result.verdict, ("s", "tab:blue"))
                marker, colour = ("X", "tab:red") if result.regression else usual
                axes.errorbar(
                    result.change or 0, row, xerr=result.margin or None, marker=marker, color=colour
                )
                # Above its marker: beside the axis, a name would leave a phone no room for the plot.
                name = axes.text(
                    0, row - 0.28, result.name[:50], size=8, transform=axes.get_yaxis_transform()
                )
                name.set(bbox={"facecolor": "white", "linewidth": 0, "pad": 0.5}, in_layout=False)
            axes.axvline(0, color="black", linewidth=0.8, zorder=0)
            axes.set(xlabel=f"change, {results[0].unit}", ylim=(len(results) - 0.5, -0.8), yticks=[])
            axes.locator_params("x", nbins=5)
            axes.spines["left"].set_visible(False)


def _tone(diff: Diff) -> str:
    return "bad" if diff.regressions else "open" if diff.inconclusive or diff.undecided else "good"


def render(diff: Diff, top: int | None = TOP) -> str:
    blocks: list[Block] = [*parts(diff, top)]
    for place, tone in enumerate([_tone(diff), *["open"] * len(diff.warnings)]):  # The summary, and warnings.
        if isinstance(block := blocks[place], Text):
            blocks[place] = replace(block, tone=tone)
    headlines = (result for result in diff.results if result.rank == "headline" and result.change)
    moved = [
        sorted(results, key=lambda result: not result.regression)[:DRAWN_ROWS]
        for _, results in groupby(headlines, lambda result: result.table)
    ]
    with tempfile.TemporaryDirectory() as scratch:
        if moved:
            picture = Picture(Path(scratch, "changes.png"), CAPTION)
            _draw(picture.path, sorted(moved, key=lambda results: not results[0].regression)[:DRAWN_TABLES])
            blocks.insert(1 + len(diff.warnings), picture)
        return render_page("soulread diff", title(diff), blocks, code_spans=True)
