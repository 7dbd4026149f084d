"""Reading params.yaml. Each part of the library declares its own Config beside the code that it drives."""

import difflib
from copy import deepcopy
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError, model_validator
from ruamel.yaml import YAML, YAMLError

from soulread.core.errors import SoulreadError
from soulread.core.files import StrPath, read_text

PARAMS_FILE = "params.yaml"

T = TypeVar("T")
Probability = Annotated[float, Field(ge=0, le=1)]
# Names become file names and parts of stage commands.
Name = Annotated[str, Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9_-]*$", max_length=80)]


class Config(BaseModel):
    """Settings that refuse unknown keys."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _name_unknown_key(cls, given: Any) -> Any:
        # Raised first, so that a misspelling is not also reported as a missing key.
        for key in given if isinstance(given, dict) else ():
            if key not in cls.model_fields:
                nearest = difflib.get_close_matches(str(key).lower(), cls.model_fields, n=1)
                hint = f"did you mean {nearest[0]!r}?" if nearest else f"known: {', '.join(cls.model_fields)}"
                raise ValueError(f"unknown param {key!r} ({hint})")
        return given


def template_root() -> Path:
    """Where the shipped stages, presets and defaults are: in the wheel, or else in the checkout."""
    package = Path(__file__).resolve().parents[1]
    return package / "_workspace" if (package / "_workspace").is_dir() else package.parents[1]


def find_workspace() -> Path | None:
    """The nearest folder, from the current one upwards, that holds a soulread pipeline."""
    for folder in (Path.cwd(), *Path.cwd().parents):
        if (folder / PARAMS_FILE).is_file() and (folder / "stages" / "opponents.py").is_file():
            return folder
    return None


def current_workspace() -> Path:
    workspace = find_workspace()
    if workspace is None:
        raise SoulreadError("This folder is not in a workspace. Make one with `soulread init DIR`.")
    return workspace


def params_path() -> Path:
    """The workspace's params, or outside one the built-in defaults."""
    return (find_workspace() or template_root()) / PARAMS_FILE


@lru_cache(maxsize=8)
def _parse_yaml(text: str) -> Any:
    # YAML 1.2, as DVC reads it: `1e-6` is a number.
    return YAML(typ="safe", pure=True).load(text)


def read_yaml(path: StrPath) -> dict[str, Any]:
    try:
        content = deepcopy(_parse_yaml(read_text(path)))
    except (YAMLError, RecursionError) as error:
        raise SoulreadError(f"{path} is not valid YAML: {' '.join(str(error).split())}") from None
    if not isinstance(content, dict):
        raise SoulreadError(f"{path} must hold `key: value` entries.")
    return content


def validate(kind: type[T], value: Any, where: str, key: str = "") -> T:
    """Check `value` against a Config or any other type. The error names the first bad key."""
    try:
        return TypeAdapter(kind).validate_python(value)
    except ValidationError as error:
        first = error.errors()[0]
        path = ".".join(str(part) for part in (key, *first["loc"]) if part != "")
        message = first["msg"].removeprefix("Value error, ")
        if not isinstance(first["input"], dict | list):
            message += f" (got {first['input']!r:.80})"
        raise SoulreadError(": ".join(part for part in (where, path, message) if part)) from None


def param(key: str, kind: type[T]) -> T:
    """The entry of params.yaml at a dotted `key`, such as `solver.kuhn_poker`."""
    value: Any = read_yaml(params_path())
    for part in key.split("."):
        if not isinstance(value, dict) or part not in value:
            raise SoulreadError(f"{PARAMS_FILE} has no entry {key}.")
        value = value[part]
    return validate(kind, value, PARAMS_FILE, key)
