"""What a player sees, and what an agent is. Hidden cards are not in a view, so no feature can use them."""

from typing import NamedTuple, Protocol, TypeVar

import numpy as np

from soulread.holdem.cards import NO_CARD
from soulread.holdem.engine import sized_totals
from soulread.holdem.records import rules_of
from soulread.holdem.rules import Rules

# [street, board card]
FACE_UP = np.arange(5) < np.array([0, 3, 4, 5])[:, None]


class View(NamedTuple):
    """One decision a row, each from the side of the player to act."""

    betting: np.ndarray  # See records.betting_dtype.
    hole: np.ndarray  # [rows, 2]
    board: np.ndarray  # [rows, 5], NO_CARD where not yet dealt.
    seed: np.ndarray  # For the player's own sampling. Fixed for the hand, and unrelated to the cards.
    table: np.ndarray  # Each row's table, by which an agent with memory keeps its sittings apart.
    # By table: this player's read, and the opponent's of it, which is blank but for local best response.
    table_reads: tuple[np.ndarray, np.ndarray]

    @property
    def read(self) -> np.ndarray:
        """A row each of `reads`: what the opponent has done in this sitting."""
        return self.table_reads[0].take(self.table, axis=0)

    @property
    def rules(self) -> Rules:
        return rules_of(self.betting)

    @property
    def legal(self) -> np.ndarray:
        """[rows, actions]. By default they are fold, check or call, half pot, pot and all in."""
        return self.betting["legal"].view(np.bool_)

    @property
    def pot(self) -> np.ndarray:
        return self.betting["committed"][:, 0] + self.betting["committed"][:, 1]

    @property
    def to_call(self) -> np.ndarray:
        return np.abs(self.betting["committed"][:, 0] - self.betting["committed"][:, 1])

    @property
    def call_total(self) -> np.ndarray:
        """The player's chips in the pot, over the whole hand, after a check or call."""
        return np.maximum(*self.betting["committed"].T).astype(np.int64)

    @property
    def raise_totals(self) -> np.ndarray:
        """[rows, 2]: the same after the smallest raise and the largest. Facing all in, both are a call."""
        turns = self.betting["turn"].astype(np.int64)
        return np.hstack([sized_totals(self.betting, turns, np.zeros(1)), self.betting["depth"][:, None]])

    def take(self, rows: np.ndarray) -> "View":
        betting, hole, board, seed, table = (field.take(rows, axis=0) for field in self[:-1])
        return View(betting, hole, board, seed, table, self.table_reads)


class Agent(Protocol):
    """Plays at many tables at once. All but `probabilities` is optional.

    - `start_sittings(tables, seats, rng)`: a new sitting starts at these tables, in these seats.
    - `observe_hands(results)`: a hand has ended at every table. See `results.Results`.
    - `imagine(view)`: as `probabilities`, for holdings that local best response only supposes.
    - `reads = False`: it never looks at `View.read`, which saves keeping it.
    - `rules`: the only rules that it knows. Any other betting is translated onto their tree.
    - `any_size = True`: it is shown the real betting, with no translation.
    - `bets(view)`: with `any_size`, it is asked for bets of any size, as `engine.bet` takes them.
    """

    def probabilities(self, view: View) -> np.ndarray:
        """[rows, actions]. Each row sums to 1 over the legal actions."""


Kind = TypeVar("Kind", bound=type)
MEMORYLESS: set[type] = set()


def memoryless(kind: Kind) -> Kind:
    """Mark a built-in agent that decides each row from that row alone, and keeps nothing between calls.

    Only these are dealt duplicate hands, and the tests hold every one of them to it.
    """
    MEMORYLESS.add(kind)
    return kind


def is_memoryless(agent: Agent) -> bool:
    """A subclass does not inherit the mark, and an attacker has it only if the agent that it asks has."""
    return type(agent) in MEMORYLESS and (not hasattr(agent, "target") or is_memoryless(agent.target))


def visible_board(board: np.ndarray, street: np.ndarray) -> np.ndarray:
    return np.where(FACE_UP.take(street, axis=0), board, np.int8(NO_CARD))


def draw_seeds(shape: int | tuple[int, ...], rng: np.random.Generator) -> np.ndarray:
    return (rng.bit_generator.random_raw(shape) >> 1).view(np.int64)  # `rng.integers(2**63)`, but sooner.
