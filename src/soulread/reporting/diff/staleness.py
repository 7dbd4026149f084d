"""Whether a revision's results were made under its own params."""

from typing import Any

from soulread.core.param_keys import DATA_FOLDER, current_key, resolved
from soulread.core.params import PARAMS_FILE
from soulread.core.provenance import content_hash
from soulread.reporting.diff.revisions import Revision

# It reads all the params, and writes one game's into files that the game's other stages depend on.
SETTINGS_STAGE = "settings"
# These sections do not reach those files.
NOT_IN_SETTINGS = ("preset", "seed", "holdem", "schedules", "llm", "models", "recipes", "verl")


def _lookup(params: Any, dotted_key: str) -> Any:
    for part in dotted_key.split("."):
        params = params.get(part) if isinstance(params, dict) else None
    return params


def makes_results(revision: Revision, name: str) -> bool:
    """The lock also keeps stages that are gone. Others that read every param only check or show."""
    group, _, item = name.partition("@")
    stage = revision.definitions.get(group)
    if stage is None or (group != SETTINGS_STAGE and {PARAMS_FILE: None} in stage.get("params", ())):
        return False
    axes = list(stage["matrix"].values()) if "matrix" in stage else [stage.get("foreach")]
    items = _lookup(revision.params, axes[0].strip("${}")) if isinstance(axes[0], str) else axes[0]
    return not item or len(axes) > 1 or (isinstance(items, list | dict) and item in map(str, items))


def _of_game(params: dict[str, Any], game: str) -> dict[str, Any]:
    others = set(params.get("games") or ()) - {game}

    def own(section: Any) -> Any:
        if not isinstance(section, dict):
            return section
        return {k: v for k, v in section.items() if k not in others and _lookup(v, "game") in (None, game)}

    sections = {name: own(section) for name, section in params.items() if name not in NOT_IN_SETTINGS}
    return {name: section for name, section in sections.items() if section not in (None, {})}


def _settings_changed(revision: Revision, game: str, stage: dict[str, Any]) -> bool:
    folder = revision.folder / DATA_FOLDER
    for dep in stage.get("deps", ()):
        if dep["path"] == DATA_FOLDER and folder.is_dir() and dep.get("md5") != content_hash(folder):
            return True
    recorded = resolved("", stage.get("params", {}).get(PARAMS_FILE) or {}, revision.folder)
    return _of_game(recorded, game) != _of_game(revision.params, game)


def _read_other_settings(revision: Revision, stage: dict[str, Any]) -> bool:
    """The settings stage has run since this one did. That shows only where its files are at hand."""
    for dep in stage.get("deps", ()):
        folder = dep["path"].rpartition("/")[0]
        if folder.startswith("data/") and folder.endswith(f"/{SETTINGS_STAGE}"):
            file = (revision.files(folder) or {}).get(dep["path"])
            if file and content_hash(file) != dep.get("md5"):
                return True
    return False


def _is_stale(revision: Revision, name: str, stage: dict[str, Any]) -> bool:
    group, _, game = name.partition("@")
    if group == SETTINGS_STAGE:
        return _settings_changed(revision, game, stage)
    recorded = stage.get("params", {}).get(PARAMS_FILE) or {}
    return _read_other_settings(revision, stage) or any(
        _lookup(revision.params, current_key(key)) != resolved(key, value, revision.folder)
        for key, value in recorded.items()
    )


def stale_stages(revision: Revision) -> list[str]:
    """The stages that last ran under other params than the revision's own."""
    stages = {name: stage for name, stage in revision.stages.items() if makes_results(revision, name)}
    return [name for name, stage in stages.items() if _is_stale(revision, name, stage)]
