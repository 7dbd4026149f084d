"""The `holdem:` section of params.yaml."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, NonNegativeInt, model_validator

from soulread.agents.holdem.actor_critic.config import PaperConfig
from soulread.agents.holdem.ppo.config import AgentConfig, Hands, PpoConfig
from soulread.core.params import Config, Name, param, validate

Candidates = Annotated[int, Field(ge=2, le=2000)]
Entrant = Literal["agent", "paper", "random", "always-call", "always-all-in", "equity-bot", "always-fold"]


class MatchesConfig(Config):
    hands: Hands
    cross_play_hands: Hands


class PredictionConfig(Config):
    train_hands: Annotated[int, Field(ge=100, multiple_of=100)]
    test_hands: Annotated[int, Field(ge=200, multiple_of=100)]
    candidates: Candidates


class ExploitConfig(Config):
    lbr_hands: Hands
    candidates: Candidates
    learner: PpoConfig
    test_hands: Hands


Conditions = dict[Name, dict[str, Any]]  # Each a set of changes to the paper's settings.


def resolve(base: PaperConfig, conditions: Conditions) -> dict[str, PaperConfig]:
    return {
        name: validate(PaperConfig, base.changed(changes), f"condition {name}")
        for name, changes in conditions.items()
    }


def study_conditions() -> dict[str, PaperConfig]:
    return resolve(param("holdem.paper", PaperConfig), param("holdem.study.conditions", Conditions))


class StudyConfig(Config):
    seeds: list[NonNegativeInt]
    conditions: Conditions


class HoldemConfig(Config):
    paper: PaperConfig
    agent: AgentConfig
    matches: MatchesConfig
    prediction: PredictionConfig
    exploit: ExploitConfig
    exploited: list[Entrant]
    study: StudyConfig

    @model_validator(mode="after")
    def _conditions_are_valid(self) -> Self:
        if self.study.seeds and not resolve(self.paper, self.study.conditions):
            raise ValueError("study.seeds is set, but study.conditions is empty")
        return self
