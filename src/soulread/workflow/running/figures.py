"""The headline figures, pictures and data checks among a run's outputs."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from soulread.core.files import read_json
from soulread.core.params import PARAMS_FILE
from soulread.reporting.results.declaration import declaration
from soulread.reporting.results.measures import all_measures, games_in
from soulread.reporting.results.reading import read_estimates, undeclared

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


def _declared_figures(reports: Path, files: list[str], everything: bool) -> Iterator[dict[str, Any]]:
    declared = declaration(reports)
    for measure in all_measures(declared, {game: game for game in games_in(files, declared)}):
        if measure.figure or everything:
            unit = f", {measure.unit}" if measure.unit else ""
            prefix, suffix = ("", "") if measure.figure else (f"{measure.table}: ", unit)
            named = replace(measure, name=measure.figure or measure.name)
            for name, estimate in read_estimates(reports, named, files).items():
                yield _figure(prefix + name + suffix, estimate.value, estimate.ci95)


def _under_reports(files: list[Path]) -> tuple[Path, list[str]]:
    """The workspace's reports folder, and those of `files` that are in it."""
    folders = (folder for file in files for folder in file.parents if folder.name == "reports")
    reports = next((folder for folder in folders if (folder.parent / PARAMS_FILE).is_file()), Path("reports"))
    return reports, [file.relative_to(reports).as_posix() for file in files if file.is_relative_to(reports)]


def headline_figures(files: list[Path], everything: bool = False) -> list[dict[str, Any]]:
    """The results in `files` that are declared as headlines or with a `figure`, or else `everything`.

    A pipeline with none of them gives the numbers of its metrics.json, with no intervals.
    """
    figures = list(_declared_figures(*_under_reports(files), everything))
    metrics = [file for file in files if file.name == "metrics.json"]
    figures = figures or [figure for file in metrics for figure in _numbers(read_json(file))]
    return [figure for figure in figures if pd.notna(figure["value"])]


def undeclared_outputs(files: list[Path]) -> list[str]:
    reports, names = _under_reports(files)
    return list(undeclared(reports, declaration(reports), names))


def heat_maps(files: list[Path]) -> list[Path]:
    return [file for pattern in HEAT_MAPS for file in files if file.match(pattern)]


def passed_checks(files: list[Path]) -> dict[str, list[str]]:
    """The expectations that each dataset met, from a check stage's outputs."""
    reports = [read_json(file) for file in files if file.suffix == ".json"]
    entries = (entry for report in reports if isinstance(report, dict) for entry in report.items())
    return {dataset: list(map(str, passed)) for dataset, passed in entries if isinstance(passed, list)}
