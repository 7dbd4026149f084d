"""Which figures of reports/ a diff compares, and reading them."""

import io
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from soulread.core.errors import SoulreadError
from soulread.core.files import read_json, read_text
from soulread.core.stats import mean_ci95
from soulread.games.specs import SPECS
from soulread.reporting.diff.changes import Estimate

CHIPS, MBB, POINTS = "chips a hand", "mbb a hand", "%"
# A narrower interval is the rounding error of samples that were all alike.
NO_SPREAD = 1e-12


@dataclass(frozen=True)
class Measure:
    table: str
    files: str  # Under reports/. Each file that a `*` matches is one training seed, with deals of its own.
    name: str  # A pattern of the columns that tell rows apart.
    value: str
    unit: str
    ci95: str | None = "ci95"  # None if the value is always exact.
    exact_at_zero: bool = False  # Whether an interval of 0 means that nothing was sampled.
    run: str | None = None  # The column that numbers training runs, which all meet the same deals.
    scale: float = 1
    keep: Callable[[pd.DataFrame], pd.Series] | None = None
    regresses: int = 0  # The sign of a change for the worse, in a headline result.


def _is_headline(averages: pd.DataFrame) -> pd.Series:
    return (averages["condition"] == "standard") & (averages["seat"] == "both")


def _each_pair_once(matches: pd.DataFrame) -> pd.Series:
    return matches["agent"] < matches["opponent"]


def _game_measures(game: str, title: str) -> Iterator[Measure]:
    def chips(table: str, file: str, name: str, **options: object) -> Measure:
        options |= {"value": "chips_per_hand", "unit": CHIPS, "exact_at_zero": True}
        return Measure(f"{title}: {table}", f"{game}/{file}", name, **options)  # type: ignore[arg-type]

    yield chips(
        "against the population", "averages.csv", "{agent}", run="run", keep=_is_headline, regresses=-1
    )
    yield chips(
        "by condition and seat",
        "averages.csv",
        "{agent}, {condition}, seat {seat}",
        run="run",
        keep=lambda rows: ~_is_headline(rows),
    )
    yield chips("against each style", "by-style.csv", "{agent} vs {style}", run="run")
    yield chips("against each opponent", "matrix.csv", "{agent} vs {opponent}, seat {seat}")
    tables = f"{game}/strategies.csv", "{agent} {style} {confidence}"
    yield Measure(f"{title}: exploitability", *tables, "exploitability", CHIPS, None)
    yield Measure(f"{title}: invalid replies", *tables, "invalid_share", POINTS, None, scale=100)
    windows = f"{game}/profiler/accuracy.csv", "{length} hands, observer {observer}, seat {seat}"
    yield Measure(f"{title}: profiler accuracy", *windows, "accuracy", POINTS, "accuracy_ci95", scale=100)
    solution = f"{game}/solve/solution.json"
    yield Measure(f"{title}: equilibrium", solution, "value", "value", CHIPS, None)
    yield Measure(f"{title}: equilibrium", solution, "exploitability", "exploitability", CHIPS, None)


def _holdem_measures() -> Iterator[Measure]:
    mbb, versus = ("mbb_per_hand", MBB), "{agent} vs {opponent}"
    yield Measure("Hold'em: against the bots", "holdem/matches.csv", versus, *mbb, regresses=-1)
    yield Measure(
        "Hold'em: won by attackers", "holdem/exploit.csv", "{attacker} vs {agent}", *mbb, regresses=1
    )
    yield Measure("Hold'em: cross-play", "holdem/cross-play.csv", versus, *mbb, keep=_each_pair_once)
    predictions = "holdem/prediction.csv", "{predictor} of {bot}"
    yield Measure("Hold'em: actions predicted", *predictions, "accuracy", POINTS, "accuracy_ci95", scale=100)
    for title, folder in (("Hold'em paper agent", "holdem/paper"), ("Hold'em study", "holdem/study/seed-*")):
        phases = f"{folder}/phases.csv", "{run}, {phase}"
        yield Measure(f"{title}: against the bots", f"{folder}/bots.csv", "{run} vs {opponent}", *mbb)
        yield Measure(f"{title}: by phase", *phases, *mbb)
        yield Measure(f"{title}: hands won", *phases, "win_rate", POINTS, "win_rate_ci95")


MEASURES = (
    *(m for spec in SPECS.values() for m in _game_measures(spec.name, spec.title)),
    *_holdem_measures(),
)


def _read_table(file: Path) -> pd.DataFrame:
    """Every cell as text, so that an agent may be called `null`."""
    if file.suffix == ".json":
        return pd.DataFrame([read_json(file)]).astype(str)
    try:
        return pd.read_csv(io.StringIO(read_text(file)), dtype=str, keep_default_na=False, index_col=False)
    except (pd.errors.ParserError, pd.errors.EmptyDataError) as error:
        raise SoulreadError(f"{file} is not a table: {str(error).strip()}.") from None


def _samples(file: Path, measure: Measure) -> dict[tuple[str, str], tuple[float, float]]:
    """Each value and its interval, by name and training run."""
    samples = {}
    rows = _read_table(file)
    rows = rows[(rows != "").any(axis=1)]
    try:
        for row in (rows[measure.keep(rows)] if measure.keep else rows).to_dict("records"):
            name, run = measure.name.format(**row).strip(), row[measure.run] if measure.run else ""
            value, ci95 = float(row[measure.value]), float(row[measure.ci95] or "nan") if measure.ci95 else 0
            if not math.isfinite(value) or ci95 < 0 or math.isinf(ci95):
                raise ValueError(f"{name} is {value} ± {ci95}")
            if (name, run) in samples:
                raise ValueError(f"{name} appears twice")
            samples[name, run] = measure.scale * value, 0 if ci95 < NO_SPREAD else measure.scale * ci95
    except (KeyError, ValueError) as error:
        cause = f"it has no column {error}" if isinstance(error, KeyError) else error
        raise SoulreadError(f"{file} is not as the pipeline writes it: {cause}.") from None
    return samples


def _over_runs(samples: list[tuple[float, float]], same_deals: bool) -> Estimate:
    values, intervals = zip(*samples, strict=True)
    value, ci95 = mean_ci95(values) if len(samples) > 1 else samples[0]
    if len(samples) > 1 and same_deals:
        # Luck that all runs share does not show in their spread.
        ci95 = math.hypot(ci95, max(intervals))
    return Estimate(value, None if math.isnan(ci95) else ci95, len(samples))


def read_estimates(reports: Path, measure: Measure) -> dict[str, Estimate]:
    by_name: dict[str, list[tuple[float, float]]] = {}
    for file in sorted(reports.glob(measure.files)):
        for (name, _), sample in _samples(file, measure).items():
            by_name.setdefault(name, []).append(sample)
    return {name: _over_runs(samples, measure.run is not None) for name, samples in by_name.items()}
