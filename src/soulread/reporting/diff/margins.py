"""How far luck alone can move each figure of a family, so that it moves none further 19 times in 20.

Three seeds give a figure's variance only two degrees of freedom. Luck then passes for a change mostly when
those seeds happened to agree, so the variance has floors, which come from related figures and the deals.
docs/diff.md gives the method, and `python -m benchmarks.gate` measures it.
"""

import math
from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cache
from statistics import median

from scipy.special import stdtrit

ALPHA = 0.05
# Intervals over deals come from as few as some tens of matches, so their tails are Student's.
DEALS_FREEDOM = 30
# What the floor from related figures is worth, in degrees of freedom.
BORROWED_FREEDOM = 2


@dataclass(frozen=True)
class Seeds:
    """What is known of one run's luck over seeds."""

    variance: float
    freedom: int
    weight: float = 2  # The change's variance as a multiple: 1/runs before + 1/runs after.
    training: Hashable = None  # Figures that one training run moves together, in one unit.
    kin: Hashable = None  # Figures of agents that are trained alike, if there are such.


@dataclass(frozen=True)
class Noise:
    deals: float  # The change's 95% half-width if nothing but the deals differed. 0 when exact.
    seeds: Seeds | None = None
    has_moved: bool = True  # One that has not can raise no alarm, but still tells of its relatives.


@cache
def student(freedom: float, tail: float = ALPHA / 2) -> float:
    return float(stdtrit(freedom, 1 - tail))


def _median_variances(figures: Sequence[tuple[Seeds, float]], relation: str) -> dict[Hashable, float]:
    groups = defaultdict(list)
    for seeds, variance in figures:
        if (group := getattr(seeds, relation)) is not None:
            groups[group].append(variance)
    return {group: median(variances) for group, variances in groups.items()}


def _own_variance(seeds: Seeds, deals: float) -> float:
    return max(seeds.variance, (deals / student(DEALS_FREEDOM)) ** 2 / seeds.weight)


def margins(family: Sequence[Noise]) -> list[float]:
    """The largest change of each figure that luck explains."""
    figures = max(1, sum(noise.has_moved and bool(noise.deals or noise.seeds) for noise in family))
    trainings = max(1, len({noise.seeds.training for noise in family if noise.seeds and noise.has_moved}))
    own = [(noise.seeds, _own_variance(noise.seeds, noise.deals)) for noise in family if noise.seeds]
    of_training, of_kin = _median_variances(own, "training"), _median_variances(own, "kin")

    def margin(noise: Noise) -> float:
        if (seeds := noise.seeds) is None:
            return noise.deals * student(DEALS_FREEDOM, ALPHA / 2 / figures) / student(DEALS_FREEDOM)
        floors = of_training.get(seeds.training, 0), of_kin.get(seeds.kin, 0)
        # Bonferroni's bound at both extremes: an agent's figures move as one, or each by itself.
        together = student(seeds.freedom, ALPHA / 2 / trainings)
        apart = student(seeds.freedom + BORROWED_FREEDOM, ALPHA / 2 / figures)
        return max(together, apart) * math.sqrt(
            seeds.weight * max(_own_variance(seeds, noise.deals), *floors)
        )

    return list(map(margin, family))
