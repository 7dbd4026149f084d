"""The report's last section: every declared result, so that the page overlooks none."""

from collections.abc import Iterator, Mapping
from itertools import groupby
from pathlib import Path

import pandas as pd

from soulread.reporting.pages.blocks import Block, Heading, Table, Text, with_interval
from soulread.reporting.results.declaration import declaration, files_in
from soulread.reporting.results.measures import Measure, all_measures, usual_digits
from soulread.reporting.results.reading import read_estimates, undeclared, undeclared_warning


def _column(reports: Path, measure: Measure, files: list[str]) -> pd.Series:
    cells = {
        name: with_interval(estimate.value, estimate.ci95 or 0, usual_digits(measure.unit))
        for name, estimate in read_estimates(reports, measure, files).items()
    }
    return pd.Series(cells, dtype=object, name=measure.label + (f" ({measure.unit})" if measure.unit else ""))


def blocks(reports: Path, titles: Mapping[str, str]) -> Iterator[Block]:
    """`titles` holds the games to show. A folder that is left from another game is passed over."""
    declared, files = declaration(reports), files_in(reports)
    yield Heading("Every result", level=2)
    yield Text(
        "All that soulread diff compares. A figure is the mean over training runs, if there are several."
    )
    if missed := list(undeclared(reports, declared, files)):
        yield Text(f"Warning: {undeclared_warning(missed, 'not shown')}")
    measures = all_measures(declared, titles)
    for (title, path, _), group in groupby(measures, lambda m: (m.group, m.files, m.name)):
        table = pd.concat([_column(reports, measure, files) for measure in group], axis=1)
        if len(table):
            cells = table.dropna(axis=1, how="all").fillna("").rename_axis("result").reset_index()
            yield Table(cells, f"From reports/{path}.", folded_under=title)
