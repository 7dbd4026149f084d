"""Settings of the evaluation matrices and of the benchmark."""

from typing import Self

from pydantic import Field, model_validator

from soulread.agents.config import EvaluationConfig as EvaluationConfig
from soulread.core.params import Config, at_most, param
from soulread.opponents.config import MAX_OPPONENTS

# The agents that every matrix holds beside the language models.
FIXED_AGENTS = ("random", "gto", "best-blind")
YARDSTICKS = (*FIXED_AGENTS, "bayes", "best-response")


class BenchmarkConfig(Config):
    hands: int = Field(default=600, ge=10, le=100_000, description="The length of one match.")
    matches: int = Field(default=2, ge=2, le=10_000, description="Matches for each opponent and seat.")
    opponents: int = Field(
        default=24, ge=2, le=MAX_OPPONENTS, description="Members of each generated family."
    )

    @model_validator(mode="after")
    def _fits_in_memory(self) -> Self:
        at_most(10**8, self.hands * self.matches * self.opponents, "hands x matches x opponents")
        return self


def benchmark_config() -> BenchmarkConfig:
    return param("benchmark", BenchmarkConfig, {})
