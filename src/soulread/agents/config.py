"""The agents that params.yaml lists, and settings of the matches that score agents."""

from typing import Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from soulread.core.params import Config, Count, Name, NonNegative, Positive, at_most, param
from soulread.games.config import GameSection
from soulread.opponents.config import (
    MAX_OPPONENTS,
    OpponentConfig,
    generated_held_out,
    over_table,
    require_tracked,
)

LANGUAGE_MODEL_SECTIONS = ("untuned_agents", "trained_agents")
# The names of built-in agents, which no entry of params.yaml may take.
RESERVED_NAMES = (
    *("random", "gto", "best-blind", "best-equilibrium", "best-response", "simple-rule", "lookup"),
    *("bayes", "budgeted", "adaptive", "adaptive-safe", "switch", "learn", "feign"),
)


class OwnAgentConfig(Config):
    agent: str = Field(
        description="Your class as `opponents.MODULE:CLASS`, or a policy file in `opponents/`."
    )
    games: list[Name] | None = Field(
        default=None, description="The games that it plays. By default it plays all."
    )

    @field_validator("agent")
    @classmethod
    def _is_tracked(cls, source: str) -> str:
        require_tracked(source)
        return source

    def plays(self, game: str) -> bool:
        return self.games is None or game in self.games


def own_agents(game: str) -> dict[str, str]:
    """The users' agents that play a game: each name, and its `module:attr` or its path in the workspace."""
    listed = param("agents", dict[Name, OwnAgentConfig], {})
    return {name: own.agent for name, own in listed.items() if own.plays(game)}


def language_models(game: str) -> list[str]:
    """The names of a game's untuned and trained language models, whether or not they have been run."""
    sections = [param(section, dict[str, dict], {}) for section in LANGUAGE_MODEL_SECTIONS]
    return [str(e.get("name")) for section in sections for e in section.values() if e.get("game") == game]


class EvaluationConfig(GameSection):
    SECTION = "evaluation"
    play: Literal["likeliest", "sampled"] = Field(
        description="Whether a language model takes its likeliest action or samples from its probabilities."
    )
    matches: int = Field(ge=2, le=10_000, description="Simulated matches for each opponent and seat.")
    held_out: dict[Name, OpponentConfig] = Field(
        default_factory=dict,
        max_length=MAX_OPPONENTS,
        description="Opponents that nothing is trained on. Their rules start from the population's `gto`.",
    )

    @classmethod
    def defaults(cls, game: str) -> dict[str, Any]:
        return {"play": "likeliest", "matches": 10, "held_out": generated_held_out()}

    @classmethod
    def _over_defaults(cls, defaults: dict[str, Any], written: dict[str, Any]) -> dict[str, Any]:
        return defaults | written | {"held_out": over_table(defaults["held_out"], written.get("held_out"))}


class BudgetedConfig(Config):
    budget: float = Field(
        ge=1e-4,
        le=10**6,
        description="Chips a hand that it may lose to anyone in the long run. Keep it above `solver.target`.",
    )
    risks: list[Positive] = Field(
        max_length=20, description="The further exploitabilities at which it keeps a counter to each style."
    )
    pace: Count = Field(
        description="`budgeted` spreads its savings over at least this many hands, and `adaptive-safe` saves "
        "at most this many of a hand's worst loss."
    )

    @model_validator(mode="after")
    def _risks_exceed_the_budget(self) -> Self:
        if any(risk <= self.budget for risk in self.risks):
            raise ValueError("each of `risks` must be above `budget`")
        return self


class FightConfig(GameSection):
    SECTION = "fights"
    hands: int = Field(ge=10, le=100_000, description="The length of one match.")
    matches: int = Field(ge=2, le=2000, description="Matches for each adaptive opponent and seat.")
    relearn_every: Count = Field(description="Hands after which `learn` picks a new best response.")
    half_life: float = Field(
        ge=1, le=10**12, description="Hands over which an old hand's weight halves in the memory of `learn`."
    )
    budgeted: BudgetedConfig = Field(description="The [budgeted agent](fights.md#the-budgeted-agent).")
    curve_budgets: list[NonNegative] = Field(
        max_length=50, description="The exploitabilities at which the curve of gain against risk is computed."
    )

    @classmethod
    def defaults(cls, game: str) -> dict[str, Any]:
        return {
            "hands": 600,
            "matches": 20,
            "relearn_every": 10,
            "half_life": 200,
            "budgeted": {"budget": 0.02, "risks": [0.1, 0.3], "pace": 10},
            "curve_budgets": [0, 0.02, 0.1, 0.3],
        }

    @model_validator(mode="after")
    def _fits_in_memory(self) -> Self:
        at_most(5 * 10**7, self.hands * self.matches, "hands x matches")
        return self
