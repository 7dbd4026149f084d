"""Reading a measure's figures, and finding what no measure reads."""

import io
import json
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from soulread.core.errors import SoulreadError
from soulread.core.files import parse_json, read_text
from soulread.core.provenance import content_hash
from soulread.core.stats import mean_ci95
from soulread.reporting.results.declaration import (
    PLACEHOLDER,
    Declaration,
    entries_for,
    files_in,
    path_pattern,
)
from soulread.reporting.results.measures import Measure

# A narrower interval is the rounding error of samples that were all alike.
NO_SPREAD = 1e-12
# A cell that is a number, or a JSON list or mapping that holds one.
NUMBER = r"(?i)^\s*[-+]?(?:[\d.]+(?:e[-+]?\d+)?|inf)\s*$|^(?:\[|[\[{].*(?:\[|\": |, ))-?\d[\d.e+-]*[,\]}]"


class Sample(NamedTuple):
    value: float
    ci95: float
    agents: tuple[str, ...]
    is_trained: bool


@dataclass(frozen=True)
class Estimate:
    value: float
    ci95: float | None  # 0 when exact, and None when there is no interval.
    runs: int


@dataclass(frozen=True)
class Figure:
    estimate: Estimate
    agents: tuple[str, ...] = ()
    is_trained: bool = False  # By the stage that wrote it, whoever plays.


def _cell(value: object) -> str:
    return "" if value is None else value if isinstance(value, str) else json.dumps(value)


@lru_cache(maxsize=8)
def _parse(file: Path, text: str) -> pd.DataFrame:
    if file.suffix == ".json":
        content = parse_json(text, file)
        records = content if isinstance(content, list) else [content]
        if not all(isinstance(record, dict) for record in records):
            raise SoulreadError(f"{file} is not a table: it must hold a mapping, or a list of them.")
        return pd.DataFrame([{key: _cell(value) for key, value in r.items()} for r in records]).fillna("")
    try:
        rows = pd.read_csv(io.StringIO(text), dtype=str, keep_default_na=False, index_col=False)
    except (pd.errors.ParserError, pd.errors.EmptyDataError) as error:
        raise SoulreadError(f"{file} is not a table: {str(error).strip()}.") from None
    return rows[(rows != "").any(axis=1)]


def read_cells(file: Path) -> pd.DataFrame:
    """Every cell as text, so that an agent may be called `null`. The frame is shared: do not change it."""
    return _parse(file, read_text(file))


def _interval(row: Mapping[str, str], measure: Measure, value: float) -> float:
    if measure.ends:
        reach = max(abs(float(row[end] or "nan") - value) for end in measure.ends)
        return reach if math.isfinite(reach) else math.nan
    if measure.ci95:
        return float(row[measure.ci95] or "nan")
    return 0 if measure.has_interval else math.nan


def _filled(pattern: str, row: Mapping[str, str]) -> str:
    pieces = PLACEHOLDER.split(pattern)
    return "".join(row[piece] if place % 2 else piece for place, piece in enumerate(pieces)).strip()


def _named_rows(rows: pd.DataFrame, measure: Measure, parts: Mapping[str, str]) -> Iterator[tuple[str, dict]]:
    rows = rows[measure.keep(rows)] if measure.keep else rows
    if measure.last:
        rows = rows.sort_values(measure.last, key=lambda steps: steps.astype(float), kind="stable")
        keys = [key for key in (*PLACEHOLDER.findall(measure.name), measure.run) if key in rows]
        rows = rows.drop_duplicates(keys, keep="last") if keys else rows.tail(1)
    for number, cells in enumerate(rows.to_numpy().tolist(), 1):
        row = {"number": str(number), **parts, **dict(zip(rows.columns, cells, strict=True))}
        yield _filled(measure.name, row), row


def _samples(file: Path, measure: Measure, parts: Mapping[str, str]) -> dict[tuple[str, str], Sample]:
    """Each value and its interval, by name and training run."""
    samples: dict[tuple[str, str], Sample] = {}
    rows = read_cells(file)
    # An earlier release may not have written a lesser column.
    if measure.value not in rows and (measure.optional or not measure.is_main):
        return samples
    try:
        if measure.value not in rows and len(rows.columns):
            raise KeyError(measure.value)
        for name, row in _named_rows(rows, measure, parts):
            value, run = float(row[measure.value] or "nan"), row[measure.run] if measure.run else ""
            if measure.optional and not math.isfinite(value):
                continue
            ci95 = _interval(row, measure, value)
            if not math.isfinite(value) or ci95 < 0 or math.isinf(ci95):
                raise ValueError(f"{name} is {value} ± {ci95}")
            if (name, run) in samples:
                raise ValueError(f"{name} appears twice")
            samples[name, run] = Sample(
                measure.scale * value,
                0 if ci95 < NO_SPREAD else measure.scale * ci95,
                tuple(_filled(agent, row) for agent in measure.agents),
                bool(measure.is_trained and measure.is_trained(row)),
            )
    except (KeyError, ValueError) as error:
        cause = f"it has no column {error}" if isinstance(error, KeyError) else error
        raise SoulreadError(f"{file} is not as the pipeline writes it: {cause}.") from None
    return samples


def _over_runs(samples: list[Sample], same_deals: bool) -> Estimate:
    values, intervals, *_ = zip(*samples, strict=True)
    value, ci95 = mean_ci95(values) if len(samples) > 1 else samples[0][:2]
    if len(samples) > 1 and same_deals:
        # Luck that all runs share does not show in their spread.
        ci95 = math.hypot(ci95, max(intervals))
    return Estimate(value, None if math.isnan(ci95) else ci95, len(samples))


def read_figures(reports: Path, measure: Measure, files: Sequence[str] | None = None) -> dict[str, Figure]:
    """The measure's figures by name, from `files` under `reports`: by default all of them."""
    by_name: dict[str, list[Sample]] = {}
    for file in files_in(reports) if files is None else files:
        if found := path_pattern(measure.files).fullmatch(file):
            for (name, _), sample in _samples(reports / file, measure, found.groupdict()).items():
                by_name.setdefault(name, []).append(sample)
    return {
        name: Figure(_over_runs(samples, measure.run is not None), samples[0].agents, samples[0].is_trained)
        for name, samples in by_name.items()
    }


def read_estimates(
    reports: Path, measure: Measure, files: Sequence[str] | None = None
) -> dict[str, Estimate]:
    return {name: figure.estimate for name, figure in read_figures(reports, measure, files).items()}


def undeclared(reports: Path, declared: Declaration, files: Sequence[str]) -> dict[str, object]:
    """The files, and columns of numbers, that the declaration omits. A value changes with the content."""
    found: dict[str, object] = {}
    for file in files:
        entries = entries_for(file, declared)
        if not entries:
            found[f"reports/{file}"] = content_hash(reports / file)
        elif any(entry.tables for entry in entries):
            cells = read_cells(reports / file)
            known = set().union(*(entry.known_columns for entry in entries))
            for column in cells:
                if column not in known and cells[column].str.contains(NUMBER).any():
                    found[f"the column {column} of reports/{file}"] = cells[column].tolist()
    return found


def undeclared_warning(names: Sequence[str], consequence: str) -> str:
    more = f" and {len(names) - 3:,} more" if len(names) > 3 else ""
    return (
        f"Not declared, and so {consequence}: {', '.join(names[:3])}{more}. "
        "Add an entry to reports/declared.yaml, as docs/results-files.md shows."
    )
