"""The `holdem:` section of params.yaml."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from soulread.agents.holdem.actor_critic.config import PaperConfig
from soulread.agents.holdem.ppo.config import AgentConfig, Hands, PpoConfig
from soulread.core.params import Config, Name, param, validate

Candidates = Annotated[int, Field(ge=2, le=2000)]
AgentName = Literal["agent", "paper", "random", "always-call", "always-all-in", "equity-bot", "always-fold"]
Share = Annotated[float, Field(ge=0, le=10)]


def share_of(hands: int, share: float) -> int:
    """An even number of hands, and at least two."""
    return 2 * max(1, round(hands * share / 2))


class MatchesConfig(Config):
    hands: Hands = Field(description="Hands of each trained agent against each bot.")
    cross_play_hands: Hands = Field(description="Hands of each pair in the table of all against all.")


class PredictionConfig(Config):
    train_hands: int = Field(ge=100, le=10**8, multiple_of=100, description="Hands that it learns from.")
    test_hands: int = Field(
        ge=200, le=10**8, multiple_of=100, description="Fresh hands that it is scored on."
    )
    candidates: Candidates = Field(description="Holdings sampled for the best possible prediction.")


class ExploitConfig(Config):
    lbr_hands: Hands = Field(description="Hands that each local best response plays.")
    candidates: Candidates = Field(description="Holdings that local best response weighs.")
    learner: PpoConfig = Field(description="The best-response learner, trained against the frozen agent.")
    test_hands: Hands = Field(description="Hands that the learner then plays for its score.")
    off_tree_share: Share = Field(
        default=0.3, description="Hands of `off-tree`, as a multiple of `lbr_hands`. 0 leaves it out."
    )
    sitting_share: Share = Field(
        default=0.4,
        description="Training of `whole-sitting`, as a multiple of the learner's. 0 leaves it out.",
    )

    def scaled(self, share: float) -> "ExploitConfig":
        """With every budget multiplied by `share`."""
        learner = self.learner.model_copy(update={"hands": share_of(self.learner.hands, share)})
        budgets = {name: share_of(getattr(self, name), share) for name in ("lbr_hands", "test_hands")}
        return self.model_copy(update=budgets | {"learner": learner})


Conditions = dict[Name, dict[str, Any]]  # Each a set of changes to the paper's settings.


def resolve(base: PaperConfig, conditions: Conditions) -> dict[str, PaperConfig]:
    return {
        name: validate(PaperConfig, base.changed(changes), f"condition {name}")
        for name, changes in conditions.items()
    }


def study_conditions() -> dict[str, PaperConfig]:
    return resolve(param("holdem.paper", PaperConfig), param("holdem.study.conditions", Conditions))


class StudyConfig(Config):
    seeds: list[Annotated[int, Field(ge=0, le=10**40)]] = Field(
        max_length=1000, description="One stage for each. With none, there is no study."
    )
    conditions: Conditions = Field(description="Each a set of changes to `holdem.paper`.")


class HoldemConfig(Config):
    paper: PaperConfig = Field(description='The agent of "Bluffing with Precision".')
    agent: AgentConfig = Field(description="The PPO agent.")
    matches: MatchesConfig = Field(description="The matches that score both agents.")
    prediction: PredictionConfig = Field(description="A test of the opponent model against known bots.")
    exploit: ExploitConfig = Field(description="The attackers that bound exploitability from below.")
    exploited: list[AgentName] = Field(description="The agents that they attack.")
    study: StudyConfig = Field(description="The ablation study: see `presets/study.yaml`.")

    @model_validator(mode="after")
    def _conditions_are_valid(self) -> Self:
        if self.study.seeds and not resolve(self.paper, self.study.conditions):
            raise ValueError("study.seeds is set, but study.conditions is empty")
        return self
