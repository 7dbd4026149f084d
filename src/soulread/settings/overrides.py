"""Changes to params.yaml that are given as `KEY=VALUE`."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML, YAMLError
from ruamel.yaml.tokens import AliasToken

from soulread.core.errors import SoulreadError, unknown
from soulread.core.files import write_text
from soulread.core.params import PARAMS_FILE, params_path
from soulread.core.yaml_files import parse_yaml
from soulread.games.config import BUILT_IN
from soulread.settings.editing import as_text, load_editable, set_param
from soulread.settings.sections import GAME_SECTIONS, OPTIONAL_SECTIONS

Overrides = Mapping[str, Any] | Iterable[str]
LONGEST_OVERRIDE, MOST_BRACKETS = 100_000, 500


def _split(text: str) -> tuple[str, str]:
    key, equals, value = (part.strip() for part in text.partition("="))
    if not (key and equals and value):
        raise SoulreadError(f"Write a param as KEY=VALUE, such as seed=1, not {text!r:.80}.")
    if len(text) > LONGEST_OVERRIDE or text.count("[") + text.count("{") > MOST_BRACKETS:
        limits = f"{LONGEST_OVERRIDE:,} characters or {MOST_BRACKETS} lists and mappings"
        raise SoulreadError(f"The value of {key:.80} has more than {limits}. Put it in a preset.")
    return key, value


def _value(key: str, text: str) -> Any:
    yaml = YAML(typ="safe", pure=True)
    try:
        if not any(isinstance(token, AliasToken) for token in yaml.scan(text)):
            return parse_yaml(text, f"The value of {key:.80}")
    except YAMLError:
        raise SoulreadError(f"The value of {key} is not valid YAML: {text!r:.80}.") from None
    # It can stand for more than fits in memory.
    raise SoulreadError(f"The value of {key} has a YAML alias. Write it out, or quote the `*`.")


def parse_overrides(given: Overrides, several: bool = False) -> dict[str, Any]:
    """A value is YAML, as in params.yaml. With `several`, it is a list, whose brackets may be left out."""
    if isinstance(given, Mapping):
        return dict(given)
    parsed: dict[str, Any] = {}
    for key, text in map(_split, filter(str.strip, [given] if isinstance(given, str) else given)):
        if key in parsed:
            raise SoulreadError(f"{key} is given twice.")
        parsed[key] = _value(key, f"[{text}]" if several else text)
        if several and len(parsed[key]) == 1 and isinstance(parsed[key][0], list):
            parsed[key] = parsed[key][0]
    return parsed


def assign(params: Any, dotted_key: str, value: Any, folder: Path | None = None) -> None:
    """A key must exist, so that a misspelling is not taken for a new entry. `+KEY` adds one.

    `folder` holds the data files that `params` include, and is by default the current workspace.
    """
    if dotted_key == "preset":
        raise SoulreadError("The param `preset` is only a label. Choose a preset with `--preset`.")
    key = dotted_key.removeprefix("+")
    top, game, *_ = [*key.split("."), ""]
    games = params.get("games")
    is_own_game = game not in BUILT_IN and isinstance(games, list | dict) and game in games

    def on_missing(section: str, name: str, known: list[str]) -> None:
        is_last = section.count(".") + bool(section) == key.count(".")
        # What is not written out may be a default, and check_params knows those.
        has_default = top == "benchmark" or (is_own_game and top in (*GAME_SECTIONS, "games"))
        if has_default or (not section and name in OPTIONAL_SECTIONS) or (is_last and key != dotted_key):
            return
        error = unknown(f"param in {section}:" if section else "param", name, known)
        raise SoulreadError(f"{error} To add it, write +{key}." if is_last and section else str(error))

    set_param(params, key, value, folder or params_path().parent, on_missing)


def write_overrides(workspace: Path, overrides: Mapping[str, Any]) -> None:
    """Comments and layout stay as they are. A section left blank becomes `{}`, since DVC refuses null."""
    path = workspace / PARAMS_FILE
    params = load_editable(path)
    before = as_text(params)
    for key, value in overrides.items():
        assign(params, key, value, workspace)
    for section in OPTIONAL_SECTIONS:
        if section in params and params[section] is None:
            params[section] = {}
    if (text := as_text(params)) != before:
        parse_yaml(text, f"{PARAMS_FILE} with these changes")
        write_text(path, text)
