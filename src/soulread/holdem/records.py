"""The record that holds one hand's betting. Its layout follows from the rules, which it carries along."""

import hashlib
from functools import cache

import numpy as np
from numba import types

from soulread.holdem.rules import Rules

MAX_TURNS = 24  # The least room in a record. The default rules need 14, and PettingZoo's need more.
TURNS_WITHOUT_RAISES = 8
SHORT_STACK = 100  # Up to here chips take 16 bits, which makes a batch faster to copy.


def _named_by_layout(record: types.Record) -> tuple[str, tuple[str]]:
    return "Record", (hashlib.sha256(record.name.encode()).hexdigest()[:16],)


# Numba names a record in compiled code by a count within the process. Kernels that two processes cached for
# two layouts could then share a name, and a third that loaded both would run one in place of the other.
types.Record.mangling_args = property(_named_by_layout)  # type: ignore[assignment, method-assign]


def _most_turns(rules: Rules, any_size: bool) -> int:
    """An upper bound: a hand in which every raise is the smallest."""
    highest, raises = rules.big_blind, 0
    while highest < rules.stack:
        highest += max(rules.big_blind, 0 if any_size else int(2 * highest * rules.bet_sizes[0]))
        raises += 1
    return raises + TURNS_WITHOUT_RAISES


@cache
def betting_dtype(rules: Rules, any_size: bool = False) -> np.dtype:
    """Everything public about one hand. `turn_*` holds each turn so far, including the one now open.

    `any_size` leaves room for the long hands that minimum raises make.
    """
    chips = np.int16 if rules.stack <= SHORT_STACK else np.int32
    actions, turns = len(rules.actions), (max(MAX_TURNS, _most_turns(rules, any_size)),)
    return np.dtype(
        [
            ("bet_sizes", np.float64, (len(rules.bet_sizes),)),
            ("big_blind", chips),
            ("depth", chips),  # The shorter stack: the most that either seat can put in.
            ("committed", chips, (2,)),  # Chips put in by each seat, over the whole hand.
            ("turn", np.int16),  # Actions taken so far.
            ("street", np.int8),
            ("seat", np.int8),  # To act.
            ("folded", np.int8),
            ("over", np.bool_),
            ("legal", np.uint8, (actions,)),  # 0 or 1: numba has no nested arrays of bool.
            ("turn_action", np.int8, turns),  # For a bet that is none of the sizes, the nearest one.
            ("turn_street", np.int8, turns),
            ("turn_seat", np.int8, turns),
            ("turn_legal", np.uint8 if actions <= 8 else np.uint16, turns),  # One bit an action.
            ("turn_pot", chips, turns),
            ("turn_to_call", chips, turns),
        ],
        align=True,
    )


@cache
def _rules(stack: int, small_blind: int, big_blind: int, bet_sizes: tuple[float, ...]) -> Rules:
    return Rules(stack=stack, small_blind=small_blind, big_blind=big_blind, bet_sizes=bet_sizes)


def rules_of(betting: np.ndarray | np.void) -> Rules:
    """The rules of one hand, or of a batch that is not empty. The stack is the shorter of the two."""
    hand = betting if isinstance(betting, np.void) else betting[0]
    big_blind = int(hand["big_blind"])
    small_blind = int(hand["turn_pot"][0]) - big_blind
    return _rules(int(hand["depth"]), small_blind, big_blind, tuple(hand["bet_sizes"].tolist()))
