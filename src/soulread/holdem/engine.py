"""The betting of heads-up no-limit hold'em, for many tables at once. It knows nothing of the cards."""

from functools import lru_cache
from typing import Any

import numpy as np
from numba import njit

from soulread.core.errors import SoulreadError
from soulread.holdem.cards import DECK
from soulread.holdem.records import MAX_TURNS as MAX_TURNS
from soulread.holdem.records import betting_dtype
from soulread.holdem.rules import DEFAULT_RULES, Rules

BUTTON, OUT_OF_POSITION = range(2)  # The seats. The button posts the small blind.
NOBODY = -1
PREFLOP, FLOP, TURN, RIVER = range(4)
# CALL is a check when there is nothing to call. Each bet size has a code, and all in has the last.
FOLD, CALL, FIRST_SIZE = range(3)
NO_ACTION = -1
DEALT_CARDS = 9  # The button's two, the big blind's two, then the board.

# These hold under the default rules only.
SMALL_BLIND, BIG_BLIND, STACK = DEFAULT_RULES.small_blind, DEFAULT_RULES.big_blind, DEFAULT_RULES.stack
MBB_PER_CHIP = DEFAULT_RULES.mbb_per_chip
ACTIONS = DEFAULT_RULES.actions
HALF_POT, POT, ALL_IN = range(FIRST_SIZE, len(ACTIONS))
BETTING = betting_dtype(DEFAULT_RULES)


@njit(cache=True)
def raise_to(highest: Any, action: Any, depth: Any) -> Any:
    """A raiser's total for the hand under the default rules. `action_total` gives it under any."""
    if action == ALL_IN:
        return depth
    return 2 * highest if action == HALF_POT else 3 * highest


@njit(cache=True, inline="always")
def highest_total(hand: Any) -> Any:
    """What the player to act must have put in to stay. The pot after a call is twice this."""
    return np.int64(max(hand.committed[0], hand.committed[1]))


@njit(cache=True, inline="always")
def sized_total(hand: Any, turn: int, fraction: float) -> int:
    """The total of a raise by `fraction` of the pot at a turn: at least a minimum raise, at most all in."""
    to_call = np.int64(hand.turn_to_call[turn])
    pot = hand.turn_pot[turn] + to_call
    # Heads-up, the last raise is what there is to call.
    return min(pot // 2 + max(hand.big_blind, to_call, int(pot * fraction + 0.5)), hand.depth)


@njit(cache=True)
def sized_totals(betting: np.ndarray, turns: np.ndarray, fractions: np.ndarray) -> np.ndarray:
    """[rows, fractions]: `sized_total` at the given turn of each hand. 0 gives the minimum raise."""
    totals = np.empty((len(betting), len(fractions)), np.int64)
    for row in range(len(betting)):
        for place, fraction in enumerate(fractions):
            totals[row, place] = sized_total(betting[row], turns[row], fraction)
    return totals


@njit(cache=True, inline="always")
def action_total(hand: Any, action: int) -> int:
    """The chips that the player to act has in after `action`, over the whole hand. 0 stands for a fold."""
    if action == FOLD:
        return 0
    if action == CALL:
        return highest_total(hand)
    if action == len(hand.legal) - 1:
        return hand.depth
    return sized_total(hand, hand.turn, hand.bet_sizes[action - FIRST_SIZE])


@njit(cache=True)
def action_totals(betting: np.ndarray) -> np.ndarray:
    """[rows, actions]: `action_total` of every action, legal or not."""
    totals = np.empty((len(betting), betting["legal"].shape[1]), np.int64)
    for row in range(len(betting)):
        for action in range(totals.shape[1]):
            totals[row, action] = action_total(betting[row], action)
    return totals


@njit(cache=True)
def _open_turn(hand: Any) -> None:
    highest, all_in = highest_total(hand), len(hand.legal) - 1
    to_call = highest - hand.committed[hand.seat]
    hand.turn_street[hand.turn] = hand.street
    hand.turn_seat[hand.turn] = hand.seat
    hand.turn_pot[hand.turn] = hand.committed[0] + hand.committed[1]
    hand.turn_to_call[hand.turn] = to_call
    hand.legal[FOLD] = to_call > 0
    hand.legal[CALL] = True
    smaller = highest
    for action in range(FIRST_SIZE, all_in):  # Of sizes that come to the same chips, the first is offered.
        total = sized_total(hand, hand.turn, hand.bet_sizes[action - FIRST_SIZE])
        hand.legal[action] = (smaller < total) & (total < hand.depth)
        smaller = total
    hand.legal[all_in] = highest < hand.depth
    bits = 0
    for action in range(all_in + 1):
        bits |= hand.legal[action] << action
    hand.turn_legal[hand.turn] = bits


@njit(cache=True)
def take_turn(hand: Any, action: Any, total: int) -> None:
    """Record an action that is known to be legal, and open the next turn."""
    seat = hand.seat
    answers_a_turn = hand.turn > 0 and hand.turn_street[hand.turn - 1] == hand.street
    hand.turn_action[hand.turn] = action
    hand.turn += 1
    hand.seat = 1 - seat
    if action == FOLD:
        hand.folded = seat
        hand.over = True
    else:
        hand.committed[seat] = total
        if action == CALL and answers_a_turn:
            if total == hand.depth or hand.street == RIVER:
                hand.over = True
            else:
                hand.street += 1
                hand.seat = OUT_OF_POSITION
    if not hand.over:
        if hand.turn == len(hand.turn_action):
            raise ValueError("The hand is too long for its record. Post the blinds with any_size.")
        _open_turn(hand)


@njit(cache=True)
def act(betting: np.ndarray, rows: np.ndarray, actions: np.ndarray) -> None:
    """Take one action at each of the tables `rows`, in place."""
    for index in range(len(rows)):
        hand, action = betting[rows[index]], actions[index]
        if hand.over or not 0 <= action < len(hand.legal) or not hand.legal[action]:
            raise ValueError("That action is not legal here.")
        take_turn(hand, action, action_total(hand, action))


@njit(cache=True)
def nearest_action(hand: Any, total: int) -> int:
    """The legal action nearest to `total`, or NO_ACTION if the rules of no-limit poker forbid that total."""
    highest = highest_total(hand)
    if total == highest:
        return CALL
    if total == 0:
        return FOLD if hand.legal[FOLD] else NO_ACTION
    if not sized_total(hand, hand.turn, 0.0) <= total <= hand.depth:
        return NO_ACTION
    nearest = len(hand.legal) - 1
    for action in range(FIRST_SIZE, len(hand.legal) - 1):
        is_nearer = abs(action_total(hand, action) - total) < abs(action_total(hand, nearest) - total)
        if hand.legal[action] and is_nearer:
            nearest = action
    return nearest


@njit(cache=True)
def nearest_actions(betting: np.ndarray, totals: np.ndarray) -> np.ndarray:
    """`nearest_action` of each of `totals`, which is [rows, any]."""
    actions = np.empty(totals.shape, np.int64)
    for row in range(len(betting)):
        for place in range(totals.shape[1]):
            actions[row, place] = nearest_action(betting[row], totals[row, place])
    return actions


@njit(cache=True)
def bet(betting: np.ndarray, rows: np.ndarray, totals: np.ndarray) -> None:
    """As `act`, for bets of any legal size: each player names its chips in the pot after this turn.

    0 folds, the opponent's total checks or calls, and more raises.
    """
    for index in range(len(rows)):
        hand = betting[rows[index]]
        action = nearest_action(hand, totals[index])
        if hand.over or action == NO_ACTION:
            raise ValueError("That bet is not legal here.")
        take_turn(hand, action, totals[index])


@njit(cache=True, inline="always")
def turn_total(hand: Any, turn: int) -> int:
    """What the player of a past turn had in after it, as `bet` takes it."""
    if hand.turn_action[turn] == FOLD:
        return 0
    before = (np.int64(hand.turn_pot[turn]) - hand.turn_to_call[turn]) // 2
    after = hand.turn_pot[turn + 1] if turn + 1 < hand.turn else hand.committed[0] + hand.committed[1]
    return before + after - hand.turn_pot[turn]


@njit(cache=True)
def turn_totals(betting: np.ndarray) -> np.ndarray:
    """[rows, turns]: `turn_total` of every turn taken, and 0 beyond."""
    totals = np.zeros(betting["turn_action"].shape, np.int64)
    for row in range(len(betting)):
        for turn in range(betting[row].turn):
            totals[row, turn] = turn_total(betting[row], turn)
    return totals


@njit(cache=True)
def _open_first_turn(betting: np.ndarray) -> None:
    _open_turn(betting[0])


def blank_betting(rules: Rules = DEFAULT_RULES, any_size: bool = False) -> np.ndarray:
    """One hand with the blinds posted and no turn open yet."""
    hand = np.zeros(1, betting_dtype(rules, any_size))
    hand["committed"] = rules.small_blind, rules.big_blind
    hand["depth"], hand["big_blind"], hand["bet_sizes"] = rules.stack, rules.big_blind, rules.bet_sizes
    hand["folded"] = hand["turn_seat"] = NOBODY
    hand["turn_action"] = NO_ACTION
    return hand


@lru_cache(maxsize=64)
def _opened(rules: Rules, any_size: bool, depth: int) -> np.ndarray:
    hand = blank_betting(rules, any_size)
    hand["depth"] = depth
    _open_first_turn(hand)
    return hand


def post_blinds(
    tables: int, stacks: tuple[int, int] | None = None, rules: Rules = DEFAULT_RULES, any_size: bool = False
) -> np.ndarray:
    """New hands, with the button to act.

    Args:
        tables: How many.
        stacks: The button's chips and the big blind's, if less than the rules give.
        rules: The hands carry these along, so `act` needs no more.
        any_size: Leave room for the longest hand that `bet` allows.
    """
    if stacks is not None and not all(rules.big_blind < stack <= rules.stack for stack in stacks):
        raise SoulreadError(f"A stack holds {rules.big_blind + 1} to {rules.stack} chips, not {stacks}.")
    return _opened(rules, any_size, min(stacks or [rules.stack])).take(np.zeros(tables, np.intp))


@njit(cache=True)
def replay(betting: np.ndarray, turns: np.ndarray, fresh: np.ndarray) -> None:
    """Play the first `turns` of each hand again in the zeroed records `fresh`."""
    for row in range(len(betting)):
        hand, again = betting[row], fresh[row]
        again.depth, again.big_blind, again.folded = hand.depth, hand.big_blind, NOBODY
        again.committed[0], again.committed[1] = hand.turn_pot[0] - hand.big_blind, hand.big_blind
        for place in range(len(hand.bet_sizes)):
            again.bet_sizes[place] = hand.bet_sizes[place]
        for turn in range(len(hand.turn_seat)):
            again.turn_seat[turn], again.turn_action[turn] = NOBODY, NO_ACTION
        _open_turn(again)
        for turn in range(turns[row]):
            take_turn(again, np.int64(hand.turn_action[turn]), turn_total(hand, turn))


@njit(cache=True)
def _deal(uniform: np.ndarray) -> np.ndarray:
    cards = np.empty(uniform.shape, np.int8)
    deck = np.arange(DECK)
    for row in range(len(uniform)):
        for place in range(DEALT_CARDS):
            pick = place + int(uniform[row, place] * (DECK - place))
            deck[place], deck[pick] = deck[pick], deck[place]
            cards[row, place] = deck[place]
    return cards


def deal(tables: int, rng: np.random.Generator) -> np.ndarray:
    """[tables, DEALT_CARDS]"""
    return _deal(rng.random((tables, DEALT_CARDS)))


@njit(cache=True)
def sample_actions(probabilities: np.ndarray, uniform: np.ndarray) -> np.ndarray:
    """One action a row. Rounding never selects an action of probability zero."""
    actions = np.empty(len(uniform), np.int64)
    for row in range(len(uniform)):
        left, chosen = uniform[row], NO_ACTION
        for action in range(probabilities.shape[1]):
            chance = probabilities[row, action]
            # Arithmetic, since a branch on a random number is mispredicted half the time.
            chosen = max(chosen, (action + 1) * ((chance > 0) & (left >= 0)) - 1)
            left -= chance
        actions[row] = chosen
    return actions
