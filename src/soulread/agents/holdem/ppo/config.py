"""Settings of the PPO learner and its league."""

from typing import Annotated

from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt

from soulread.core.params import Config, Probability

GROUPS = ("random", "call", "all-in", "blind", "past", "tilted", "timid", "mirror", "exploiter")
Layers = Annotated[list[Annotated[int, Field(ge=1, le=4096)]], Field(min_length=1, max_length=8)]
Hands = Annotated[int, Field(ge=2, le=100_000_000, multiple_of=2)]


class PpoConfig(Config):
    hands: Hands
    tables: Annotated[int, Field(ge=16, le=65_536)]
    hidden: Layers
    critic_hidden: Layers
    epochs: PositiveInt
    minibatch: PositiveInt
    learning_rate: PositiveFloat
    entropy: tuple[NonNegativeFloat, NonNegativeFloat]  # At the start and at the end.
    clip: PositiveFloat
    trace: Probability

    @property
    def rounds(self) -> int:
        """A round is one hand at every table, and one update."""
        return -(-self.hands // self.tables)


class Shares(Config):
    """Relative numbers of tables."""

    bots: PositiveFloat
    past: NonNegativeFloat
    tilted: NonNegativeFloat
    timid: NonNegativeFloat
    mirror: NonNegativeFloat
    exploiter: NonNegativeFloat


class LeagueConfig(Config):
    shares: Shares
    tilt: NonNegativeFloat
    trials: list[PositiveInt]  # The rounds after which the agent may be promoted.
    trial_hands: Hands


class AgentConfig(Config):
    ppo: PpoConfig
    league: LeagueConfig
