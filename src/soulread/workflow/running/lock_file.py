"""Writing dvc.lock byte for byte as `dvc repro` would, in whatever order the stages end."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from dvc.repo import Repo
from dvc.repo.reproduce import get_active_graph, plan_repro
from dvc.stage import PipelineStage
from dvc.stage.serialize import to_single_stage_lockfile
from dvc.utils.serialize import dumps_yaml, parse_yaml_for_update

from soulread.core.files import read_text, write_text


def repro_order(repo: Repo, path: Path) -> list[str]:
    """The stages of one lock file, in the order in which `dvc repro` runs them."""
    stages = plan_repro(get_active_graph(repo.index.graph))
    return [s.name for s in stages if isinstance(s, PipelineStage) and lock_path(s) == path]


def lock_path(stage: PipelineStage) -> Path:
    return Path(stage.path).with_suffix(".lock")


class LockFile:
    """Stages that the file held keep their places, and new ones follow in the given `order`.

    DVC's own writer parses the whole file for each stage, which takes seconds. It also writes in place, so a
    kill or a full disk would lose every stage's record.
    """

    def __init__(self, path: Path, order: Sequence[str]) -> None:
        self.path, self._order = path, order
        self._text: str | None = None
        self._content: dict[str, Any] = {}
        self._added: set[str] = set()

    def record(self, stage: PipelineStage) -> None:
        text = read_text(self.path) if self.path.exists() else ""
        if text != self._text:
            self._content = parse_yaml_for_update(text, self.path) or {"schema": "2.0"}
        self._text = None  # If the write fails, the next one starts from the file.
        entries = self._content.setdefault("stages", {})
        if stage.name not in entries:
            self._added.add(stage.name)
        # Through text, or a value that two stages share would be written as a YAML alias.
        entries[stage.name] = parse_yaml_for_update(dumps_yaml(to_single_stage_lockfile(stage)), self.path)
        for name in self._order:
            if name in self._added and name in entries:
                entries[name] = entries.pop(name)
        written = dumps_yaml(self._content)
        write_text(self.path, written)
        self._text = written
