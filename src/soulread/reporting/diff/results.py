"""Whether a result moved by more than its noise."""

import math
from dataclasses import replace

from soulread.reporting.diff.changes import Coverage, ResultChange, Verdict
from soulread.reporting.diff.revisions import Revision
from soulread.reporting.results.measures import CHIPS, Measure, all_measures, games_in
from soulread.reporting.results.reading import Estimate, read_estimates, undeclared

# The solver stops within about this of an equilibrium, so results that rest on one are no finer.
SMALLEST_REGRESSION_CHIPS = 1e-4
COVERAGE: tuple[Coverage, ...] = ("deals", "one side's seeds and deals", "seeds and deals")


def _judge(
    measure: Measure, name: str, before: Estimate | None, after: Estimate | None
) -> ResultChange | None:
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
    is_exact = ci95 == 0 and not repeated and (measure.is_exact or measure.exact_at_zero)
    verdict: Verdict = "exact" if is_exact else "beyond interval" if abs(change) > ci95 else "within noise"
    regression = measure.regresses * change > max(ci95, SMALLEST_REGRESSION_CHIPS * (measure.unit == CHIPS))
    return ResultChange(*about, change, ci95, verdict, None if is_exact else COVERAGE[repeated], regression)


def judge(
    measure: Measure, name: str, before: Estimate | None, after: Estimate | None
) -> ResultChange | None:
    """None if the result is the same to the seven digits that reports keep."""
    if (found := _judge(measure, name, before, after)) is None:
        return None
    gain = measure.better * (found.change or 0)
    return replace(
        found,
        direction="better" if gain > 0 else "worse" if gain < 0 else None,
        rank="headline" if measure.regresses else "main" if measure.is_main else "lesser",
    )


def _measures(before: Revision, after: Revision) -> list[Measure]:
    """The later revision's declaration wins, so that a file which it declares is read on both sides."""
    declared = before.declared | after.declared
    games = games_in([*before.report_files, *after.report_files], declared)
    titles = {game: (after if game in after.games else before).title(game) for game in games}
    if len(set(titles.values())) < len(titles):
        titles = {game: f"{title} ({game})" for game, title in titles.items()}
    return all_measures(declared, titles)


def _read(revision: Revision, measure: Measure) -> dict[str, Estimate]:
    files = revision.report_files
    with revision.reading():
        return read_estimates(revision.folder / "reports", measure, files)


def has_results(revision: Revision) -> bool:
    return any(_read(revision, measure) for measure in _measures(revision, revision))


def result_changes(before: Revision, after: Revision) -> tuple[list[ResultChange], int]:
    """The results that changed, and how many did not."""
    judged: list[ResultChange | None] = []
    measures = _measures(before, after)
    for measure in measures:
        old, new = _read(before, measure), _read(after, measure)
        judged += [judge(measure, name, old.get(name), new.get(name)) for name in old | new]
    tables = [measure.table for measure in sorted(measures, key=lambda m: (not m.regresses, not m.is_main))]
    changes = sorted(filter(None, judged), key=lambda c: (tables.index(c.table), -abs(c.change or 0)))
    return changes, judged.count(None)


def uncompared(before: Revision, after: Revision) -> tuple[list[str], list[str]]:
    """The files and columns under reports/ that are not declared: those that differ, and the rest."""
    declared, found = before.declared | after.declared, []
    for revision in (before, after):
        with revision.reading():
            found.append(undeclared(revision.folder / "reports", declared, revision.report_files))
    old, new = found
    differing = [name for name in old | new if old.get(name) != new.get(name)]
    return differing, [name for name in new if name not in differing]
