"""Settings of the profiler and of the windows that it learns from."""

from itertools import pairwise
from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from soulread.core.params import Count, NonNegative, Positive, Probability, Size, at_most
from soulread.games.config import GameSection
from soulread.opponents.config import WindowsConfig as WindowsConfig
from soulread.opponents.reads import Confidence


class ProfilerConfig(GameSection):
    SECTION = "profiler"
    hidden_layers: list[Annotated[int, Field(ge=1, le=65_536)]] = Field(
        min_length=1, max_length=100, description="The width of each hidden layer of the MLP."
    )
    l2: NonNegative = Field(description="The weight of the L2 penalty.")
    batch: Size = Field(description="Windows in a minibatch.")
    learning_rate: Positive = Field(description="Adam's learning rate.")
    max_epochs: Count = Field(description="The most passes over the training windows.")
    patience: Count = Field(description="Training stops after this many epochs without a better score.")
    confidence: dict[Confidence, Probability] = Field(
        description="The top style's probability from which a read is `sure`, `likely` or `unsure`."
    )

    @classmethod
    def defaults(cls, game: str) -> dict[str, Any]:
        return {
            "hidden_layers": [128, 64],
            "l2": 1e-4,
            "batch": 64,
            "learning_rate": 1e-3,
            "max_epochs": 200,
            "patience": 10,
            "confidence": {"sure": 0.7, "unsure": 0},
        }

    @model_validator(mode="after")
    def _parts_fit(self) -> Self:
        if "sure" not in self.confidence or 0 not in self.confidence.values():
            raise ValueError("confidence needs the level `sure`, and a level that starts at 0")
        at_most(10**8, sum(a * b for a, b in pairwise(self.hidden_layers)), "the count of hidden weights")
        at_most(10**9, self.batch * sum(self.hidden_layers), "batch x the sum of hidden_layers")
        return self
