"""`soulread upgrade`."""

import shutil
import sys
from functools import partial
from pathlib import Path
from typing import Any

import networkx as nx

from soulread.compat.outdated import PACKAGE, Record, read_record
from soulread.core.errors import SoulreadError
from soulread.core.files import read_text, write_text
from soulread.core.params import current_workspace, template_root
from soulread.workflow.graph import read_graph
from soulread.workflow.running.dvc_adapter import dvc_errors, locked_repo
from soulread.workflow.upgrade.files import apply_change, free_name, plan_changes
from soulread.workflow.upgrade.sources import PIPELINE_FILE
from soulread.workflow.upgrade.trained import reuse_training
from soulread.workflow.workspace import LINK, link_package, shipped_record, write_record

FIRST_RELEASE = PACKAGE / "compat" / "releases" / "7f901aa.json"

say = partial(print, file=sys.stderr, flush=True)


def upgrade() -> dict[str, Any]:
    """Bring the workspace around the current folder up to this release. It is safe to stop and to repeat.

    Returns:
        `files`: a `{path, action, yours, note}` for each file that needed something. `yours` is where the
        user's version of it now is, or None.
        `reused`: the training stages whose outputs stand.
        `stale`: the stages that the next run will run.
        `warnings`: what is left for the user to do.

    Example:
        [row["path"] for row in soulread.upgrade()["files"] if row["yours"]]  # Those that were merged.
    """
    workspace = current_workspace()
    if workspace == template_root() or _is_clone(workspace):
        raise SoulreadError("This is a clone of soulread itself, not a workspace. Update it with `git pull`.")
    if shutil.which("git") is None:
        raise SoulreadError("An upgrade needs git, which is not on the PATH.")
    shipped = shipped_record()
    with locked_repo(workspace, say):
        changes = plan_changes(workspace, _earlier_records(workspace), shipped)
        files = _relink(workspace) + [
            {
                "path": each.path,
                "action": each.action,
                "yours": apply_change(workspace, each),
                "note": each.note,
            }
            for each in changes
        ]
        write_record(workspace, shipped)
    return {"files": files, "reused": [], "stale": [], "warnings": []} | _check_stages(workspace, shipped)


def _is_clone(workspace: Path) -> bool:
    """Its src/soulread is the source, and no copy."""
    project = workspace / "pyproject.toml"
    return (
        not (workspace / LINK).is_symlink()
        and project.is_file()
        and 'name = "soulread"' in read_text(project)
    )


def _earlier_records(workspace: Path) -> list[Record]:
    """The first release left no record, and git may have brought its files back beside a later record."""
    record, pipeline = read_record(workspace), workspace / PIPELINE_FILE
    if record and not (pipeline.is_file() and "- src/soulread/errors.py" in read_text(pipeline)):
        return [record]
    return [Record.model_validate_json(read_text(FIRST_RELEASE)), *filter(None, [record])]


def _contents(package: Path) -> dict[Path, bytes]:
    files = (path for path in package.rglob("*") if path.is_file() and "__pycache__" not in path.parts)
    return {path.relative_to(package): path.read_bytes() for path in files}


def _relink(workspace: Path) -> list[dict[str, Any]]:
    """A copy of the package may have been edited, so it is set aside."""
    link, yours = workspace / LINK, None
    if link.resolve() == PACKAGE or (not link.is_symlink() and _contents(link) == _contents(PACKAGE)):
        return []
    if link.exists() and not link.is_symlink():
        write_text(link / ".gitignore", "*\n")
        yours = link.rename(free_name(link)).relative_to(workspace).as_posix()
    link.unlink(missing_ok=True)
    link_package(link)
    return [{"path": LINK, "action": "replaced" if yours else "updated", "yours": yours, "note": ""}]


def _check_stages(workspace: Path, shipped: Record) -> dict[str, list[str]]:
    """The repository is opened anew, since DVC reads .dvcignore only once."""
    say("Checking which stages have to run again.")
    try:
        with locked_repo(workspace, say) as repo, dvc_errors():
            graph = read_graph(repo)
            reused, order = reuse_training(repo, graph, shipped), nx.lexicographical_topological_sort(graph)
            stale = [name for name in order if graph.nodes[name]["stage"].changed()]
            return {"reused": [name for name in reused if name not in stale], "stale": stale}
    except SoulreadError as error:
        advice = "Mend that and run `soulread upgrade` again, so that it can keep your trained models."
        return {"warnings": [f"The pipeline cannot run yet. {str(error).rstrip('.')}. {advice}"]}
