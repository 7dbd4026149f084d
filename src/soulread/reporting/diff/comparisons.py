"""One figure on both sides of a diff, with what is known of its luck."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean, variance

from soulread.core.stats import mean_ci95
from soulread.reporting.diff.changes import Coverage
from soulread.reporting.diff.margins import Seeds, student
from soulread.reporting.diff.revisions import Revision
from soulread.reporting.results.measures import Measure
from soulread.reporting.results.reading import Estimate, Figure
from soulread.reporting.spread.files import FigureKey, Spread
from soulread.reporting.spread.lookup import Shelf, first_that_holds
from soulread.reporting.spread.training import Trained

Group = Sequence[Revision]  # A side: one run, or several that differ only in their seed.


@dataclass(frozen=True)
class Comparison:
    measure: Measure
    name: str
    before: Estimate | None
    after: Estimate | None
    deals: float | None  # The 95% half-width of the change from the deals. None if a side has no interval.
    is_retrained: bool = False  # It rests on training, and the sides' models are not the same.
    seeds: Seeds | None = None
    covers: Coverage | None = None  # With `seeds`.


def interval_of_change(before: Estimate | None, after: Estimate | None) -> float | None:
    if before is None or after is None or before.ci95 is None or after.ci95 is None:
        return None
    return math.hypot(before.ci95, after.ci95)


def _over_deals(runs: Sequence[Estimate]) -> Estimate | None:
    """Each seed has deals of its own."""
    if len(runs) < 2:
        return runs[0] if runs else None
    intervals = [run.ci95 for run in runs if run.ci95 is not None]
    ci95 = math.hypot(*intervals) / len(runs) if len(intervals) == len(runs) else None
    return Estimate(fmean(run.value for run in runs), ci95, runs[0].runs)


def _over_seeds(runs: Sequence[Estimate]) -> Estimate:
    return Estimate(*mean_ci95([run.value for run in runs]), len(runs)) if len(runs) > 1 else runs[0]


def _sample(runs: Sequence[Estimate], is_grouped: bool) -> tuple[int, float]:
    """The number of a side's training runs, and the variance among them."""
    if is_grouped:
        return len(runs), variance([run.value for run in runs]) if len(runs) > 1 else 0
    [run] = runs
    if run.runs == 1 or run.ci95 is None:
        return 1, 0
    return run.runs, run.runs * (run.ci95 / student(run.runs - 1)) ** 2


def compare_figure(
    measure: Measure,
    name: str,
    before: Sequence[Estimate],
    after: Sequence[Estimate],
    trained: Trained | None = None,
    spread: Spread | None = None,
) -> Comparison:
    """`trained` is None where no training differs. The sides' own seeds serve, if `spread` has no more."""
    old, new = _over_deals(before), _over_deals(after)
    deals = interval_of_change(old, new)
    if trained is None or old is None or new is None:
        return Comparison(measure, name, old, new, deals)
    about = measure, name, _over_seeds(before), _over_seeds(after), deals, True
    subject = measure.game or measure.files.partition("/")[0]
    training = subject, trained.agents, measure.unit
    kin = (subject, measure.unit) if trained.plays_tables else None

    samples = [_sample(side, len(before) + len(after) > 2) for side in (before, after)]
    freedom = sum(count - 1 for count, _ in samples)
    if spread and len(spread.values) - 1 >= freedom:
        weight = 1 / len(before) + 1 / len(after)
        seeds = Seeds(spread.sd**2, len(spread.values) - 1, weight, training, kin)
        return Comparison(*about, seeds, "seeds and deals")
    if not freedom:
        return Comparison(*about)
    pooled = sum((count - 1) * each for count, each in samples) / freedom
    seeds = Seeds(pooled, freedom, sum(1 / count for count, _ in samples), training, kin)
    has_both = all(count > 1 for count, _ in samples)
    return Comparison(*about, seeds, "seeds and deals" if has_both else "one side's seeds and deals")


def _are_the_same(models: Sequence[str], before: Group, after: Group) -> bool:
    old, new = ({tuple(map(run.hash_of, models)) for run in side} for side in (before, after))
    return bool(models) and old == new and not any(None in hashes for hashes in old)


def _by_name(group: Group, measure: Measure) -> dict[str, list[Figure]]:
    found: dict[str, list[Figure]] = {}
    for revision in group:
        for name, figure in revision.figures(measure).items():
            found.setdefault(name, []).append(figure)
    return found


def comparisons(
    measure: Measure, before: Group, after: Group, shelves: Sequence[Shelf]
) -> Iterator[Comparison]:
    """A spread serves if it holds for either side: it asks whether the other is only a rerun of that."""
    old, new = _by_name(before, measure), _by_name(after, measure)
    for name, (figure, *_) in (old | new).items():
        trainings = (before[0].training, after[0].training)
        sides = [(each, trained) for each in trainings if (trained := each.of(measure, figure))]
        if all(_are_the_same(trained.models, before, after) for _, trained in sides):
            sides = []
        spreads = (first_that_holds(shelves, FigureKey.of(measure, name), *side) for side in sides)
        yield compare_figure(
            measure,
            name,
            [each.estimate for each in old.get(name, ())],
            [each.estimate for each in new.get(name, ())],
            sides[0][1] if sides else None,
            next(filter(None, spreads), None),
        )
