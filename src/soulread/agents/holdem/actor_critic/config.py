"""Settings of the paper's agent."""

from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from soulread.agents.holdem.ppo.config import Layers
from soulread.core.param_keys import merged, resolved
from soulread.core.params import Config, Count, NonNegative, Positive, Probability, Size
from soulread.llm.chat import ChatConfig

TIERS = ("weak", "medium", "strong")
SCALES = {"-5 to 5": (-5.0, 5.0), "0 to 1": (0.0, 1.0), "0 to 5": (0.0, 5.0)}
LoggedHands = Annotated[int, Field(ge=1, le=1_000_000)]


class LearnerConfig(Config):
    hidden: Layers = Field(description="The width of each hidden layer.")
    learning_rate: Positive = Field(description="Adam's learning rate.")
    discount: Probability = Field(description="The discount from one of the player's turns to the next.")
    entropy_coefficient: NonNegative = Field(
        description="The weight of the entropy bonus, in big blinds like the rewards."
    )


class CurriculumConfig(Config):
    opponent: Literal["curriculum", "weak", "medium", "strong"] = Field(
        description="The three tiers in turn, or one throughout."
    )
    promote_at: tuple[Probability, Probability] = Field(
        description="The shares of hands won that end the weak tier and the medium one."
    )
    window: Size = Field(description="The last hands over which that share is taken.")
    longest_stay: Count | None = Field(
        description="Hands after which a tier ends anyway. The paper has null."
    )
    pretrain_hands: LoggedHands = Field(description="The medium opponent's training against the weak one.")


class BluffConfig(Config):
    reward: NonNegative = Field(description="The reward for each bluff, in big blinds: the paper's w_b.")
    win_bonus: NonNegative = Field(description="The share by which a win after a bluff counts for more.")
    threshold: Probability = Field(description="A bet or raise at a lower hand strength is a bluff.")
    samples: Size = Field(description="Deals sampled to estimate a hand's strength.")


class OpponentModelConfig(Config):
    enabled: bool = Field(description="Whether the agent is told the opponent's predicted action.")
    width: int = Field(ge=1, le=1024, description="The transformer's width.")
    heads: int = Field(ge=1, le=1024, description="Attention heads. They must divide `width`.")
    layers: int = Field(ge=1, le=24, description="Transformer layers.")
    learning_rate: Positive = Field(description="Adam's learning rate.")

    @model_validator(mode="after")
    def _heads_divide_width(self) -> Self:
        if self.width % self.heads:
            raise ValueError("width must be a multiple of heads")
        return self


class CoachConfig(Config):
    kind: Literal["none", "model", "rules"] = Field(
        description="Who advises: nobody, a language model, or fixed ranges for the statistics."
    )
    shuffled: bool = Field(description="A control: the advice of an unshuffled run, in random order.")
    every: Count = Field(description="Hands between two pieces of advice.")
    window: Size = Field(description="The last hands that the coach's statistics cover.")
    max_tokens: Size = Field(description="The longest advice.")
    embedder: str = Field(description="The sentence-transformers model that turns advice into inputs.")
    chat: ChatConfig = Field(description="The language model that advises and scores.")


class AdherenceConfig(Config):
    scorer: Literal["none", "model", "computed"] = Field(
        description="What scores how well advice was followed: the model, or how the statistics moved."
    )
    scale: Literal["-5 to 5", "0 to 1", "0 to 5"] = Field(description="The range of the score.")
    when: Literal["always", "loss"] = Field(description="Whether it is paid for any hand or only a lost one.")
    weight: NonNegative = Field(description="The reward is the score times this.")
    every: Count = Field(description="Hands between two scores.")


class TrialConfig(Config):
    hands: LoggedHands = Field(description="Hands against an opponent that goes on learning.")
    bluff_reward: NonNegative = Field(description="The `bluff.reward` with which that opponent was trained.")
    match_hands: int = Field(ge=4, le=100_000_000, multiple_of=2, description="Hands against each bot.")


class PaperConfig(Config):
    environment: Literal["soulread", "pettingzoo"] = Field(
        description="Our engine, or PettingZoo's no-limit hold'em with [its rules](holdem.md#rules)."
    )
    hands: LoggedHands = Field(description="Hands of training.")
    hands_per_update: int = Field(
        ge=1, le=10_000, description="Hands between updates. The other intervals are multiples of it."
    )
    checkpoint_every: Count = Field(description="Hands between two checkpoints.")
    learner: LearnerConfig = Field(description="The actor-critic.")
    curriculum: CurriculumConfig = Field(description="The opponents that it trains against.")
    bluff: BluffConfig = Field(description="Rewards for bluffing. Reported chips never include them.")
    opponent_model: OpponentModelConfig = Field(description="A transformer that predicts the opponent.")
    coach: CoachConfig = Field(description="Advice in words, which joins the observation.")
    adherence: AdherenceConfig = Field(description="A reward for following the advice.")
    test: TrialConfig = Field(description="The test after training.")

    @model_validator(mode="after")
    def _parts_fit(self) -> Self:
        counts = {
            "hands": self.hands,
            "checkpoint_every": self.checkpoint_every,
            "curriculum.pretrain_hands": self.curriculum.pretrain_hands,
            "coach.every": self.coach.every,
            "adherence.every": self.adherence.every,
            "test.hands": self.test.hands,
        }
        for name, count in counts.items():
            if count % self.hands_per_update:
                raise ValueError(f"{name} ({count}) must be a multiple of hands_per_update")
        if self.adherence.scorer != "none" and self.coach.kind == "none":
            raise ValueError("adherence needs advice: set coach.kind, or set adherence.scorer to none")
        return self

    def changed(self, changes: dict[str, Any]) -> dict[str, Any]:
        """These settings with some replaced, at any depth. Not yet validated."""
        return merged(self.model_dump(), resolved("holdem.paper", changes, Path()))

    def asks_advice_after(self, hands: int) -> bool:
        return self.coach.kind != "none" and hands % self.coach.every == 0 and hands < self.hands

    def scores_adherence_after(self, hands: int) -> bool:
        return (
            self.adherence.scorer != "none" and hands % self.adherence.every == 0 and hands > self.coach.every
        )
