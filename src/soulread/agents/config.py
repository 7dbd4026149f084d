"""Settings of the matches against opponents that fight back."""

from typing import Self

from pydantic import Field, NonNegativeFloat, PositiveFloat, model_validator

from soulread.core.params import Config


class BudgetedConfig(Config):
    # Chips a hand that it may lose to anyone in the long run. It must exceed the solver's error.
    budget: float = Field(ge=1e-4)
    # The further exploitabilities at which it keeps a counter to each style.
    risks: list[PositiveFloat] = Field(max_length=20)
    # It risks its savings no faster than over this many hands.
    pace: int = Field(ge=1)

    @model_validator(mode="after")
    def _risks_exceed_the_budget(self) -> Self:
        if any(risk <= self.budget for risk in self.risks):
            raise ValueError("each of `risks` must be above `budget`")
        return self


class FightConfig(Config):
    hands: int = Field(ge=10, le=100_000)
    # For each kind of opponent, in each seat.
    matches: int = Field(ge=2, le=2000)
    # The learner picks a new best response this often, and a hand's weight halves in its memory in this time.
    relearn_every: int = Field(ge=1)
    half_life: float = Field(ge=1)
    budgeted: BudgetedConfig
    # Where the curve of gain against risk is computed.
    curve_budgets: list[NonNegativeFloat] = Field(max_length=50)
