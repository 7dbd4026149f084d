"""Settings of the blueprint, of the adaptive agent, and of the true best response to a table."""

from typing import Annotated

from pydantic import Field

from soulread.core.params import Config, Count, NonNegative, Positive, Probability

Clusters = Annotated[int, Field(ge=1, le=255)]


class BucketsConfig(Config):
    clusters: tuple[Clusters, Clusters, Clusters] = Field(
        default=(40, 24, 16), description="Clusters of holdings on each texture of flop, turn and river."
    )
    textures: tuple[bool, bool, bool] = Field(
        default=(True, True, True), description="Whether textures are told apart on the flop, turn and river."
    )
    boards: int = Field(
        default=60, ge=1, le=10_000, description="Boards that a texture's clusters are fitted on."
    )


class SamplingConfig(Config):
    holdings: int = Field(default=64, ge=8, le=1081, description="Holdings dealt to each player on a board.")
    threshold: Probability = Field(
        default=0.35, description="A line that less of the opponent's range takes is followed only at times."
    )
    batch: int = Field(default=128, ge=1, le=4096, description="Boards in one player's turn to learn.")


class BlueprintConfig(Config):
    boards: Count = Field(default=900_000, description="Boards that each seat learns from.")
    buckets: BucketsConfig = Field(default=BucketsConfig(), description="The abstraction of the cards.")
    sampling: SamplingConfig = Field(default=SamplingConfig(), description="What CFR samples.")
    test_boards: int = Field(
        default=10_000, ge=2, le=10**7, description="Boards on which each logged stage of training is scored."
    )


class ChoiceConfig(Config):
    trust: float = Field(
        default=0.4, gt=0, lt=1, description="The prior chance that an opponent has no leak."
    )
    switching: float = Field(
        default=0.002, gt=0, le=1, description="The chance that it changes type after a hand."
    )
    caution: NonNegative = Field(default=0.1, description="The mbb of gain that one mbb of risk must bring.")
    allowance: Positive = Field(
        default=40.0, description="Caution grows by 1 for each loss of this many big blinds."
    )


class AdaptiveConfig(Config):
    buckets: BucketsConfig = Field(
        default=BucketsConfig(clusters=(32, 24, 16), textures=(False, False, False), boards=200),
        description="The abstraction of its responses, which is coarse so that they are quick to learn.",
    )
    base_boards: Count = Field(
        default=160_000, description="Boards for the strategy that responses start from."
    )
    boards: Count = Field(default=10_000, description="Boards that each response learns from.")
    test_boards: int = Field(
        default=300, ge=2, le=10**7, description="Boards on which each response meets each type."
    )
    choice: ChoiceConfig = Field(
        default=ChoiceConfig(), description="How it chooses a response at the table."
    )


class TrueBestResponseConfig(Config):
    flops: int = Field(default=6, ge=2, le=22_100, description="Flops on which it is exact.")
    preflop_boards: Count = Field(
        default=30_000, description="Boards from which it learns to play before the flop."
    )
