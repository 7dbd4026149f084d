"""Whether each result moved by more than luck explains."""

import math
from collections import defaultdict
from collections.abc import Sequence

from soulread.reporting.diff.changes import Coverage, ResultChange, Verdict
from soulread.reporting.diff.comparisons import Comparison, compare_figure
from soulread.reporting.diff.margins import Noise, margins, student
from soulread.reporting.results.measures import CHIPS, Measure
from soulread.reporting.results.reading import Estimate

# The solver stops within about this of an equilibrium, so results that rest on one are no finer.
SMALLEST_REGRESSION_CHIPS = 1e-4
COVERAGE: tuple[Coverage, ...] = ("deals", "one side's seeds and deals", "seeds and deals")


def _change(found: Comparison) -> float | None:
    """0 if the result is the same to the seven digits that reports keep."""
    if found.before is None or found.after is None:
        return None
    old, new = found.before.value, found.after.value
    return 0 if math.isclose(old, new, rel_tol=1e-6, abs_tol=1e-9) else new - old


def _judged(found: Comparison, margin: float) -> ResultChange | None:
    measure, before, after, seeds = found.measure, found.before, found.after, found.seeds
    if (change := _change(found)) == 0:
        return None
    verdict: Verdict
    ci95, covers, is_worse = found.deals, found.covers, False
    if before is None or after is None or change is None:
        verdict, is_worse = (
            "added" if before is None else "removed",
            after is None and bool(measure.regresses),
        )
    elif seeds is None and ci95 is None:
        verdict = "no interval"
    else:
        repeated = (before.runs > 1) + (after.runs > 1)
        if seeds:
            ci95 = max(ci95 or 0, student(seeds.freedom) * math.sqrt(seeds.weight * seeds.variance))
            margin = max(margin, ci95)
        is_exact = not (ci95 or repeated or seeds) and (measure.is_exact or measure.exact_at_zero)
        covers = covers or (None if is_exact else COVERAGE[repeated])
        is_worse = measure.regresses * change > max(
            margin, SMALLEST_REGRESSION_CHIPS * (measure.unit == CHIPS)
        )
        if abs(change) <= margin:
            verdict = "within noise"
        elif found.is_retrained and seeds is None:
            verdict = "cannot tell"
        else:
            verdict = "exact" if is_exact else "beyond interval"
    gain = measure.better * (change or 0)
    return ResultChange(
        measure.table,
        found.name,
        measure.unit,
        before,
        after,
        change,
        ci95,
        verdict,
        covers,
        regression=is_worse and verdict != "cannot tell",
        direction="better" if gain > 0 else "worse" if gain < 0 else None,
        rank="headline" if measure.regresses else "main" if measure.is_main else "lesser",
        margin=margin if verdict in ("within noise", "beyond interval") else None,
        undecided=is_worse and verdict == "cannot tell",
    )


def judge_all(found: Sequence[Comparison]) -> list[ResultChange | None]:
    """None for each that has not changed. The headlines are one family, and so is each other table."""
    families = defaultdict(list)
    for place, each in enumerate(found):
        families["" if each.measure.regresses else each.measure.table].append(place)
    judged: list[ResultChange | None] = [None] * len(found)
    for places in families.values():
        family = [found[place] for place in places]
        noises = [Noise(each.deals or 0, each.seeds, bool(_change(each))) for each in family]
        for place, margin in zip(places, margins(noises), strict=True):
            judged[place] = _judged(found[place], margin)
    return judged


def judge(
    measure: Measure, name: str, before: Estimate | None, after: Estimate | None
) -> ResultChange | None:
    """One result alone, by its own intervals."""
    return judge_all([compare_figure(measure, name, [before] if before else [], [after] if after else [])])[0]
