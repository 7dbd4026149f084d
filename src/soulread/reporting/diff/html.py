"""A diff as one page that loads nothing from outside, with a picture of the headline results."""

import tempfile
from itertools import groupby
from pathlib import Path

from soulread.core.plots import figure
from soulread.reporting.diff.changes import Diff, ResultChange
from soulread.reporting.diff.layout import TOP, parts, title
from soulread.reporting.pages.blocks import Block, Picture
from soulread.reporting.pages.html import render_page

DRAWN_ROWS = 12
CAPTION = (
    "The largest changes in headline results, with 95% intervals. Red crosses are regressions, grey circles "
    "are within noise, and blue squares are the rest."
)


def _draw(path: Path, tables: list[list[ResultChange]]) -> None:
    heights = [len(results) + 1 for results in tables]
    with figure(path, 8, 0.25 * sum(heights) + 0.75 * len(tables)) as canvas:
        panels = canvas.subplots(len(tables), squeeze=False, height_ratios=heights)[:, 0]
        for axes, results in zip(panels, tables, strict=True):
            for row, result in enumerate(results):
                usual = ("o", "tab:gray") if result.verdict == "within noise" else ("s", "tab:blue")
                marker, colour = ("X", "tab:red") if result.regression else usual
                axes.errorbar(result.change, row, xerr=result.ci95 or None, marker=marker, color=colour)
            axes.axvline(0, color="black", linewidth=0.8)
            axes.set_yticks(range(len(results)), [result.name[:50] for result in results])
            axes.set(title=results[0].table, xlabel=f"change, {results[0].unit}", ylim=(len(results), -1))


def render(diff: Diff, top: int | None = TOP) -> str:
    blocks: list[Block] = [*parts(diff, top)]
    headlines = (result for result in diff.results if result.rank == "headline" and result.change)
    moved = [list(results)[:DRAWN_ROWS] for _, results in groupby(headlines, lambda result: result.table)]
    with tempfile.TemporaryDirectory() as scratch:
        if moved:
            picture = Picture(Path(scratch, "changes.png"), CAPTION)
            _draw(picture.path, moved)
            blocks.insert(1 + len(diff.warnings), picture)
        return render_page("soulread diff", title(diff), blocks)
