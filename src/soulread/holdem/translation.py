"""Action translation: between real betting, of any size, and the betting tree that an agent knows.

A bet between two of the agent's sizes counts as one of them, at random, by the pseudo-harmonic mapping of
Ganzfried and Sandholm (2013). The draws follow from the player's seed for the hand, so a hand translates
alike at each of its turns and nothing is kept between calls.
"""

from typing import Any

import numpy as np
from numba import njit

from soulread.holdem.engine import (
    CALL,
    FIRST_SIZE,
    FOLD,
    NO_ACTION,
    NOBODY,
    RIVER,
    action_total,
    highest_total,
    post_blinds,
    sized_total,
    take_turn,
    turn_total,
)
from soulread.holdem.rules import Rules


@njit(cache=True)
def chance_of_smaller(smaller: float, larger: float, size: float) -> float:
    """How often a bet of `size` counts as the smaller of two sizes. All are fractions of the pot.

    >>> round(chance_of_smaller(0.5, 1.0, 0.75), 4)
    0.4286
    """
    return (larger - size) * (1 + smaller) / ((larger - smaller) * (1 + size))


@njit(cache=True)
def _draw(seed: int, turn: int) -> float:
    """Uniform on [0, 1), by the SplitMix64 generator."""
    bits = np.uint64(seed) + np.uint64(turn + 1) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return float((bits ^ (bits >> np.uint64(31))) >> np.uint64(11)) / 2.0**53


@njit(cache=True)
def _fraction(highest: int, total: int) -> float:
    return (total - highest) / (2 * highest)


@njit(cache=True)
def _counts_as(own: Any, size: float, draw: float) -> int:
    """The action that a raise by `size` of the pot counts as. A call is a raise by nothing."""
    below, smaller = CALL, 0.0
    for action in range(FIRST_SIZE, len(own.legal)):
        if own.legal[action]:
            larger = _fraction(highest_total(own), action_total(own, action))
            if size < larger:
                return below if draw < chance_of_smaller(smaller, larger, size) else action
            below, smaller = action, larger
    return below


@njit(cache=True)
def _highest_at(real: Any, turn: int) -> int:
    return (np.int64(real.turn_pot[turn]) + real.turn_to_call[turn]) // 2


@njit(cache=True)
def _real_total(own: Any, action: int, real: Any, turn: int) -> int:
    """The legal real bet for an action on the agent's tree: the same fraction of the real pot."""
    highest = _highest_at(real, turn)
    if action == FOLD:
        return 0
    if action == CALL:
        # A call that ends its own hand leaves it no more decisions. If it then only checked and called,
        # the opponent could choose the stakes after seeing the cards to come.
        is_committed = highest_total(own) == own.depth and real.turn_street[turn] < RIVER
        return real.depth if is_committed else highest
    if action == len(own.legal) - 1:
        return real.depth
    return sized_total(real, turn, _fraction(highest_total(own), action_total(own, action)))


@njit(cache=True)
def _own_choice(own: Any, real: Any, turn: int) -> int:
    """The action on the tree that gave this real bet, or NO_ACTION if none does."""
    total, all_in = turn_total(real, turn), len(own.legal) - 1
    for place in range(CALL, all_in + 1):  # A call first, then all in, then the sizes upwards.
        action = CALL if place == CALL else all_in if place == FIRST_SIZE else place - 1
        if own.legal[action] and _real_total(own, action, real, turn) == total:
            return action
    return NO_ACTION


@njit(cache=True)
def _follow(real: np.ndarray, seats: np.ndarray, seeds: np.ndarray, translated: np.ndarray) -> None:
    for row in range(len(real)):
        hand, own = real[row], translated[row]
        for turn in range(hand.turn):
            if own.over or own.street > hand.turn_street[turn]:  # A small raise counted as a closing call.
                continue
            action: Any = np.int64(hand.turn_action[turn])
            if action > CALL:
                action = _own_choice(own, hand, turn) if hand.turn_seat[turn] == seats[row] else NO_ACTION
            if action == NO_ACTION:
                size = _fraction(_highest_at(hand, turn), turn_total(hand, turn))
                action = _counts_as(own, size, _draw(seeds[row], turn))
            if own.legal[action]:
                take_turn(own, action, action_total(own, action))
        if hand.folded != NOBODY:
            own.over, own.folded, own.street = True, hand.folded, hand.street
        while hand.over and not own.over:  # The real stacks ran out first.
            take_turn(own, CALL, highest_total(own))


def translate(real: np.ndarray, seats: np.ndarray, seeds: np.ndarray, rules: Rules) -> np.ndarray:
    """Real betting as it looks on the tree of `rules`, to the players in `seats`.

    A finished hand gives a finished one, with the same player folded if any did. One that is not
    finished may be a street ahead on the tree, or over: see `is_in_step`.
    """
    translated = post_blinds(len(real), rules=rules)
    _follow(real, np.asarray(seats, np.int64), np.asarray(seeds, np.int64), translated)
    return translated


def is_in_step(translated: np.ndarray, real: np.ndarray) -> np.ndarray:
    """Where the player to act has a decision on its tree too. Elsewhere it must check or call."""
    return ~translated["over"] & (translated["street"] == real["street"])


@njit(cache=True)
def real_totals(translated: np.ndarray, real: np.ndarray) -> np.ndarray:
    """[rows, actions]: for each action on the tree, the real bet as `engine.bet` takes it."""
    totals: np.ndarray = np.empty(translated["legal"].shape, np.int64)
    for row in range(len(real)):
        for action in range(totals.shape[1]):
            totals[row, action] = _real_total(translated[row], action, real[row], real[row].turn)
    return totals
