"""The rules of a hold'em table: the stacks, the blinds, and the bet sizes that agents choose from."""

from functools import cache
from typing import Annotated, Self

from pydantic import Field, field_validator, model_validator

from soulread.core.params import Config

MAX_STACK = 1_000_000  # Twice this is still exact in a float32.
MAX_BIG_BLINDS = 1000
MAX_BET_SIZES = 8
SIZE_NAMES = {0.5: "half pot", 1.0: "pot"}

BetSize = Annotated[float, Field(ge=0.1, le=100)]


@cache
def _action_names(sizes: tuple[float, ...]) -> tuple[str, ...]:
    return ("fold", "check or call", *(SIZE_NAMES.get(size, f"{size:g}x pot") for size in sizes), "all in")


class Rules(Config):
    """Heads-up no-limit hold'em. Both stacks are filled up again before each hand.

    Example:
        >>> Rules(stack=400, bet_sizes=(0.75, 2)).actions
        ('fold', 'check or call', '0.75x pot', '2x pot', 'all in')
    """

    stack: int = Field(default=100, ge=3, le=MAX_STACK, description="Each player's chips as a hand starts.")
    small_blind: int = Field(default=1, ge=1, le=MAX_STACK, description="The chips that the button posts.")
    big_blind: int = Field(default=2, ge=2, le=MAX_STACK, description="The chips that the other seat posts.")
    bet_sizes: tuple[BetSize, ...] = Field(
        default=(0.5, 1.0),
        min_length=1,
        max_length=MAX_BET_SIZES,
        description="Bets and raises, as fractions of the pot after the call. All in is always offered too.",
    )

    @field_validator("bet_sizes")
    @classmethod
    def _in_order(cls, sizes: tuple[float, ...]) -> tuple[float, ...]:
        """Three decimals keep the names of two sizes apart."""
        return tuple(sorted({round(size, 3) for size in sizes}))

    @model_validator(mode="after")
    def _playable(self) -> Self:
        if not self.small_blind < self.big_blind < self.stack:
            raise ValueError(
                "the small blind must be less than the big blind, and that less than the stack, "
                f"but they are {self.small_blind:,}, {self.big_blind:,} and {self.stack:,}"
            )
        if self.stack > MAX_BIG_BLINDS * self.big_blind:
            raise ValueError(f"a stack holds at most {MAX_BIG_BLINDS:,} big blinds, not {self.depth:,g}")
        return self

    @property
    def actions(self) -> tuple[str, ...]:
        """The name of each action code."""
        return _action_names(self.bet_sizes)

    @property
    def all_in(self) -> int:
        """The code of going all in, which is the last."""
        return len(self.bet_sizes) + 2

    @property
    def depth(self) -> float:
        """The stack in big blinds."""
        return self.stack / self.big_blind

    @property
    def mbb_per_chip(self) -> float:
        return 1000 / self.big_blind

    def same_stakes(self, other: "Rules") -> bool:
        """Whether stacks and blinds are equal up to the chip unit, as 400 at 1/2 and 20,000 at 50/100 are."""
        return all(
            ours * other.big_blind == theirs * self.big_blind
            for ours, theirs in ((self.stack, other.stack), (self.small_blind, other.small_blind))
        )

    def __str__(self) -> str:
        sizes = ", ".join(f"{size:g}" for size in self.bet_sizes)
        return (
            f"stacks of {self.stack:,}, blinds {self.small_blind:,}/{self.big_blind:,}, bets of {sizes} pot"
        )


DEFAULT_RULES = Rules()
