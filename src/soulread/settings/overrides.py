"""Changes to params.yaml that are given as `KEY=VALUE`."""

import io
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML, YAMLError
from ruamel.yaml.tokens import AliasToken

from soulread.core.errors import SoulreadError, unknown
from soulread.core.files import read_text, write_text
from soulread.core.params import PARAMS_FILE, read_yaml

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
            return yaml.load(text)
    except (YAMLError, RecursionError, TypeError, ValueError):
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


def assign(params: Any, dotted_key: str, value: Any) -> None:
    """A key must exist, so that a misspelling is not taken for a new entry. `+KEY` adds one."""
    if dotted_key == "preset":
        raise SoulreadError("The param `preset` is only a label. Choose a preset with `--preset`.")
    parts = dotted_key.removeprefix("+").split(".")
    for depth, part in enumerate(parts, 1):
        above, last = ".".join(parts[: depth - 1]), depth == len(parts)
        if not isinstance(params, dict):
            raise SoulreadError(f"Cannot set {dotted_key}: {above} has no entries. Set {above} as a whole.")
        if part not in params and not (last and dotted_key.startswith("+")):
            known = unknown(f"param in {above}:" if above else "param", part, map(str, params))
            raise SoulreadError(f"{known} To add it, write +{dotted_key}." if last and above else str(known))
        if last:
            params[part] = value
        params = params[part]


def write_overrides(workspace: Path, overrides: Mapping[str, Any]) -> None:
    """Comments and layout stay as they are."""
    path = workspace / PARAMS_FILE
    before = read_yaml(path)
    yaml = YAML()
    yaml.width = 200
    yaml.indent(sequence=4, offset=2)
    yaml.representer.add_representer(
        type(None), lambda r, _: r.represent_scalar("tag:yaml.org,2002:null", "null")
    )
    params, text = yaml.load(read_text(path)), io.StringIO()
    for key, value in overrides.items():
        assign(params, key, value)
    try:
        yaml.dump(params, text)
    except YAMLError as error:
        raise SoulreadError(f"A param must be text, a number, a list or a mapping: {error}") from None
    if params != before:
        write_text(path, text.getvalue())
