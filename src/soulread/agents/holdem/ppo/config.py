"""Settings of the PPO learner and its league."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from soulread.core.params import Config, Count, NonNegative, Positive, Probability, at_most

# As the columns of the league's log call them.
GROUPS = ("random", "call", "all-in", "blind", "past", "tilted", "timid", "mirror", "exploiter")
Layers = Annotated[list[Annotated[int, Field(ge=1, le=4096)]], Field(min_length=1, max_length=8)]
Hands = Annotated[int, Field(ge=2, le=100_000_000, multiple_of=2)]


class PpoConfig(Config):
    hands: Hands = Field(description="Hands of training.")
    tables: int = Field(ge=16, le=65_536, description="Hands played at once. An update follows each batch.")
    hidden: Layers = Field(description="The width of each hidden layer of the policy.")
    critic_hidden: Layers = Field(description="The width of each hidden layer of the critic.")
    epochs: int = Field(ge=1, le=1000, description="Passes over a batch in each update.")
    minibatch: Count = Field(description="Decisions in one gradient step.")
    learning_rate: Positive = Field(description="Adam's learning rate at the start. It falls to 0.")
    entropy_coefficient: tuple[NonNegative, NonNegative] = Field(
        description="The weight of the entropy bonus, at the start of training and at the end."
    )
    clip: Positive = Field(description="How far a probability ratio may move from 1 and still count.")
    gae_lambda: Probability = Field(description="GAE's lambda: 1 trusts the hand's result, 0 the critic.")

    @model_validator(mode="after")
    def _fits_in_memory(self) -> Self:
        units = sum(self.hidden) + sum(self.critic_hidden)
        at_most(5 * 10**8, self.tables * units, "tables x the units of all hidden layers")
        return self

    @property
    def rounds(self) -> int:
        """A round is one hand at every table, and one update."""
        return -(-self.hands // self.tables)


class Shares(Config):
    """Relative numbers of tables."""

    bots: Positive = Field(description="Bots that ignore their cards.")
    past: NonNegative = Field(description="Past policies that won promotion.")
    perturbed: NonNegative = Field(description="Past policies with random biases on their actions.")
    perturbed_passive: NonNegative = Field(description="Past policies biased against raising and bluffing.")
    mirror: NonNegative = Field(description="The agent as it is now.")
    best_response_learner: NonNegative = Field(
        description="A second learner, trained only to beat the agent."
    )


class LeagueConfig(Config):
    shares: Shares = Field(description="The relative number of tables for each kind of opponent.")
    perturbation: NonNegative = Field(
        description="The largest standard deviation of the biases on a perturbed policy's logits."
    )
    promotion_checks: list[Count] = Field(
        description="The updates after which the agent joins the league, if it beats the newest member."
    )
    promotion_hands: Hands = Field(description="Hands in the match of a promotion check.")


class AgentConfig(Config):
    ppo: PpoConfig = Field(description="The learner.")
    league: LeagueConfig = Field(description="The opponents that it trains against.")
