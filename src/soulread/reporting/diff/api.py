"""Compare two revisions of a workspace."""

from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

from soulread.core.params import current_workspace
from soulread.reporting.diff.changes import Diff, ResultChange
from soulread.reporting.diff.comparisons import Group
from soulread.reporting.diff.coverage import NAMED_STAGES as NAMED_STAGES
from soulread.reporting.diff.coverage import keep_stages, leave_out, listed, never_ran, outdated_stages
from soulread.reporting.diff.groups import Names, group_params, names_in, side_of
from soulread.reporting.diff.inputs import dataset_changes, param_changes
from soulread.reporting.diff.machines import machine_notes
from soulread.reporting.diff.results import group_changes, has_results, uncompared
from soulread.reporting.diff.revisions import CACHED_FOLDERS, INPUTS, Revision, open_revisions
from soulread.reporting.diff.situations import situation_changes
from soulread.reporting.diff.staleness import stale_stages
from soulread.reporting.results.reading import undeclared_warning
from soulread.reporting.spread.lookup import HOW_TO_MEASURE, Shelf


def _if_empty(revision: Revision) -> str | None:
    if has_results(revision):
        return None
    return f"{revision.side.name} has no results. Run the pipeline, and commit reports/ and dvc.lock."


def _if_stale(revision: Revision, stages: Collection[str] | None) -> str | None:
    if not (stale := [name for name in stale_stages(revision) if stages is None or name in stages]):
        return None
    return (
        f"The results of {revision.side.name} are out of date: its params changed after {listed(stale)} ran."
    )


def _if_undeclared(names: list[str], consequence: str) -> str | None:
    return undeclared_warning(names, consequence) if names else None


def _if_absent(revision: Revision) -> str | None:
    if not revision.absent_reports:
        return None
    return (
        f"{revision.absent_reports[0]} of {revision.side.name} is in DVC's cache, not in git, and is not on "
        "this machine. `dvc pull --all-commits` brings it from a DVC remote."
    )


def input_paths() -> list[Path]:
    """The files and folders that a diff of the current workspace may read, and the report."""
    workspace = current_workspace()
    reports = [
        path for path in (workspace / "reports").rglob("*") if path.suffix != ".html" and path.is_file()
    ]
    others = (*INPUTS, *CACHED_FOLDERS, "reports/index.html", ".dvc", ".git")
    return [*reports, *(workspace / name for name in others)]


def _if_uncovered(revision: Revision, stages: Sequence[str]) -> str | None:
    if not stages:
        return None
    return f"Not compared, because {revision.side.name} did not run them: {listed(stages)}."


def _if_unmeasured(results: Sequence[ResultChange]) -> str | None:
    if not (count := sum(result.verdict == "cannot tell" for result in results)):
        return None
    return (
        f"No spread over seeds holds for these params, so a change cannot be told from luck in training for "
        f"{count:,} of the results. {HOW_TO_MEASURE}"
    )


def _doubts_about_stages(
    before: Group, after: Group, stages: Collection[str] | None
) -> tuple[list[str | None], list[str | None]]:
    """Leaves out what a side did not run. Returns what makes the diff inconclusive, and further notes."""
    runs = [*before, *after]
    # Old results that are out of date still count, or the change that renews them could never pass.
    doubts = [*map(_if_empty, runs), *(_if_stale(run, stages) for run in after if not run.is_experiment)]
    notes = [_if_stale(run, stages) for run in before if not run.is_experiment]
    if stages is not None:
        keep_stages(runs, stages)
    for run in runs:
        missing = [name for other in runs for name in never_ran(run, other)]
        # An experiment keeps the records of the commit that it began from, for the stages that it skipped.
        if run.is_experiment or len(runs) > 2:
            missing += outdated_stages(run)
        missing = [name for name in dict.fromkeys(missing) if stages is None or name in stages]
        # An experiment may cover any stages. A commit that has lost some must not pass for sound.
        is_doubt = run in after and not run.is_experiment and stages is None
        (doubts if is_doubt else notes).append(_if_uncovered(run, leave_out(runs, missing)))
    return doubts, notes


def _compared(before: Group, after: Group, workspace: Path, stages: Collection[str] | None) -> Diff:
    old, new, is_pair = before[0], after[0], len(before) == len(after) == 1
    params = param_changes(group_params(before, after), group_params(after, before))
    doubts, notes = _doubts_about_stages(before, after, stages)
    results, unchanged = group_changes(before, after, [Shelf(workspace / "reports")])
    situations, missing = situation_changes(old, new) if is_pair else ([], [])
    differing, same = uncompared(old, new)
    doubts += [_if_undeclared(differing, "not compared, though the sides differ")]
    doubts += map(_if_absent, (*before, *after))
    if not (results or unchanged or any(doubts)):
        doubts.append("The two sides have no stage with results in common.")
    notes += [_if_unmeasured(results), _if_undeclared(same, "not compared"), *missing]
    notes += machine_notes(old, new, stages)
    return Diff(
        side_of(before),
        side_of(after),
        params,
        dataset_changes(old, new) if is_pair else [],
        results,
        unchanged,
        situations,
        warnings=list(dict.fromkeys(filter(None, [*doubts, *notes]))),
        inconclusive=next(filter(None, doubts), None),
        titles={change.game: new.title(change.game) for change in situations},
    )


def compare(
    before: Names,
    after: Names | None = None,
    workspace: Path | None = None,
    stages: Collection[str] | None = None,
) -> Diff:
    """A revision is a commit, branch, tag or DVC experiment. None is the working tree.

    Several are a group of seeds. With `stages`, only what those stages wrote is compared.
    """
    workspace = workspace or current_workspace()
    old, new = names_in(workspace, before), names_in(workspace, after)
    with open_revisions(workspace, [*old, *new]) as opened:
        return _compared(opened[: len(old)], opened[len(old) :], workspace, stages)


def diff(before: Names, after: Names | None = None) -> dict[str, Any]:
    """What changed between two runs, as the JSON of `soulread diff`.

    `before` and `after` are commits, branches, tags or DVC experiments, or lists of those that differ only in
    their seed. With no `after` it is the working tree. The result has the lists `params`, `datasets`,
    `results`, `situations` and `warnings`, the count `regressions`, and `inconclusive`: None, or why that
    count means nothing. `undecided` counts the worse headline results that have no spread to be judged by.

    Example:
        worse = [result["name"] for result in soulread.diff("HEAD~1")["results"] if result["regression"]]
    """
    return compare(before, after).as_json()
