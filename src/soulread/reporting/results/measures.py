"""The declaration spelt out: one measure for each column of each table, in each game."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import pandas as pd

from soulread.reporting.results.declaration import Declaration, ResultsFile, ResultsTable, path_pattern

CHIPS, MBB, POINTS = "chips a hand", "mbb a hand", "%"
DIGITS = {CHIPS: 4, MBB: 0, POINTS: 1, "chips": 2, "hands": 0, "iterations": 0, "pieces": 0}
SIGNS = {"higher": 1, "lower": -1, None: 0}


def usual_digits(unit: str) -> int:
    return DIGITS.get(unit, 4)


@dataclass(frozen=True)
class Measure:
    table: str
    files: str  # Under reports/. Each file that a `*` matches is one training seed, with deals of its own.
    name: str  # A pattern of the columns that tell rows apart.
    value: str
    unit: str
    ci95: str | None = "ci95"  # None if the value is exact, has `ends`, or has no interval.
    exact_at_zero: bool = False  # Whether an interval of 0 means that nothing was sampled.
    run: str | None = None  # The column that numbers training runs, which all meet the same deals.
    scale: float = 1
    keep: Callable[[pd.DataFrame], pd.Series] | None = None
    regresses: int = 0  # The sign of a change for the worse, in a headline result.
    better: int = 0  # The sign of a change for the better, if either is.
    ends: tuple[str, str] | None = None  # The columns of an interval that is not symmetric.
    has_interval: bool = True
    optional: bool = False
    last: str | None = None
    figure: str | None = None  # Like `name`, for a measure that every sweep shows.
    group: str = ""  # The title of the declared table, and below it of this column.
    label: str = ""
    is_main: bool = True  # The first of its table, or a headline.
    game: str = ""
    declared_title: str = ""  # With `files` and `value`, it names the measure whatever its game is called.
    agents: tuple[str, ...] = ()  # Like `name`, for each agent that plays in a row.
    is_trained: Callable[[Mapping[str, str]], bool] | None = None  # Whether the stage trained for a row.

    @property
    def is_exact(self) -> bool:
        return self.has_interval and self.ci95 is None and self.ends is None


def _keep(table: ResultsTable, rows: pd.DataFrame) -> pd.Series:
    def having(values: Mapping[str, str]) -> pd.Series:
        return (rows[list(values)] == list(values.values())).all(axis=1)

    kept = pd.Series(True, rows.index)
    if table.rows:
        kept &= having(table.rows)
    if table.except_rows:
        kept &= ~having(table.except_rows)
    if table.mirrored:
        kept &= rows[table.mirrored[0]] < rows[table.mirrored[1]]
    return kept


def _is_trained(entry: ResultsFile, row: Mapping[str, str]) -> bool:
    if isinstance(entry.trained, bool):
        return entry.trained
    return any(row[column] in values for column, values in entry.trained.items())


def _measures(path: str, entry: ResultsFile, game: str, subject: str) -> Iterator[Measure]:
    def titled(title: str) -> str:
        return f"{subject}: {title}" if subject else title

    for table in entry.tables:
        for place, (value, column) in enumerate(table.columns.items()):
            label, intervals = column.label or value.replace("_", " "), column.interval_columns
            title = titled(column.title or (f"{table.title}, {label}" if place else table.title))
            figure = table.figure if place == 0 else None
            if column.headline and figure is None:
                figure = f"{game + ': ' if game else ''}{table.name}, {column.title or table.title}"
            yield Measure(
                title,
                path.replace("{game}", game),
                table.name.replace("{game}", game),
                value,
                column.unit,
                ci95=intervals[0] if len(intervals) == 1 else None,
                exact_at_zero=column.zero_is_exact,
                run=entry.runs,
                scale=column.scale,
                keep=partial(_keep, table),
                regresses=-SIGNS[column.better] * column.headline,
                better=SIGNS[column.better],
                ends=column.interval if isinstance(column.interval, tuple) else None,
                has_interval=column.interval != "none",
                optional=column.optional,
                last=table.last,
                figure=figure and figure.replace("{game}", game),
                group=titled(table.title),
                label=label,
                is_main=place == 0 or column.headline,
                game=game,
                declared_title=table.title,
                agents=tuple(entry.agents),
                is_trained=partial(_is_trained, entry),
            )


def games_in(files: Sequence[str], declared: Declaration) -> list[str]:
    patterns = [path_pattern(path) for path, entry in declared.items() if entry.tables and "{game}" in path]
    return sorted({found["game"] for file in files for p in patterns if (found := p.fullmatch(file))})


def all_measures(declared: Declaration, titles: Mapping[str, str]) -> list[Measure]:
    """`titles` holds the title of each game, by its folder's name."""
    found: list[Measure] = []
    for game, title in {**titles, "": ""}.items():
        for path, entry in declared.items():
            if ("{game}" in path) == bool(game):
                found += _measures(path, entry, game, entry.subject or title)
    return found
