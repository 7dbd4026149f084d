"""Habits: ways in which a player departs from the blueprint, each shared by many situations."""

from typing import NamedTuple

import numpy as np

from soulread.agents.holdem.tables.leaks import Transfers, transferred
from soulread.agents.holdem.tables.table import Table
from soulread.holdem.engine import CALL, FIRST_SIZE, FOLD

BANDS = 10  # Of hand strength, each with a like share of the holdings.
UNOPENED, SMALL_BET, BIG_BET, RERAISE = range(4)  # What the player faces.


class Scope(NamedTuple):
    streets: tuple[int, ...]
    seats: tuple[int, ...]
    facing: tuple[int, ...]


class Habit(NamedTuple):
    """Where the blueprint would take one of `sources`, the player sometimes takes `target` instead."""

    scope: Scope
    sources: tuple[int, ...]
    target: int
    bands: range


class Spots:
    """The blueprint's nodes, grouped by street, seat, what is faced and the actions that are legal.

    Attributes:
        of_node: Each node's spot.
        legal: [spot, action].
        landing: [spot, action]: the action itself, or the nearest legal one.
        bands: [street, texture, cluster].
    """

    def __init__(self, blueprint: Table) -> None:
        self.blueprint, tree, actions = blueprint, blueprint.layout.tree, len(blueprint.rules.actions)
        parent = tree.parent.clip(0)
        legal = np.bincount(parent[1:], 1 << tree.action[1:], len(parent)).astype(int)
        is_bet = tree.action > CALL
        facing = np.where(is_bet[parent], RERAISE, np.where(tree.action == FIRST_SIZE, SMALL_BET, BIG_BET))
        keys = np.ravel_multi_index(
            (tree.street, tree.seat, np.where(is_bet, facing, UNOPENED), legal),
            shape := (4, 2, 4, 2**actions),
        )
        keys, self.of_node = np.unique(np.where(tree.branches > 0, keys, keys[0]), return_inverse=True)
        self.street, self.seat, self.facing, legal = np.unravel_index(keys, shape)
        self.legal = (legal[:, None] >> np.arange(actions) & 1).astype(bool)
        self.landing = np.array([[_nearest(own, action) for action in range(actions)] for own in self.legal])
        self.bands = np.zeros((4, *blueprint.abstraction.shape.max(axis=0)), np.uint8)
        for street, strengths in enumerate(blueprint.abstraction.strengths):
            self.bands[street, : len(strengths), : strengths.shape[1]] = strengths * BANDS
        self.shape = (len(keys), BANDS, actions, actions)

    def within(self, scope: Scope) -> np.ndarray:
        """[spot]."""
        return (
            np.isin(self.street, scope.streets)
            & np.isin(self.seat, scope.seats)
            & np.isin(self.facing, scope.facing)
        )

    def touched(self, habit: Habit) -> np.ndarray:
        """Whether the habit changes each spot."""
        return np.asarray(self.moves(habit).any(axis=(1, 2, 3)))

    def moves(self, habit: Habit) -> np.ndarray:
        """[spot, band, from, to]: 1 where the habit moves probability."""
        moves = np.zeros(self.shape)
        for spot in np.flatnonzero(self.within(habit.scope)):
            target = self.landing[spot, habit.target]
            sources = [source for source in habit.sources if source != target and self.legal[spot, source]]
            moves[spot, habit.bands.start : habit.bands.stop, sources, target] = 1
        return moves

    def transfers(self, rates: dict[Habit, float]) -> np.ndarray:
        return transfers_at(
            sum((rate * self.moves(habit) for habit, rate in rates.items()), np.zeros(self.shape))
        )

    def player(self, rates: dict[Habit, float]) -> Table:
        """The blueprint with these habits."""
        by_action = self.transfers(rates)
        by_branch = np.zeros((*self.shape, 1), np.float32)
        for spot, legal in enumerate(self.legal):
            own = by_action[spot][:, legal][:, :, legal]
            by_branch[spot, :, : legal.sum(), : legal.sum(), 0] = own.swapaxes(1, 2)
        return transferred(self.blueprint, Transfers(self.of_node.astype(np.int32), self.bands, by_branch))


def transfers_at(rates: np.ndarray) -> np.ndarray:
    """[..., from, to]: the chance of each action, given the blueprint's. Habits compete, as hazards do.

    A lone habit of rate r moves a share 1 - exp(-r).
    """
    total = rates.sum(axis=-1, keepdims=True) + 1e-9
    return rates * -np.expm1(-total) / total + np.exp(-total) * np.eye(rates.shape[-1])


def rate_gradient(rates: np.ndarray, gradient: np.ndarray) -> np.ndarray:
    """A gradient in `transfers_at(rates)`, as one in `rates`."""
    total = rates.sum(axis=-1, keepdims=True) + 1e-9
    kept, scale = np.exp(-total), -np.expm1(-total) / total
    moved = (gradient * rates).sum(axis=-1, keepdims=True)
    return (
        gradient * scale
        + moved * (kept - scale) / total
        - kept * np.einsum("...ii->...i", gradient)[..., None]
    )


def _nearest(legal: np.ndarray, action: int) -> int:
    """A fold with nothing to call is a check. A raise is the next larger one, or else a call."""
    if action == FOLD:
        return FOLD if legal[FOLD] else CALL
    return next((larger for larger in range(action, len(legal)) if legal[larger]), CALL)
