"""Settings of the profiler and of the windows that it learns from."""

from typing import Self

from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt, model_validator

from soulread.core.params import Config, Probability
from soulread.opponents.reads import Confidence


class WindowsConfig(Config):
    # The k of "last k hands". Agents play with the first; the others are an ablation.
    lengths: list[PositiveInt] = Field(min_length=1)
    # For each seat and length.
    matches: int = Field(ge=50, le=1_000_000)
    windows_per_match: int = Field(ge=2)


class ProfilerConfig(Config):
    hidden_layers: list[PositiveInt] = Field(min_length=1)
    l2: NonNegativeFloat
    batch: PositiveInt
    learning_rate: PositiveFloat
    max_epochs: PositiveInt
    patience: PositiveInt
    # The least probability of the likeliest style that counts as each confidence.
    confidence: dict[Confidence, Probability]

    @model_validator(mode="after")
    def _every_read_has_a_confidence(self) -> Self:
        if "sure" not in self.confidence or 0 not in self.confidence.values():
            raise ValueError("confidence needs the level `sure`, and a level that starts at 0")
        return self
