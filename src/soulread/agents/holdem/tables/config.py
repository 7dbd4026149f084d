"""Settings of the blueprint, of the adaptive agent, and of the true best response to a table."""

from typing import Annotated

from pydantic import Field

from soulread.core.params import Config, Count, NonNegative, Probability

Clusters = Annotated[int, Field(ge=1, le=255)]


class BucketsConfig(Config):
    clusters: tuple[Clusters, Clusters, Clusters] = Field(
        default=(48, 32, 20), description="Clusters of holdings on each texture of flop, turn and river."
    )
    textures: tuple[bool, bool, bool] = Field(
        default=(True, True, True), description="Whether textures are told apart on the flop, turn and river."
    )
    boards: int = Field(default=120, ge=1, le=10_000, description="Boards that a texture's clusters are fitted on.")


class SamplingConfig(Config):
    holdings: int = Field(default=128, ge=8, le=1081, description="Holdings dealt to each player on a board.")
    threshold: Probability = Field(
        default=0.25, description="A line that less of the opponent's range takes is followed only at times."
    )
    batch: int = Field(default=128, ge=1, le=4096, description="Boards in one player's turn to learn.")


class BlueprintConfig(Config):
    boards: Count = Field(default=600_000, description="Boards that each seat learns from.")
    buckets: BucketsConfig = Field(default=BucketsConfig(), description="The abstraction of the cards.")
    sampling: SamplingConfig = Field(default=SamplingConfig(), description="What CFR samples.")
    test_boards: int = Field(
        default=4000, ge=2, le=10**7, description="Boards on which each logged stage of training is scored."
    )


class TrueBestResponseConfig(Config):
    flops: int = Field(default=12, ge=2, le=22_100, description="Flops on which it is exact.")
    preflop_boards: Count = Field(default=40_000, description="Boards from which it learns to play before the flop.")
