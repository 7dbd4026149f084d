"""The `games` of params.yaml, the sections that hold an entry for each, and the solver's settings."""

import os
from typing import Any, ClassVar, Literal, Self

from pydantic import Field, model_validator
from pydantic_core import to_jsonable_python

from soulread.core.errors import SoulreadError
from soulread.core.files import read_json
from soulread.core.param_keys import merged
from soulread.core.params import PARAMS_FILE, Config, Count, Name, find_param, param, params_path, validate

# Their settings are part of published results, so no default may stand in for a missing one.
BUILT_IN = ("kuhn_poker", "leduc_poker")
GameName = Name
WRITTEN_FILE = "written.json"


class GameEntry(Config):
    openspiel: str = Field(
        default="", max_length=2000, description="OpenSpiel's game string. By default it is the entry's name."
    )
    rules: str = Field(
        default="", max_length=20_000, description="The rules in words, for a language model's prompt."
    )
    title: str = Field(default="", max_length=200, description="What reports call the game.")
    match_hands: int | None = Field(
        default=None, ge=1, le=100_000, description="The length of a match in the matrix."
    )

    @model_validator(mode="before")
    @classmethod
    def _may_be_empty(cls, given: Any) -> Any:
        return {} if given is None else given


def game_entry(name: str) -> GameEntry | None:
    """The game's entry under `games`, with its game string filled in. None if it is not listed."""
    entry = param("games", dict[str, GameEntry], {}).get(name)
    if entry is not None:
        _refuse_unrecorded("games", name, find_param(["games"])[name])
    return entry and entry.model_copy(update={"openspiel": entry.openspiel or name})


def written_for(section: str, game: str) -> Any:
    """What params.yaml itself holds at `section.game`. Only a game that is not built in may have nothing."""
    try:
        written = find_param([section, game])
    except KeyError:
        if game in BUILT_IN:
            raise SoulreadError(f"{PARAMS_FILE} has no entry {section}.{game}.") from None
        written = None
    _refuse_unrecorded(section, game, written)
    return written


def _refuse_unrecorded(section: str, game: str, written: Any) -> None:
    """DVC files a stage's result under the params that `settings@GAME` saw, so it must run with those."""
    stage, at, _ = os.environ.get("DVC_STAGE", "").partition("@")
    if not at or stage == "settings":
        return
    record = params_path().parent / "data" / game / "settings" / WRITTEN_FILE
    if record.is_file() and read_json(record)[section] != to_jsonable_python(written):
        raise SoulreadError(
            f"{section}.{game} has changed since the stage settings@{game} ran. Run again, with that stage."
        )


class GameSection(Config):
    """Settings that params.yaml holds for each game, under `SECTION.GAME`."""

    SECTION: ClassVar[str]

    @classmethod
    def defaults(cls, game: str) -> dict[str, Any]:
        """For a game other than Kuhn and Leduc, written as in params.yaml."""
        raise NotImplementedError

    @classmethod
    def completed(cls, game: str, written: Any) -> Any:
        if game in BUILT_IN or not isinstance(written, dict | None):
            return written
        return cls._over_defaults(cls.defaults(game), written or {})

    @classmethod
    def _over_defaults(cls, defaults: dict[str, Any], written: dict[str, Any]) -> dict[str, Any]:
        return merged(defaults, written)

    @classmethod
    def of(cls, game: str) -> Self:
        """A game's settings: those in params.yaml and, unless it is Kuhn or Leduc, defaults for the rest.

        >>> SolverConfig.of("goofspiel(num_cards=3)").algorithm
        'dcfr'
        """
        given = cls.completed(game, written_for(cls.SECTION, game))
        return validate(cls, given, PARAMS_FILE, f"{cls.SECTION}.{game}")


class SolverConfig(GameSection):
    SECTION = "solver"
    algorithm: Literal["cfr", "cfr+", "dcfr"] = Field(description="The variant of CFR.")
    target: float = Field(ge=1e-12, le=10**6, description="The exploitability to reach, in chips a hand.")
    max_iterations: Count = Field(description="The solver gives up after this many iterations.")

    @classmethod
    def defaults(cls, game: str) -> dict[str, Any]:
        return UNLISTED_SOLVER.model_dump()


UNLISTED_SOLVER = SolverConfig(algorithm="dcfr", target=1e-5, max_iterations=3_000_000)


def solver_config(game: str) -> SolverConfig:
    return SolverConfig.of(game)
