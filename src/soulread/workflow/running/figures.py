"""The headline figures, pictures and data checks among a run's outputs."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import pandas as pd

from soulread.core.files import read_json

HEAT_MAPS = ("*-chips.png", "cross-play.png", "confusion.png")


def output_files(root: Path, outputs: Iterable[str]) -> list[Path]:
    """Only a finished stage's outputs are given, so that an older run's figures are never shown as new."""
    places = [root / output for output in outputs]
    return sorted(file for place in places for file in (place, *place.rglob("*")) if file.is_file())


def _figure(name: str, value: float, ci95: float | None = None) -> dict[str, Any]:
    return {"figure": name, "value": float(value), "ci95": None if pd.isna(ci95) else ci95}


def _numbers(value: Any, name: str = "") -> Iterator[dict[str, Any]]:
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _numbers(inner, f"{name}.{key}" if name else str(key))
    elif isinstance(value, int | float):
        yield _figure(name, value)


def _figures_in(file: Path) -> Iterator[dict[str, Any]]:
    if file.match("reports/*/solve/solution.json"):
        yield _figure(f"{file.parts[-3]}: value of the game", read_json(file)["value"])
    elif file.match("reports/*/averages.csv"):
        rows = pd.read_csv(file).query("condition == 'standard' and run == 0 and seat == 'both'")
        for row in rows.itertuples():
            yield _figure(f"{file.parent.name}: {row.agent}, chips a hand", row.chips_per_hand, row.ci95)
    elif file.match("reports/holdem/matches.csv"):
        for row in pd.read_csv(file).itertuples():
            yield _figure(f"holdem: {row.agent} against {row.opponent}, mbb", row.mbb_per_hand, row.ci95)


def headline_figures(files: list[Path]) -> list[dict[str, Any]]:
    """A pipeline with none of the usual tables gives the numbers of its metrics.json, with no intervals."""
    figures = [figure for file in files for figure in _figures_in(file)]
    metrics = [file for file in files if file.name == "metrics.json"]
    figures = figures or [figure for file in metrics for figure in _numbers(read_json(file))]
    return [figure for figure in figures if pd.notna(figure["value"])]


def heat_maps(files: list[Path]) -> list[Path]:
    return [file for pattern in HEAT_MAPS for file in files if file.match(pattern)]


def passed_checks(files: list[Path]) -> dict[str, list[str]]:
    """The expectations that each dataset met, from a check stage's outputs."""
    reports = [read_json(file) for file in files if file.suffix == ".json"]
    entries = (entry for report in reports if isinstance(report, dict) for entry in report.items())
    return {dataset: list(map(str, passed)) for dataset, passed in entries if isinstance(passed, list)}
