"""A user's params.yaml in this release's terms."""

from collections.abc import Sequence
from typing import Any

from soulread.compat.outdated import Record
from soulread.core.params import PARAMS_FILE
from soulread.core.yaml_files import parse_yaml
from soulread.settings.editing import as_text, round_trip_yaml
from soulread.settings.migration import migrate_params
from soulread.workflow.upgrade.sources import PIPELINE_FILE, stage_bodies

# The new presets name this release's entries of these. They train nothing until an agent names them.
OFFERED = ("mixtures", "recipes")


def value_at(params: Any, dotted_key: str) -> Any:
    for part in filter(None, dotted_key.split(".")):
        params = params.get(part) if isinstance(params, dict) else None
    return params


def _broken_key(before: str, after: str, pipeline: str, new: Record) -> str | None:
    """DVC finds a stage's params by their keys, so those that a user's stage tracks must stay as written."""
    shipped = stage_bodies(parse_yaml(new.files[PIPELINE_FILE], PIPELINE_FILE))
    versions = [parse_yaml(text, PARAMS_FILE) for text in (before, after)]
    for name, stage in stage_bodies(parse_yaml(pipeline, PIPELINE_FILE)).items():
        for key in stage.get("params") or ():
            if isinstance(key, str) and key not in shipped.get(name, {}).get("params", ()):
                was, now = (value_at(each, key.partition("${")[0]) for each in versions)
                if was not in (None, now):
                    return f"{name} tracks {key}"
    return None


def _with_new_entries(text: str, earlier: Sequence[Record], new: Record) -> tuple[str, list[str]]:
    """An entry that an earlier release had too is one that the user took out."""
    params, added = round_trip_yaml().load(text), []
    old, shipped = (parse_yaml(each.files[PARAMS_FILE], PARAMS_FILE) for each in (earlier[0], new))
    for section in (section for section in OFFERED if isinstance(params.get(section), dict)):
        for name, entry in reversed(shipped[section].items()):
            is_played = "game" not in entry or entry["game"] in (params.get("games") or ())
            if is_played and name not in old[section] and name not in params[section]:
                params[section].insert(0, name, entry)
                added.append(f"{section}.{name}")
    return as_text(params) if added else text, added


def upgraded_params(text: str, pipeline: str, earlier: Sequence[Record], new: Record) -> tuple[str, str]:
    """The new text, and a note for the user. `pipeline` is the upgraded dvc.yaml."""
    migrated, note = migrate_params(text), "Your values are the same."
    if reason := _broken_key(text, migrated, pipeline, new):
        migrated, note = text, f"It keeps its old keys, since {reason}."
    migrated, added = _with_new_entries(migrated, earlier, new)
    return migrated, f"{note} New, for the presets: {', '.join(added)}." if added else note
