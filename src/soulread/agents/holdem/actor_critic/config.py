"""Settings of the paper's agent."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt, model_validator

from soulread.agents.holdem.ppo.config import Layers
from soulread.core.params import Config, Probability
from soulread.llm.chat import ChatConfig

TIERS = ("weak", "medium", "strong")
SCALES = {"-5 to 5": (-5.0, 5.0), "0 to 1": (0.0, 1.0), "0 to 5": (0.0, 5.0)}
LoggedHands = Annotated[int, Field(ge=1, le=1_000_000)]


class LearnerConfig(Config):
    hidden: Layers
    learning_rate: PositiveFloat
    discount: Probability
    entropy: NonNegativeFloat


class CurriculumConfig(Config):
    opponent: Literal["curriculum", "weak", "medium", "strong"]
    promote_at: tuple[Probability, Probability]
    window: PositiveInt
    longest_stay: PositiveInt | None
    pretrain_hands: LoggedHands


class BluffConfig(Config):
    reward: NonNegativeFloat
    win_bonus: NonNegativeFloat
    threshold: Probability
    samples: PositiveInt


class OpponentModelConfig(Config):
    enabled: bool
    width: Annotated[int, Field(ge=1, le=1024)]
    heads: PositiveInt
    layers: Annotated[int, Field(ge=1, le=24)]
    learning_rate: PositiveFloat

    @model_validator(mode="after")
    def _heads_divide_width(self) -> Self:
        if self.width % self.heads:
            raise ValueError("width must be a multiple of heads")
        return self


class CoachConfig(Config):
    kind: Literal["none", "model", "rules"]
    shuffled: bool
    every: PositiveInt
    window: PositiveInt
    max_tokens: PositiveInt
    embedder: str
    chat: ChatConfig


class AdherenceConfig(Config):
    scorer: Literal["none", "model", "computed"]
    scale: Literal["-5 to 5", "0 to 1", "0 to 5"]
    when: Literal["always", "loss"]
    weight: NonNegativeFloat
    every: PositiveInt


class TrialConfig(Config):
    hands: LoggedHands
    bluff_reward: NonNegativeFloat
    match_hands: Annotated[int, Field(ge=4, le=100_000_000, multiple_of=2)]


class PaperConfig(Config):
    environment: Literal["soulread", "pettingzoo"]
    hands: LoggedHands
    hands_per_update: Annotated[int, Field(ge=1, le=10_000)]
    checkpoint_every: PositiveInt
    learner: LearnerConfig
    curriculum: CurriculumConfig
    bluff: BluffConfig
    opponent_model: OpponentModelConfig
    coach: CoachConfig
    adherence: AdherenceConfig
    test: TrialConfig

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
        return _merged(self.model_dump(), changes)

    def asks_advice_after(self, hands: int) -> bool:
        return self.coach.kind != "none" and hands % self.coach.every == 0 and hands < self.hands

    def scores_adherence_after(self, hands: int) -> bool:
        return (
            self.adherence.scorer != "none" and hands % self.adherence.every == 0 and hands > self.coach.every
        )


def _merged(base: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    return base | {
        key: _merged(base[key], value)
        if isinstance(value, dict) and isinstance(base.get(key), dict)
        else value
        for key, value in changes.items()
    }
