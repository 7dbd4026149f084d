"""Settings of the evaluation matrices."""

from typing import Literal

from pydantic import Field

from soulread.core.params import Config, Name
from soulread.opponents.config import OpponentConfig

# The agents that every matrix holds beside the language models.
FIXED_AGENTS = ("random", "gto", "best-blind")
YARDSTICKS = (*FIXED_AGENTS, "bayes", "best-response")


class EvaluationConfig(Config):
    # Whether a language model takes its likeliest action or samples from its probabilities.
    play: Literal["likeliest", "sampled"]
    # Simulated matches against each opponent in each seat.
    matches: int = Field(ge=2, le=10_000)
    # Opponents of the known styles that no profiler or language model is trained on.
    held_out: dict[Name, OpponentConfig] = Field(default_factory=dict)
