"""The `holdem:` section of params.yaml."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from soulread.agents.holdem.actor_critic.config import PaperConfig
from soulread.agents.holdem.ppo.config import AgentConfig, Hands, PpoConfig
from soulread.agents.holdem.tables.config import AdaptiveConfig, BlueprintConfig, TrueBestResponseConfig
from soulread.core.params import Config, Name, NonNegative, Positive, param, validate
from soulread.holdem.rules import DEFAULT_RULES, Rules

Candidates = Annotated[int, Field(ge=2, le=2000)]
AgentName = Literal[
    "agent", "ppo", "paper", "random", "always-call", "always-all-in", "equity-bot", "always-fold"
]
Share = Annotated[float, Field(ge=0, le=10)]
Attacked = dict[Literal["paper", "blueprint", "adaptive"], Annotated[float, Field(gt=0, le=10)]]
Seeds = Annotated[list[Annotated[int, Field(ge=0, le=10**40)]], Field(max_length=1000)]
BOUND_COLUMNS = ["agent", "attacker", "mbb_per_hand", "ci95", "hands", "training_hands", "schedule"]


def pipeline_rules() -> Rules:
    return param("holdem.rules", Rules, DEFAULT_RULES)


def share_of(hands: int, share: float) -> int:
    """An even number of hands, and at least two."""
    return 2 * max(1, round(hands * share / 2))


class MatchesConfig(Config):
    hands: Hands = Field(description="Hands of each trained agent against each bot.")
    cross_play_hands: Hands = Field(description="Hands of each other pair in the table of all against all.")


class LeaksConfig(Config):
    players: int = Field(
        default=2, ge=1, le=10, description="Players of each family, with leaks of random size."
    )
    sittings: int = Field(default=100, ge=1, le=5000, description="Sittings of each agent with each player.")
    length: int = Field(default=200, ge=2, le=200, multiple_of=2, description="Hands in a sitting.")


class PredictionConfig(Config):
    train_hands: int = Field(ge=100, le=10**8, multiple_of=100, description="Hands that it learns from.")
    test_hands: int = Field(
        ge=200, le=10**8, multiple_of=100, description="Fresh hands that it is scored on."
    )
    candidates: Candidates = Field(description="Holdings sampled for the best possible prediction.")


class ExploitConfig(Config):
    lbr_hands: Hands = Field(description="Hands that each local best response plays.")
    lbr_interval: Positive | None = Field(
        default=None,
        description="It plays up to five times as many, to bring its 95% interval under this many mbb.",
    )
    candidates: Candidates = Field(description="Holdings that local best response weighs.")
    learner: PpoConfig = Field(description="The best-response learner, trained against the frozen agent.")
    test_hands: Hands = Field(description="Hands that the learner then plays for its score.")
    off_tree_share: Share = Field(
        default=0.4,
        description="Hands of `off-tree`, as a multiple of local best response's. 0 leaves it out.",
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
    seeds: Seeds = Field(description="One stage for each. With none, there is no study.")
    conditions: Conditions = Field(description="Each a set of changes to `holdem.paper`.")


class ResidualConfig(Config):
    seeds: Seeds = Field(default=[], description="Repeats of the study. With none, there is no study.")
    ppo: PpoConfig = Field(
        default=PpoConfig(
            hands=160_000,
            tables=1600,
            hidden=[64],
            critic_hidden=[64],
            epochs=1,
            minibatch=512,
            learning_rate=0.003,
            entropy_coefficient=(0, 0),
            clip=0.2,
            gae_lambda=0.8,
        ),
        description="The learner of the correction to the blueprint's logits.",
    )
    anchor: NonNegative = Field(
        default=0.01, description="The weight of the penalty on the squared correction."
    )
    model_hands: int = Field(
        default=2000, ge=100, le=10**6, description="Hands of each opponent that its model is fitted on."
    )
    sittings: int = Field(default=20, ge=1, le=5000, description="Sittings with each held-out player.")
    lbr_hands: Hands = Field(default=1000, description="Hands of local best response, for the risk.")


class HoldemConfig(Config):
    rules: Rules = Field(default=DEFAULT_RULES, description="The table that every agent is trained for.")
    paper: PaperConfig = Field(description='The agent of "Bluffing with Precision".')
    agent: AgentConfig = Field(description="The PPO agent.")
    blueprint: BlueprintConfig = Field(default=BlueprintConfig(), description="The CFR blueprint.")
    adaptive: AdaptiveConfig = Field(default=AdaptiveConfig(), description="The responses of `adaptive`.")
    matches: MatchesConfig = Field(description="The matches that score the trained agents.")
    leaks: LeaksConfig = Field(
        default=LeaksConfig(), description="Their sittings with held-out strong players who have a leak."
    )
    prediction: PredictionConfig = Field(description="A test of the opponent model against known bots.")
    exploit: ExploitConfig = Field(description="The attackers that bound exploitability from below.")
    exploited: list[AgentName] = Field(description="The agents that they attack in `holdem_exploit`.")
    attacked: Attacked = Field(
        default={"paper": 0.1, "blueprint": 1, "adaptive": 1},
        description="For `paper`, `blueprint` or `adaptive`: an attack stage's share of the budgets.",
    )
    true_best_response: TrueBestResponseConfig | None = Field(
        default=TrueBestResponseConfig(),
        description="The strongest attacker of the blueprint. `null` leaves it out.",
    )
    study: StudyConfig = Field(description="The ablation study: see `presets/study.yaml`.")
    residual: ResidualConfig = Field(
        default=ResidualConfig(),
        description="A study on top of the blueprint: see [holdem-residual.md](holdem-residual.md).",
    )

    @model_validator(mode="after")
    def _conditions_are_valid(self) -> Self:
        if self.study.seeds and not resolve(self.paper, self.study.conditions):
            raise ValueError("study.seeds is set, but study.conditions is empty")
        runs = (
            [self.paper, *resolve(self.paper, self.study.conditions).values()]
            if self.study.seeds
            else [self.paper]
        )
        if self.rules != DEFAULT_RULES and any(run.environment == "pettingzoo" for run in runs):
            raise ValueError("`environment: pettingzoo` has its own rules, so `rules` must stay the default")
        return self
