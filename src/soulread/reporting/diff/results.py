"""Whether a result moved by more than its noise."""

import math

from soulread.reporting.diff.changes import Coverage, Estimate, ResultChange, Verdict
from soulread.reporting.diff.measures import CHIPS, MEASURES, Measure, read_estimates
from soulread.reporting.diff.revisions import Revision

# The solver stops within about this of an equilibrium, so results that rest on one are no finer.
SMALLEST_REGRESSION_CHIPS = 1e-4
COVERAGE: tuple[Coverage, ...] = ("deals", "one side's seeds and deals", "seeds and deals")


def judge(
    measure: Measure, name: str, before: Estimate | None, after: Estimate | None
) -> ResultChange | None:
    """None if the result is the same to the seven digits that reports keep."""
    about = measure.table, name, measure.unit, before, after
    if before is None:
        return ResultChange(*about, None, None, "added", None, regression=False)
    if after is None:
        return ResultChange(*about, None, None, "removed", None, regression=bool(measure.regresses))
    if math.isclose(before.value, after.value, rel_tol=1e-6, abs_tol=1e-9):
        return None
    change = after.value - before.value
    if before.ci95 is None or after.ci95 is None:
        return ResultChange(*about, change, None, "no interval", None, regression=False)

    ci95, repeated = math.hypot(before.ci95, after.ci95), (before.runs > 1) + (after.runs > 1)
    is_exact = ci95 == 0 and not repeated and (measure.ci95 is None or measure.exact_at_zero)
    verdict: Verdict = "exact" if is_exact else "beyond interval" if abs(change) > ci95 else "within noise"
    regression = measure.regresses * change > max(ci95, SMALLEST_REGRESSION_CHIPS * (measure.unit == CHIPS))
    return ResultChange(*about, change, ci95, verdict, None if is_exact else COVERAGE[repeated], regression)


def has_results(revision: Revision) -> bool:
    return any(any((revision.folder / "reports").glob(measure.files)) for measure in MEASURES)


def result_changes(before: Revision, after: Revision) -> tuple[list[ResultChange], int]:
    """The results that changed, and how many did not."""
    judged: list[ResultChange | None] = []
    for measure in MEASURES:
        with before.reading():
            old = read_estimates(before.folder / "reports", measure)
        with after.reading():
            new = read_estimates(after.folder / "reports", measure)
        judged += [judge(measure, name, old.get(name), new.get(name)) for name in old | new]
    # Headline tables come first.
    tables = [measure.table for measure in sorted(MEASURES, key=lambda measure: not measure.regresses)]
    changes = sorted(filter(None, judged), key=lambda c: (tables.index(c.table), -abs(c.change or 0)))
    return changes, judged.count(None)
