"""Compare two revisions of a workspace."""

from pathlib import Path
from typing import Any

from soulread.core.params import current_workspace
from soulread.reporting.diff.changes import Diff
from soulread.reporting.diff.inputs import dataset_changes, flatten, param_changes, stale_stages
from soulread.reporting.diff.results import has_results, result_changes
from soulread.reporting.diff.revisions import Revision, open_revisions
from soulread.reporting.diff.situations import situation_changes

NAMED_STAGES = 3


def _flat_params(revision: Revision) -> dict[str, Any]:
    params = revision.params
    with revision.reading():
        return flatten(params)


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


def compare(before: str, after: str | None = None, workspace: Path | None = None) -> Diff:
    """A revision is a commit, branch, tag or DVC experiment. None is the working tree."""
    with open_revisions(workspace or current_workspace(), [before, after]) as (old, new):
        params = param_changes(_flat_params(old), _flat_params(new))
        results, unchanged = result_changes(old, new)
        situations, missing = situation_changes(old, new)
        # Old results that are out of date still count, or the change that renews them could never pass.
        doubts = [_if_empty(old), _if_empty(new), _if_stale(new)]
        warnings = list(dict.fromkeys(filter(None, [*doubts, _if_stale(old), *missing])))
        inconclusive = next(filter(None, doubts), None)
        datasets = dataset_changes(old, new)
        return Diff(
            old.side, new.side, params, datasets, results, unchanged, situations, warnings, inconclusive
        )


def diff(before: str, after: str | None = None) -> dict[str, Any]:
    """The JSON of `soulread diff`."""
    return compare(before, after).as_json()
