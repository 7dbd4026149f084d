"""Paired differences between a sweep's settings, and how many seeds would settle an open one."""

import math
from collections.abc import Hashable, Iterator, Mapping
from statistics import fmean, stdev
from typing import Any

from soulread.reporting.diff.margins import ALPHA, student

POWER = 0.8
MOST_SEEDS = 1000
# Each figure's value, by setting and then by seed.
Samples = Mapping[str, Mapping[str, Mapping[Hashable, float]]]


def seeds_to_settle(difference: float, sd: float, tail: float, seeds: int) -> int | None:
    """The seeds in all that would show a difference of this size four times in five. None if too many."""
    for count in range(seeds + 1, MOST_SEEDS + 1):
        if abs(difference) * math.sqrt(count) >= sd * (
            student(count - 1, tail) + student(count - 1, 1 - POWER)
        ):
            return count
    return None


def _by_seed(samples: Samples) -> Iterator[tuple[dict[str, Any], list[float]]]:
    for figure, settings in samples.items():
        (baseline, base), *others = settings.items()
        for setting, values in others:
            pairs = [(base[seed], value) for seed, value in values.items() if seed in base]
            differences = [
                0.0 if math.isclose(*p, rel_tol=1e-6, abs_tol=1e-9) else p[1] - p[0] for p in pairs
            ]
            if differences:
                yield {"figure": figure, "params": setting, "baseline": baseline}, differences


def paired_differences(samples: Samples) -> list[dict[str, Any]]:
    """Each setting minus the first, by seed. A verdict allows for the number of rows; `ci95` does not."""
    found, rows = list(_by_seed(samples)), []
    tail = ALPHA / 2 / max(1, sum(any(differences) for _, differences in found))
    for row, differences in found:
        mean, seeds = fmean(differences), len(differences)
        ci95, verdict, needed = None, "open" if any(differences) else "same", None
        if seeds > 1:
            sd = stdev(differences)
            ci95 = student(seeds - 1) * sd / math.sqrt(seeds)
            if abs(mean) > student(seeds - 1, tail) * sd / math.sqrt(seeds):
                verdict = "higher" if mean > 0 else "lower"
            elif verdict == "open":
                needed = seeds_to_settle(mean, sd, tail, seeds)
        rows.append(
            row
            | {
                "difference": mean,
                "ci95": ci95,
                "seeds": seeds,
                "verdict": verdict,
                "seeds_to_settle": needed,
            }
        )
    return rows
