"""A user's params.yaml in this release's terms."""

import io
import re
from collections.abc import Sequence
from typing import Any

from ruamel.yaml import YAML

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


def _heading(section: str, text: str) -> re.Match[str] | None:
    """The line that opens a section. Its groups are the line end and the indent of the entries."""
    return re.search(rf"^{section}: *(?:#.*?)?(\r?\n)(?=(?: *(?:#.*)?\r?\n)*( +)\S)", text, re.M)


def _with_new_entries(text: str, earlier: Sequence[Record], new: Record) -> tuple[str, list[str]]:
    """Each becomes the first line of its section. One that an earlier release had too, the user took out."""
    params, old, shipped = (
        parse_yaml(each, PARAMS_FILE)
        for each in (text, earlier[0].files[PARAMS_FILE], new.files[PARAMS_FILE])
    )
    added = []
    for section in OFFERED:
        for name, entry in shipped[section].items():
            heading = _heading(section, text)
            is_played = "game" not in entry or entry["game"] in (params.get("games") or ())
            if heading and is_played and name not in old[section] and name not in (params[section] or ()):
                line = f"{heading[2]}{name}: {_one_line(entry)}{heading[1]}"
                text = text[: heading.end()] + line + text[heading.end() :]
                added.append(f"{section}.{name}")
    parse_yaml(text, PARAMS_FILE)  # Should an odd layout defeat this, nothing is written.
    return text, added


def _with_new_holdem_sections(text: str, new: Record) -> tuple[str, list[str]]:
    """DVC needs every section that a stage tracks, even where the library has a default for it."""
    params, shipped = parse_yaml(text, PARAMS_FILE), new.files[PARAMS_FILE]
    if not isinstance(own := params.get("holdem"), dict):
        return text, []
    missing = {k: v for k, v in parse_yaml(shipped, PARAMS_FILE)["holdem"].items() if k not in own}
    if heading := _heading("holdem", text):
        lines = "".join(
            f"{heading[2]}{name}: {_one_line(entry)}{heading[1]}" for name, entry in missing.items()
        )
        text = text[: heading.end()] + lines + text[heading.end() :]
    elif missing:
        editable = round_trip_yaml().load(text)
        editable["holdem"].update(missing)
        text = as_text(editable)
    parse_yaml(text, PARAMS_FILE)
    return text, [f"holdem.{name}" for name in missing]


def _one_line(value: Any) -> str:
    yaml, text = YAML(typ="safe", pure=True), io.StringIO()
    yaml.default_flow_style, yaml.width = True, 10_000
    yaml.representer.sort_base_mapping_type_on_output = False
    yaml.dump(value, text)
    return text.getvalue().strip()


def upgraded_params(text: str, pipeline: str, earlier: Sequence[Record], new: Record) -> tuple[str, str]:
    """The new text, and a note for the user. `pipeline` is the upgraded dvc.yaml."""
    migrated, note = migrate_params(text), "Your values are the same."
    if reason := _broken_key(text, migrated, pipeline, new):
        migrated, note = text, f"It keeps its old keys, since {reason}."
    migrated, added = _with_new_entries(migrated, earlier, new)
    migrated, sections = _with_new_holdem_sections(migrated, new)
    for names, why in ((added, "for the presets"), (sections, "for the stages")):
        note += f" New, {why}: {', '.join(names)}." if names else ""
    return migrated, note
