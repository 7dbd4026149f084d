"""Reading params.yaml. Each part of the library declares its own Config beside the code that it drives."""

import difflib
from collections.abc import Mapping, Sequence
from operator import attrgetter
from pathlib import Path
from typing import Annotated, Any, Self, TypeVar, get_origin

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    TypeAdapter,
    ValidationError,
    ValidatorFunctionWrapHandler,
    field_validator,
    model_validator,
)

from soulread.core.errors import SoulreadError
from soulread.core.param_keys import MAX_CHARACTERS, NEW_NAMES, current_name, entries, joined, resolved
from soulread.core.yaml_files import read_yaml as read_yaml

PARAMS_FILE = "params.yaml"

T = TypeVar("T")
# Every number has a ceiling, far above real use, so that a slip is refused before it fills the memory.
Probability = Annotated[float, Field(ge=0, le=1)]
NonNegative = Annotated[float, Field(ge=0, le=10**6)]
Positive = Annotated[float, Field(gt=0, le=10**6)]
Count = Annotated[int, Field(ge=1, le=10**9)]  # Of things that come one after another.
Size = Annotated[int, Field(ge=1, le=10**6)]  # Of things that are held at once.
# Names become file names and parts of stage commands.
Name = Annotated[str, Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9_-]*$", max_length=80)]


def _refuse_truth_as_number(given: Any, read: Any) -> None:
    """Python counts `true` as 1, and pydantic follows it."""
    if isinstance(given, bool) and type(read) in (int, float):
        raise ValueError(f"a number is needed, not `{str(given).lower()}`")
    if isinstance(given, dict) and isinstance(read, dict):
        given, read = list(given.values()), list(read.values())
    if isinstance(given, list | tuple) and isinstance(read, list | tuple):
        for pair in zip(given, read, strict=False):
            _refuse_truth_as_number(*pair)


def at_most(limit: int, count: int, what: str) -> None:
    """For a product of fields, each of which is within its own range."""
    if count > limit:
        raise ValueError(f"{what} comes to {count:,}, and the limit is {limit:,}")


class Config(BaseModel):
    """Settings that refuse unknown keys. A field that was renamed also answers to its old name."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    @classmethod
    def __pydantic_init_subclass__(cls, **kwargs: Any) -> None:
        for old in NEW_NAMES:
            if cls._field(old) != old:
                setattr(cls, old, property(attrgetter(cls._field(old))))

    @classmethod
    def _field(cls, name: Any) -> Any:
        is_old = name not in cls.model_fields and NEW_NAMES.get(name) in cls.model_fields
        return NEW_NAMES[name] if is_old else name

    @classmethod
    def _renamed(cls, given: Mapping[str, Any]) -> dict[str, Any]:
        """As in params.yaml, an old name wins over the new one."""
        return {cls._field(key): given[key] for key in sorted(given, key=lambda key: cls._field(key) != key)}

    @model_validator(mode="before")
    @classmethod
    def _name_unknown_key(cls, given: Any) -> Any:
        # Raised first, so that a misspelling is not also reported as a missing key.
        if not isinstance(given, dict):
            return given
        for key in given:
            if cls._field(key) not in cls.model_fields:
                nearest = difflib.get_close_matches(str(key).lower(), cls.model_fields, n=1)
                hint = f"did you mean {nearest[0]!r}?" if nearest else f"known: {', '.join(cls.model_fields)}"
                raise ValueError(f"unknown param {key!r:.80} ({hint})")
        return cls._renamed(given)

    @field_validator("*", mode="wrap")
    @classmethod
    def _numbers_are_numbers(cls, given: Any, handler: ValidatorFunctionWrapHandler) -> Any:
        read = handler(given)
        _refuse_truth_as_number(given, read)
        return read

    def model_copy(self, *, update: Mapping[str, Any] | None = None, deep: bool = False) -> Self:
        return super().model_copy(update=self._renamed(update or {}), deep=deep)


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


def read_params(folder: Path | None = None) -> dict[str, Any]:
    """All the params of the workspace in `folder`, by default the current one. Values are not checked.

    Data files are read in and keys have today's names, so two ways to write the same params compare equal.
    """
    path = params_path() if folder is None else folder / PARAMS_FILE
    return resolved("", read_yaml(path, MAX_CHARACTERS), path.parent)


def validate(kind: type[T], value: Any, where: str, key: str = "") -> T:
    """Check `value` against a Config or any other type. The error names the first bad key."""
    try:
        read = TypeAdapter(kind).validate_python(value)
        _refuse_truth_as_number(value, read)
        return read
    except ValidationError as error:
        first = error.errors()[0]
        key = ".".join(f"{part!s:.80}" for part in (key, *first["loc"]) if part != "")
        message = first["msg"].removeprefix("Value error, ")
        if not isinstance(first["input"], dict | list | bool):
            message += f" (got {first['input']!r:.80})"
    except ValueError as error:
        message = str(error)
    raise SoulreadError(": ".join(part for part in (where, key, message) if part))


def find_param(parts: Sequence[str]) -> Any:
    """The unchecked entry at a path of keys, or KeyError. Only the data files on the way are read."""
    path = params_path()
    value: Any = read_yaml(path, MAX_CHARACTERS)
    section = ""
    for part in parts:
        name = current_name(section, part)
        value = (entries(section, value, path.parent) if isinstance(value, dict) else {})[name]
        section = joined(section, name)
    return resolved(section, value, path.parent)


def param(key: str, kind: type[T], default: Any = None) -> T:
    """The entry of params.yaml at a dotted `key`, checked against the type `kind`.

    A `default`, if given, stands in for an entry that is missing or empty.

    >>> param("windows.kuhn_poker.lengths", list[int])
    [10]
    """
    try:
        value = find_param(key.split("."))
    except KeyError:
        if default is None:
            raise SoulreadError(f"{PARAMS_FILE} has no entry {key}.") from None
        value = None
    if key == "games" and isinstance(value, dict) and get_origin(kind) is list:
        value = list(value)
    return validate(kind, default if value is None else value, PARAMS_FILE, key)
