"""Whether two revisions' stages ran on the same processor, with the same libraries."""

from collections import defaultdict
from collections.abc import Collection

from soulread.core.machine import record_path
from soulread.reporting.diff.coverage import listed
from soulread.reporting.diff.revisions import Revision
from soulread.reporting.machines import Machine, read_machines, read_record


def _machine(revision: Revision, stage: str) -> Machine | None:
    """From git if the report has run since the stage, and else from DVC's cache."""
    with revision.reading():
        md5, known = revision.machine_hash(stage), read_machines(revision.folder / "reports")
        if found := [machine for machine in known if machine.md5 == md5]:
            return found[0]
        files = revision.files(record_path(stage).as_posix())
        return read_record(*files.values()) if files else None


def _differences(before: Machine | None, after: Machine | None) -> str:
    if before is None or after is None:
        return "one side's record is not at hand"
    pairs = {"the processor": (before.processor, after.processor)}
    shared = (name for name in before.libraries if name in after.libraries)
    pairs |= {name: (before.libraries[name], after.libraries[name]) for name in shared}
    changed = [f"{name} was {old} and is {new}" for name, (old, new) in pairs.items() if old != new]
    return "; ".join(changed) or "they list other libraries"


def machine_notes(old: Revision, new: Revision, stages: Collection[str] | None = None) -> list[str]:
    """One note for each way in which the machines of the `stages`, by default all, differ."""
    differing: dict[tuple[str | None, str | None], list[str]] = defaultdict(list)
    for stage in new.stages:
        before, after = old.machine_hash(stage), new.machine_hash(stage)
        if stage in old.stages and before != after and (stages is None or stage in stages):
            differing[before, after].append(stage)
    notes = []
    for (before, after), names in differing.items():
        if before is None or after is None:
            silent = (old if before is None else new).side.name
            notes.append(f"{silent} does not record the processor and libraries of {listed(names)}.")
            continue
        differences = _differences(_machine(old, names[0]), _machine(new, names[0]))
        notes.append(
            f"The machines differ for {listed(names)}: {differences}. That changes rounding, which can move "
            "a trained figure as far as another seed does."
        )
    return notes
