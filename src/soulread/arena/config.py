"""Settings of the evaluation matrices and of the benchmark."""

from typing import Any, Literal, Self

from pydantic import Field, model_validator

from soulread.core.params import Config, Name, at_most, param
from soulread.games.config import GameSection
from soulread.opponents.config import MAX_OPPONENTS, OpponentConfig, over_table

# The agents that every matrix holds beside the language models.
FIXED_AGENTS = ("random", "gto", "best-blind")
YARDSTICKS = (*FIXED_AGENTS, "bayes", "best-response")


class EvaluationConfig(GameSection):
    SECTION = "evaluation"
    play: Literal["likeliest", "sampled"] = Field(
        description="Whether a language model takes its likeliest action or samples from its probabilities."
    )
    matches: int = Field(ge=2, le=10_000, description="Simulated matches for each opponent and seat.")
    held_out: dict[Name, OpponentConfig] = Field(
        default_factory=dict,
        max_length=MAX_OPPONENTS,
        description="Opponents that nothing is trained on. Their rules start from the population's `gto`.",
    )

    @classmethod
    def defaults(cls, game: str) -> dict[str, Any]:
        return {"play": "likeliest", "matches": 10, "held_out": {}}

    @classmethod
    def _over_defaults(cls, defaults: dict[str, Any], written: dict[str, Any]) -> dict[str, Any]:
        return defaults | written | {"held_out": over_table(defaults["held_out"], written.get("held_out"))}


class BenchmarkConfig(Config):
    hands: int = Field(600, ge=10, le=100_000, description="The length of one match.")
    matches: int = Field(2, ge=2, le=10_000, description="Matches for each opponent and seat.")
    opponents: int = Field(24, ge=2, le=MAX_OPPONENTS, description="Members of each generated family.")

    @model_validator(mode="after")
    def _fits_in_memory(self) -> Self:
        at_most(10**8, self.hands * self.matches * self.opponents, "hands x matches x opponents")
        return self


def benchmark_config() -> BenchmarkConfig:
    return param("benchmark", BenchmarkConfig, {})
