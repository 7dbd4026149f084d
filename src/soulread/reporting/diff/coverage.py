"""Which stages a run covered. What it did not cover has not changed, and tells nothing of its seed."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any

from soulread.reporting.diff.revisions import Revision
from soulread.reporting.diff.staleness import makes_results, stale_stages

NAMED_STAGES = 3


def listed(stages: Sequence[str]) -> str:
    more = f" and {len(stages) - NAMED_STAGES} more" if len(stages) > NAMED_STAGES else ""
    return ", ".join(stages[:NAMED_STAGES]) + more


def _is_within(path: str, folders: Iterable[str]) -> bool:
    return any(path == folder or path.startswith(f"{folder}/") for folder in folders)


def _hashes(stage: dict[str, Any], kind: str) -> dict[str, str | None]:
    return {entry["path"]: entry.get("md5") for entry in stage.get(kind, ())}


def outdated_stages(revision: Revision) -> list[str]:
    """Those that ran under other params or on other inputs than the revision's, and all that read them."""
    stages = {name: stage for name, stage in revision.stages.items() if makes_results(revision, name)}
    deps = {name: _hashes(stage, "deps") for name, stage in stages.items()}
    outdated = stale_stages(revision)
    outdated += [
        name
        for name in stages
        if name not in outdated
        and any(revision.hash_of(path) not in (None, md5) for path, md5 in deps[name].items())
    ]
    for name in outdated:  # It grows as it is read.
        outs = _hashes(stages[name], "outs")
        outdated += [
            reader
            for reader in stages
            if reader not in outdated
            and any(_is_within(d, [out]) or _is_within(out, [d]) for d in deps[reader] for out in outs)
        ]
    return outdated


def never_ran(revision: Revision, other: Revision) -> list[str]:
    """The stages of its pipeline that the other revision ran, and of which it has no record and no result."""
    files = [f"reports/{file}" for file in revision.report_files]
    return [
        name
        for name, stage in other.stages.items()
        if name not in revision.stages
        and makes_results(revision, name)
        and not any(_is_within(file, _hashes(stage, "outs")) for file in files)
    ]


def _outputs(revisions: Sequence[Revision], stage: str) -> set[str]:
    return {path for revision in revisions for path in _hashes(revision.stages.get(stage, {}), "outs")}


def leave_out(revisions: Sequence[Revision], stages: Iterable[str]) -> list[str]:
    """Pass over what the stages wrote, in every revision. Returns those of them that write under reports/."""
    outputs = {stage: _outputs(revisions, stage) for stage in stages}
    paths = set().union(*outputs.values())
    for revision in revisions:
        revision.keep_only(lambda path: not _is_within(path, paths))
    return [stage for stage, outs in outputs.items() if any(out.startswith("reports/") for out in outs)]


def keep_stages(revisions: Sequence[Revision], stages: Collection[str]) -> None:
    paths = set().union(*(_outputs(revisions, stage) for stage in stages))
    for revision in revisions:
        revision.keep_only(lambda path: _is_within(path, paths))
