"""Compare two revisions of a workspace."""

from pathlib import Path
from typing import Any

from soulread.core.params import current_workspace
from soulread.reporting.diff.changes import Diff
from soulread.reporting.diff.inputs import dataset_changes, flatten, param_changes, with_defaults
from soulread.reporting.diff.machines import machine_notes
from soulread.reporting.diff.results import has_results, result_changes, uncompared
from soulread.reporting.diff.revisions import CACHED_FOLDERS, INPUTS, Revision, open_revisions
from soulread.reporting.diff.situations import situation_changes
from soulread.reporting.diff.staleness import stale_stages
from soulread.reporting.results.reading import undeclared_warning

NAMED_STAGES = 3


def _flat_params(revision: Revision, other: Revision) -> dict[str, Any]:
    params, beside = with_defaults(revision.params), with_defaults(other.params)
    with revision.reading():
        return flatten(params, beside)


def _if_empty(revision: Revision) -> str | None:
    if has_results(revision):
        return None
    return f"{revision.side.name} has no results. Run the pipeline, and commit reports/ and dvc.lock."


def _if_stale(revision: Revision) -> str | None:
    if not (stale := stale_stages(revision)):
        return None
    more = f" and {len(stale) - NAMED_STAGES} more" if len(stale) > NAMED_STAGES else ""
    return (
        f"The results of {revision.side.name} are out of date: its params changed after "
        f"{', '.join(stale[:NAMED_STAGES])}{more} ran."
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


def compare(before: str, after: str | None = None, workspace: Path | None = None) -> Diff:
    """A revision is a commit, branch, tag or DVC experiment. None is the working tree."""
    with open_revisions(workspace or current_workspace(), [before, after]) as (old, new):
        params = param_changes(_flat_params(old, new), _flat_params(new, old))
        results, unchanged = result_changes(old, new)
        situations, missing = situation_changes(old, new)
        # Old results that are out of date still count, or the change that renews them could never pass.
        doubts = [_if_empty(old), _if_empty(new), _if_stale(new)]
        differing, same = uncompared(old, new)
        doubts += [
            _if_undeclared(differing, "not compared, though the sides differ"),
            *map(_if_absent, (old, new)),
        ]
        notes = [_if_stale(old), _if_undeclared(same, "not compared"), *missing, *machine_notes(old, new)]
        warnings = list(dict.fromkeys(filter(None, [*doubts, *notes])))
        inconclusive = next(filter(None, doubts), None)
        titles = {change.game: new.title(change.game) for change in situations}
        datasets = dataset_changes(old, new)
        return Diff(
            old.side,
            new.side,
            params,
            datasets,
            results,
            unchanged,
            situations,
            warnings,
            inconclusive,
            titles,
        )


def diff(before: str, after: str | None = None) -> dict[str, Any]:
    """What changed between two runs, as the JSON of `soulread diff`.

    `before` and `after` are commits, branches, tags or DVC experiments. With no `after` it is the working
    tree. The result has the lists `params`, `datasets`, `results`, `situations` and `warnings`, the count
    `regressions`, and `inconclusive`: None, or why that count means nothing.

    Example:
        worse = [result["name"] for result in soulread.diff("HEAD~1")["results"] if result["regression"]]
    """
    return compare(before, after).as_json()
