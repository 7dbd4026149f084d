"""Settings of a game's population of opponents."""

import posixpath
import re
from typing import Any, Literal, Self

from pydantic import Field, model_validator

from soulread.core.errors import unknown
from soulread.core.params import Config, Name

# dvc.yaml cannot list files that only params name, so the opponents stage depends on this whole folder.
OWN_FOLDER = "opponents"


class OpponentConfig(Config):
    style: Name
    rule: str = ""
    args: dict[str, Any] = Field(default_factory=dict)
    # In place of a rule: a policy file, or an OpenSpiel policy as `module:attr`.
    policy: str = ""

    @model_validator(mode="after")
    def _has_one_tracked_source(self) -> Self:
        if bool(self.rule) == bool(self.policy) or (self.policy and self.args):
            raise ValueError("give either `rule` and its `args`, or `policy`")
        is_tracked = posixpath.normpath(self.policy).startswith(f"{OWN_FOLDER}/") or re.fullmatch(
            rf"{OWN_FOLDER}\.[\w.]+:\w+", self.policy
        )
        if self.policy and not is_tracked:
            raise ValueError(
                f"DVC would not notice a change to {self.policy!r}. Move or link it into {OWN_FOLDER}/, and "
                f"name it as {OWN_FOLDER}/FILE or {OWN_FOLDER}.MODULE:ATTR"
            )
        return self


class PopulationConfig(Config):
    # Whether an average weighs each style equally or each opponent.
    average_over: Literal["styles", "opponents"]
    # The opponent that the agent `gto` plays as.
    gto: Name
    opponents: dict[Name, OpponentConfig]

    @model_validator(mode="after")
    def _gto_is_an_opponent(self) -> Self:
        if self.gto not in self.opponents:
            raise unknown("opponent", self.gto, self.opponents)
        return self
