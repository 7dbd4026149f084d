"""Settings of a game's population of opponents, and of the windows of hands in which they are read."""

import posixpath
import re
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from soulread.core.errors import unknown
from soulread.core.params import Config, Name, at_most
from soulread.games.config import GameSection

# dvc.yaml cannot list files that only params name, so stages depend on this whole folder.
OWN_FOLDER = "opponents"
MAX_OPPONENTS = 2000


def require_tracked(source: str) -> None:
    """Refuse a file or `module:attr` that lies outside the folder that DVC watches."""
    is_file = posixpath.normpath(source).startswith(f"{OWN_FOLDER}/")
    if not (is_file or re.fullmatch(rf"{OWN_FOLDER}\.[\w.]+:\w+", source)):
        raise ValueError(
            f"DVC would not notice a change to {source!r:.200}. Move or link it into {OWN_FOLDER}/, and "
            f"name it as {OWN_FOLDER}/FILE or {OWN_FOLDER}.MODULE:ATTR"
        )


class OpponentConfig(Config):
    style: Name = Field(description="The style that the profiler and the prompts call it by.")
    rule: str = Field(default="", description="The [rule](#adding-an-opponent) that makes its policy.")
    args: dict[str, Any] = Field(default_factory=dict, description="The rule's arguments.")
    policy: str = Field(
        default="",
        description="In place of a rule: a policy file in `opponents/`, or `opponents.MODULE:ATTR`.",
    )

    @model_validator(mode="after")
    def _has_one_tracked_source(self) -> Self:
        if bool(self.rule) == bool(self.policy) or (self.policy and self.args):
            raise ValueError("give either `rule` and its `args`, or `policy`")
        if self.policy:
            require_tracked(self.policy)
        return self


class PopulationConfig(GameSection):
    SECTION = "population"
    average_over: Literal["styles", "opponents"] = Field(
        description="Whether each style or each opponent has equal weight, in averages and in every prior."
    )
    gto: Name = Field(description="The opponent that the agent `gto` plays as.")
    opponents: dict[Name, OpponentConfig] = Field(
        max_length=MAX_OPPONENTS, description="The opponents that agents are trained and scored on."
    )

    @classmethod
    def defaults(cls, game: str) -> dict[str, Any]:
        opponents: dict[str, Any] = {
            "random": {"style": "random", "rule": "uniform"},
            "gto": {"style": "gto", "rule": "equilibrium"},
            **leaning_opponents((0.3, 0.5, 0.7)),
        }
        return {"average_over": "opponents", "gto": "gto", "opponents": opponents}

    @classmethod
    def _over_defaults(cls, defaults: dict[str, Any], written: dict[str, Any]) -> dict[str, Any]:
        return defaults | written | {"opponents": over_table(defaults["opponents"], written.get("opponents"))}

    @model_validator(mode="after")
    def _gto_is_an_opponent(self) -> Self:
        if self.gto not in self.opponents:
            raise unknown("opponent", self.gto, self.opponents)
        return self


def leaning_opponents(strengths: tuple[float, ...], prefix: str = "") -> dict[str, Any]:
    """Opponents for any game: `early1`, `early2` and so on, then `late1`."""
    return {
        f"{prefix}{style}{number}": {"style": style, "rule": style, "args": {"t": t}}
        for style in ("early", "late")
        for number, t in enumerate(strengths, start=1)
    }


def generated_held_out() -> dict[str, Any]:
    """Leanings weaker and stronger than any in the generated population, and a rule that it lacks."""
    noisy = {"style": "random", "rule": "noisy", "args": {"t": 0.6}}
    return leaning_opponents((0.15, 0.9), "new-") | {"new-noisy": noisy}


def over_table(generated: dict[str, Any], written: Any) -> Any:
    """As beside a data file: an entry joins the generated ones or replaces one, and null leaves one out."""
    if not isinstance(written, dict | None):
        return written
    table = generated | (written or {})
    return {name: entry for name, entry in table.items() if entry is not None or name not in generated}


class WindowsConfig(GameSection):
    SECTION = "windows"
    lengths: list[Annotated[int, Field(ge=1, le=10_000)]] = Field(
        min_length=1,
        max_length=20,
        description="How many of the last hands an agent reads. Play uses the first; others are ablations.",
    )
    matches: int = Field(ge=50, le=1_000_000, description="Simulated matches for each seat and length.")
    windows_per_match: int = Field(
        ge=2, le=10_000, description="Windows cut from each match. The first is short, as at a cold start."
    )

    @classmethod
    def defaults(cls, game: str) -> dict[str, Any]:
        return {"lengths": [50], "matches": 2000, "windows_per_match": 6}

    @model_validator(mode="after")
    def _fits_in_memory(self) -> Self:
        if len(set(self.lengths)) < len(self.lengths):
            raise ValueError("`lengths` holds a length twice")
        windows = self.matches * self.windows_per_match
        at_most(2 * 10**7, windows * len(self.lengths), "matches x windows_per_match, over all lengths,")
        at_most(5 * 10**8, windows * sum(self.lengths), "matches x windows_per_match x the sum of lengths")
        return self
