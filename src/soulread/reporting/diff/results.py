"""The results that differ between two sides."""

from collections.abc import Sequence

from soulread.reporting.diff.changes import ResultChange
from soulread.reporting.diff.comparisons import Group, comparisons
from soulread.reporting.diff.revisions import Revision
from soulread.reporting.diff.verdicts import COVERAGE as COVERAGE
from soulread.reporting.diff.verdicts import SMALLEST_REGRESSION_CHIPS as SMALLEST_REGRESSION_CHIPS
from soulread.reporting.diff.verdicts import judge as judge
from soulread.reporting.diff.verdicts import judge_all
from soulread.reporting.results.measures import Measure, all_measures, games_in
from soulread.reporting.results.reading import undeclared
from soulread.reporting.spread.lookup import Shelf, shipped_shelf


def measures_of(revisions: Sequence[Revision]) -> list[Measure]:
    """The last revision's declaration wins, so that a file which it declares is read on both sides."""
    first, last = revisions[0], revisions[-1]
    declared = first.declared | last.declared
    games = games_in([file for revision in revisions for file in revision.report_files], declared)
    titles = {game: (last if game in last.games else first).title(game) for game in games}
    if len(set(titles.values())) < len(titles):
        titles = {game: f"{title} ({game})" for game, title in titles.items()}
    return all_measures(declared, titles)


def has_results(revision: Revision) -> bool:
    return any(map(revision.figures, measures_of([revision])))


def group_changes(
    before: Group, after: Group, shelves: Sequence[Shelf] = ()
) -> tuple[list[ResultChange], int]:
    """The results that changed, and how many did not.

    A spread is looked for in each side, then in `shelves`, and last in the package.
    """
    own = [Shelf(side[0].folder / "reports", side[0].reading) for side in (after, before)]
    shelves, measures = [*own, *shelves, shipped_shelf()], measures_of([*before, *after])
    judged = judge_all(
        [each for measure in measures for each in comparisons(measure, before, after, shelves)]
    )
    tables = [measure.table for measure in sorted(measures, key=lambda m: (not m.regresses, not m.is_main))]
    changes = sorted(filter(None, judged), key=lambda c: (tables.index(c.table), -abs(c.change or 0)))
    return changes, judged.count(None)


def result_changes(before: Revision, after: Revision) -> tuple[list[ResultChange], int]:
    return group_changes([before], [after])


def uncompared(before: Revision, after: Revision) -> tuple[list[str], list[str]]:
    """The files and columns under reports/ that are not declared: those that differ, and the rest."""
    declared, found = before.declared | after.declared, []
    for revision in (before, after):
        with revision.reading():
            found.append(undeclared(revision.folder / "reports", declared, revision.report_files))
    old, new = found
    differing = [name for name in old | new if old.get(name) != new.get(name)]
    return differing, [name for name in new if name not in differing]
