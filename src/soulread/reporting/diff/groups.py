"""A side of a diff as a group of runs, which differ only in their seed."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from soulread.core.errors import SoulreadError
from soulread.core.git import resolve
from soulread.reporting.diff.changes import Side
from soulread.reporting.diff.inputs import flatten, param_changes, with_defaults
from soulread.reporting.diff.revisions import Revision

Names = str | Sequence[str]
MAX_SEEDS = 100


def names_in(workspace: Path, given: Names | None) -> Sequence[str | None]:
    """Commas part the names, unless the whole is a branch or a tag."""
    if given is None:
        return [None]
    if isinstance(given, str):
        is_one = "," not in given or given.startswith("-") or resolve(workspace, given)
        given = [given] if is_one else [name.strip() for name in given.split(",")]
    if not 0 < len(given) <= MAX_SEEDS:
        raise SoulreadError(f"A group has from 1 to {MAX_SEEDS} revisions, not {len(given):,}.")
    return given


def seeds_of(revisions: Sequence[Revision]) -> list[int]:
    by_seed: dict[int, Revision] = {}
    for revision in revisions:
        seed = revision.params.get("seed")
        if type(seed) is not int:
            raise SoulreadError(f"The params of {revision.side.name} have no whole number as their seed.")
        if seed in by_seed:  # Two runs of one seed would make the spread look narrower than it is.
            names = f"{by_seed[seed].side.name} and {revision.side.name}"
            raise SoulreadError(f"{names} both have the seed {seed}. Name one run of each seed.")
        by_seed[seed] = revision
    return list(by_seed)


def _flat_params(revision: Revision, other: Revision) -> dict[str, Any]:
    params, beside = with_defaults(revision.params), with_defaults(other.params)
    with revision.reading():
        return flatten(params, beside)


def group_params(group: Sequence[Revision], other: Sequence[Revision]) -> dict[str, Any]:
    """Flattened, with a list of seeds if there are several."""
    first, params = group[0], _flat_params(group[0], other[0])
    for revision in group[1:]:
        changes = param_changes(_flat_params(first, revision), _flat_params(revision, first))
        if key := next((change.key for change in changes if change.key != "seed"), None):
            raise SoulreadError(
                f"{first.side.name} and {revision.side.name} differ in {key:.80}. "
                "The runs of a group may differ only in their seed."
            )
    return params | {"seed": sorted(seeds_of(group))} if len(group) > 1 else params


def side_of(group: Sequence[Revision]) -> Side:
    return group[0].side if len(group) == 1 else Side(",".join(run.side.name for run in group), None)
