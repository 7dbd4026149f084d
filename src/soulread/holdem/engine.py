"""The betting of heads-up no-limit hold'em, for many tables at once. It knows nothing of the cards."""

from typing import Any

import numpy as np
from numba import njit

from soulread.core.errors import SoulreadError
from soulread.holdem.cards import DECK

SMALL_BLIND, BIG_BLIND, STACK = 1, 2, 100
MBB_PER_CHIP = 1000 / BIG_BLIND
BUTTON, OUT_OF_POSITION = range(2)  # The seats. The button posts the small blind.
NOBODY = -1
PREFLOP, FLOP, TURN, RIVER = range(4)
FOLD, CALL, HALF_POT, POT, ALL_IN = range(5)  # CALL is a check when there is nothing to call.
ACTIONS = ("fold", "check or call", "half pot", "pot", "all in")
NO_ACTION = -1
MAX_TURNS = 24  # These rules need 14. PettingZoo's smaller raises need more.
DEALT_CARDS = 9  # The button's two, the big blind's two, then the board.

# Everything public about one hand. `turn_*` holds each turn so far, including the one now open.
BETTING = np.dtype(
    [
        ("committed", np.int16, 2),  # Chips put in by each seat, over the whole hand.
        ("depth", np.int16),  # The shorter stack: the most that either seat can put in.
        ("street", np.int8),
        ("seat", np.int8),  # To act.
        ("turn", np.int8),  # Actions taken so far.
        ("folded", np.int8),
        ("over", np.bool_),
        ("legal", np.uint8, len(ACTIONS)),  # 0 or 1: numba has no nested arrays of bool.
        ("turn_action", np.int8, MAX_TURNS),
        ("turn_street", np.int8, MAX_TURNS),
        ("turn_seat", np.int8, MAX_TURNS),
        ("turn_pot", np.uint8, MAX_TURNS),
        ("turn_to_call", np.uint8, MAX_TURNS),
        ("turn_legal", np.uint8, MAX_TURNS),  # One bit an action.
    ],
    align=True,
)


@njit(cache=True)
def raise_to(highest: Any, action: Any, depth: Any) -> Any:
    """A raiser's total for the hand. The pot after the call is twice the highest commitment.

    Half of that pot is at least the big blind and the last raise, so no size is below the minimum.
    """
    if action == ALL_IN:
        return depth
    return 2 * highest if action == HALF_POT else 3 * highest


@njit(cache=True)
def _open_turn(hand: Any) -> None:
    highest = max(hand.committed[0], hand.committed[1])
    to_call = highest - hand.committed[hand.seat]
    hand.legal[FOLD] = to_call > 0
    hand.legal[CALL] = True
    for action in range(HALF_POT, ALL_IN):
        hand.legal[action] = raise_to(highest, action, hand.depth) < hand.depth
    hand.legal[ALL_IN] = highest < hand.depth
    hand.turn_street[hand.turn] = hand.street
    hand.turn_seat[hand.turn] = hand.seat
    hand.turn_pot[hand.turn] = hand.committed[0] + hand.committed[1]
    hand.turn_to_call[hand.turn] = to_call
    for action in range(len(ACTIONS)):
        hand.turn_legal[hand.turn] |= hand.legal[action] << action


@njit(cache=True)
def act(betting: np.ndarray, rows: np.ndarray, actions: np.ndarray) -> None:
    """Take one action at each of the tables `rows`, in place."""
    for index in range(len(rows)):
        hand, action = betting[rows[index]], actions[index]
        if hand.over or not 0 <= action < len(ACTIONS) or not hand.legal[action]:
            raise ValueError("That action is not legal here.")
        seat, highest = hand.seat, max(hand.committed[0], hand.committed[1])
        answers_a_turn = hand.turn > 0 and hand.turn_street[hand.turn - 1] == hand.street
        hand.turn_action[hand.turn] = action
        hand.turn += 1
        hand.seat = 1 - seat
        if action == FOLD:
            hand.folded = seat
            hand.over = True
        elif action != CALL:
            hand.committed[seat] = raise_to(highest, action, hand.depth)
        else:
            hand.committed[seat] = highest
            if answers_a_turn and (highest == hand.depth or hand.street == RIVER):
                hand.over = True
            elif answers_a_turn:
                hand.street += 1
                hand.seat = OUT_OF_POSITION
        if not hand.over:
            _open_turn(hand)


@njit(cache=True)
def _open_first_turn(betting: np.ndarray) -> None:
    _open_turn(betting[0])


def blank_betting() -> np.ndarray:
    """One hand with the blinds posted and no turn open yet."""
    hand = np.zeros(1, BETTING)
    hand["committed"] = SMALL_BLIND, BIG_BLIND
    hand["depth"] = STACK
    hand["folded"] = hand["turn_seat"] = NOBODY
    hand["turn_action"] = NO_ACTION
    return hand


def post_blinds(tables: int, stacks: tuple[int, int] = (STACK, STACK)) -> np.ndarray:
    """New hands, with the button to act."""
    if not all(BIG_BLIND < stack <= STACK for stack in stacks):
        raise SoulreadError(f"A stack holds {BIG_BLIND + 1} to {STACK} chips, not {stacks}.")
    hand = blank_betting()
    hand["depth"] = min(stacks)
    _open_first_turn(hand)
    return hand.take(np.zeros(tables, np.intp))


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
        for action in range(len(ACTIONS)):
            chance = probabilities[row, action]
            # Arithmetic, since a branch on a random number is mispredicted half the time.
            chosen = max(chosen, (action + 1) * ((chance > 0) & (left >= 0)) - 1)
            left -= chance
        actions[row] = chosen
    return actions
