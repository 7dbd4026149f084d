"""The reference part of docs/params.md, made from the fields' descriptions. `make docs` writes it."""

import json
import sys
from collections.abc import Iterator
from types import NoneType
from typing import Annotated, Any, Literal, NamedTuple, get_args, get_origin

from pydantic.fields import FieldInfo

from soulread.core.files import read_text, write_text
from soulread.core.param_keys import RENAMED
from soulread.core.params import Config, Name
from soulread.games.config import GameEntry
from soulread.settings.schema import Settings
from soulread.settings.sections import GAME_SECTIONS

MARK = "<!-- `make docs` writes the rest of this page from the descriptions in the code. -->"


class Entry(NamedTuple):
    key: str
    field: FieldInfo
    kind: Any
    same_as: str = ""  # An earlier key that has the same keys below it.


def fields() -> Iterator[Entry]:
    """Every key of params.yaml, each before those below it."""
    seen: dict[type, str] = {}

    def below(config: type[Config], above: str) -> Iterator[Entry]:
        for name, field in config.model_fields.items():
            key = f"{above}{name}"
            kind = dict[Name, GameEntry] if key == "games" else field.rebuild_annotation()
            inner, path = _config_in(kind, key)
            if inner is None or inner in seen:
                yield Entry(key, field, kind, seen[inner] if inner else "")
            else:
                seen[inner] = path
                yield Entry(key, field, kind)
                yield from below(inner, f"{path}.")

    return below(Settings, "")


def _config_in(kind: Any, key: str) -> tuple[type[Config] | None, str]:
    """The Config that a type holds, if any, and the key at which it stands."""
    origin, arguments = get_origin(kind), get_args(kind)
    if origin is dict:
        name = "GAME" if key in ("games", *GAME_SECTIONS) else "STYLE" if key == "styles.GAME" else "NAME"
        return _config_in(arguments[1], f"{key}.{name}")
    if arguments and origin is not Literal:
        return _config_in(arguments[0], f"{key}[]" if origin is list else key)
    return (kind if isinstance(kind, type) and issubclass(kind, Config) else None), key


def values(kind: Any, limits: tuple[Any, ...] = ()) -> str:
    """What a type takes, in words. It is empty for a section."""
    origin, arguments = get_origin(kind), get_args(kind)
    if origin is Annotated:
        more = (limit for extra in arguments[1:] for limit in getattr(extra, "metadata", [extra]))
        return values(arguments[0], (*more, *limits))
    if origin is Literal:
        return ", ".join(f"`{choice}`" for choice in arguments)
    if origin is dict:
        return (inner := values(arguments[1])) and f"each {inner}"
    if origin in (list, tuple):
        return (inner := values(arguments[0])) and f"{'a list' if origin is list else 'a pair'}, each {inner}"
    if NoneType in arguments:
        return (inner := values(arguments[0], limits)) and f"{inner}, or `null`"
    if kind in (int, float):
        ends = {
            end: getattr(limit, end)
            for limit in limits
            for end in ("ge", "gt", "le", "lt")
            if hasattr(limit, end)
        }
        low = f"above {ends['gt']}, up" if "gt" in ends else _number(ends.get("ge"))
        return f"{low} to below {ends['lt']}" if "lt" in ends else f"{low} to {_number(ends.get('le'))}"
    return {bool: "`true`, `false`", str: "text"}.get(kind, "")


def _number(value: float | None) -> str:
    if value is None:
        return "no limit"
    return f"{value:,}" if abs(value) <= 10**9 else f"{value:.0e}"


def _row(entry: Entry, section: str) -> str:
    meaning = entry.field.description or ""
    if entry.same_as:
        meaning += f" Its keys are those of `{entry.same_as}`."
    default = entry.field.default
    if not entry.field.is_required() and isinstance(default, str | int | float) and default != "":
        meaning += f" The default is `{default if isinstance(default, str) else json.dumps(default)}`."
    takes = values(entry.kind).replace(", each text", " of texts").replace("each text", "a text for each")
    return f"| `{entry.key.removeprefix(section + '.')}` | {takes} | {meaning} |"


def reference() -> str:
    """A table of the sections, and then one for the keys of each."""
    tables: dict[str, list[str]] = {"": []}
    for entry in fields():
        top, *rest = entry.key.split(".")
        is_part = (
            top == "holdem"
            and rest[:1] in (["paper"], ["agent"], ["blueprint"], ["adaptive"])
            and len(rest) > 1
        )
        depth = 1 + is_part + sum(part.isupper() for part in rest[: 1 + (top == "styles")])
        section = ".".join([top, *rest][:depth]) if rest else ""
        tables.setdefault(section, []).append(_row(entry, section))
    parts = [
        f"### {f'`{section}`' if section else 'Sections'}\n\n| Key | Takes | Meaning |\n|---|---|---|\n"
        + "\n".join(rows)
        for section, rows in tables.items()
    ]
    old = [f"| `{old}` | `{new}` |" for names in RENAMED.values() for old, new in names.items()]
    parts.append("### Old names\n\nThese still work in params.yaml, in presets and with `-S`.\n")
    return "\n\n".join(parts) + "\n| Old | Now |\n|---|---|\n" + "\n".join(old) + "\n"


def with_reference(page: str) -> str:
    return f"{page.partition(MARK)[0]}{MARK}\n\n{reference()}"


if __name__ == "__main__":
    write_text(sys.argv[1], with_reference(read_text(sys.argv[1])))
