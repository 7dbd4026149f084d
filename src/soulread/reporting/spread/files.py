"""spread.csv and spread.json, which lie in each folder of results: the figures, and what they hold for."""

import hashlib
import json
import math
import statistics
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd
from pydantic_core import to_jsonable_python

from soulread.core.errors import SoulreadError
from soulread.core.files import read_json, write_csv, write_json
from soulread.core.params import Config, validate
from soulread.reporting.results.declaration import path_pattern
from soulread.reporting.results.measures import Measure
from soulread.reporting.results.reading import read_cells

FIGURES_FILE, PARAMS_FILE = "spread.csv", "spread.json"
SEED = "seed "
LARGEST = 1e100  # Beyond it, a variance would overflow.


class FigureKey(NamedTuple):
    file: str
    table: str
    column: str
    name: str

    @classmethod
    def of(cls, measure: Measure, name: str) -> "FigureKey":
        return cls.read(measure.files, measure.declared_title, measure.value, name)

    @classmethod
    def read(cls, *parts: str) -> "FigureKey":
        """Without the apostrophe that keeps a cell from being a formula."""
        return cls(*(part.lstrip("'") for part in parts))

    @property
    def folder(self) -> str:
        """Where its spread is kept, under reports/: never where it would be taken for a result."""
        first, slash, rest = self.file.partition("/")
        is_plain = slash and first != ".." and not {"*", "{"} & set(first)
        is_taken = any(path_pattern(rest).fullmatch(name) for name in (FIGURES_FILE, PARAMS_FILE))
        return first if is_plain and not is_taken else ""


class Runs(Config):
    """The runs that some spreads were measured on."""

    commits: dict[int, str | None]  # By seed. None for the working tree.
    params: dict[str, Any]

    @cached_property
    def name(self) -> str:
        text = json.dumps(to_jsonable_python(self, fallback=str))
        return f"r{hashlib.sha256(text.encode()).hexdigest()[:7]}"


@dataclass(frozen=True, eq=False)
class Spread:
    """One figure in runs that differ only in their seed."""

    key: FigureKey
    seeds: tuple[int, ...]
    values: tuple[float, ...]
    runs: Runs

    @property
    def mean(self) -> float:
        return statistics.fmean(self.values)

    @cached_property
    def sd(self) -> float:
        """Of one run. It covers the deals too, since each seed has its own."""
        return math.sqrt(sum((value - self.mean) ** 2 for value in self.values) / (len(self.values) - 1))

    @property
    def low(self) -> float:
        return min(self.values)

    @property
    def high(self) -> float:
        return max(self.values)


def _spread(row: dict[str, str], runs: dict[str, Runs]) -> Spread:
    by_seed = {int(c.removeprefix(SEED)): float(row[c]) for c in row if c.startswith(SEED) and row[c].strip()}
    if len(by_seed) < 2 or not all(abs(value) < LARGEST for value in by_seed.values()):
        raise ValueError(f"{row['name']!r:.80} needs a finite figure for two seeds or more")
    if row["runs"] not in runs:
        raise ValueError(f"{PARAMS_FILE} beside it has no entry {row['runs']!r:.80}")
    key = FigureKey.read(*(row[field] for field in FigureKey._fields))
    return Spread(key, tuple(by_seed), tuple(by_seed.values()), runs[row["runs"]])


def read_spreads(folder: Path) -> dict[FigureKey, Spread]:
    figures, about = folder / FIGURES_FILE, folder / PARAMS_FILE
    if not figures.is_file():
        return {}
    runs = validate(dict[str, Runs], read_json(about), str(about))
    cells = read_cells(figures)
    try:
        rows = (dict(zip(cells.columns, row, strict=True)) for row in cells.to_numpy().tolist())
        return {spread.key: spread for spread in (_spread(row, runs) for row in rows)}
    except (KeyError, ValueError) as error:
        cause = f"it has no column {error}" if isinstance(error, KeyError) else error
        raise SoulreadError(
            f"{figures} is not as `soulread spread` writes it: {cause}. Restore it, or delete it."
        ) from None


def _write_runs(path: Path, spreads: Iterable[Spread]) -> None:
    runs = {spread.runs.name: spread.runs for spread in spreads}
    write_json(path, to_jsonable_python(runs, fallback=str, inf_nan_mode="strings"))


def write_spreads(reports: Path, spreads: Sequence[Spread]) -> list[Path]:
    """Figures that are not among `spreads` keep the spread that they had."""
    folders = sorted({spread.key.folder for spread in spreads})
    earlier, written = {folder: read_spreads(reports / folder) for folder in folders}, []
    for folder in folders:
        figures, about = reports / folder / FIGURES_FILE, reports / folder / PARAMS_FILE
        kept = [*(earlier[folder] | {s.key: s for s in spreads if s.key.folder == folder}).values()]
        rows = [
            spread.key._asdict()
            | {"runs": spread.runs.name, "sd": spread.sd}
            | {f"{SEED}{seed}": value for seed, value in zip(spread.seeds, spread.values, strict=True)}
            for spread in kept
        ]
        # In this order, the two files agree at every moment.
        _write_runs(about, [*earlier[folder].values(), *kept])
        write_csv(figures, pd.DataFrame(rows))
        _write_runs(about, kept)
        written += [figures, about]
    return written
