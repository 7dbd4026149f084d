"""A player's running read of the opponent: counts of its actions, and the strength of what it showed."""

import numpy as np
from numba import njit

from soulread.holdem.engine import CALL, NOBODY, PREFLOP
from soulread.holdem.hands import Hands
from soulread.holdem.rules import DEFAULT_RULES, Rules
from soulread.holdem.sampled_equity import strength
from soulread.holdem.view import draw_seeds

SITTING = 200  # Hands after which a read is forgotten.
SPOTS = ("first in", "unraised big blind", "facing a raise", "free after the flop", "facing a bet", "all in")
FIRST_IN, UNRAISED, FACING_RAISE, FREE, FACING_BET, FACING_ALL_IN = range(len(SPOTS))
# After the counts, [spot, action]: for shown raises and then shown calls, their number and total strength.
SHOWN = 4
COUNTS = len(SPOTS) * len(DEFAULT_RULES.actions)  # Under the default rules, as is READ_SIZE.
READ_SIZE = COUNTS + SHOWN
SHOWN_SAMPLES = 16
ONLY_FOLD_OR_CALL = 0b11


def blank_reads(tables: int, rules: Rules = DEFAULT_RULES) -> np.ndarray:
    return np.zeros((tables, len(SPOTS) * len(rules.actions) + SHOWN), np.float32)


@njit(cache=True)
def _count_actions(reads: np.ndarray, betting: np.ndarray, seat: np.ndarray) -> np.ndarray:
    """Returns [2, hands]: the turn of the player's last raise and of its last call, or -1 if not shown."""
    last = np.full((2, len(betting)), -1)
    for row in range(len(betting)):
        hand = betting[row]
        for turn in range(hand.turn):
            if hand.turn_seat[turn] != seat[row]:
                continue
            action, facing = hand.turn_action[turn], hand.turn_to_call[turn] > 0
            if hand.turn_legal[turn] == ONLY_FOLD_OR_CALL:
                spot = FACING_ALL_IN
            elif hand.turn_street[turn] == PREFLOP:
                spot = FIRST_IN if turn == 0 else FACING_RAISE if facing else UNRAISED
            else:
                spot = FACING_BET if facing else FREE
            reads[row, spot * len(hand.legal) + action] += 1
            if hand.folded == NOBODY and (action > CALL or (action == CALL and facing)):
                last[int(action == CALL), row] = turn
    return last


def update_reads(reads: np.ndarray, opponent: Hands, rng: np.random.Generator) -> None:
    """Add one hand a table, in place. The opponent's cards count only where they were shown."""
    actions = opponent.betting["legal"].shape[1]
    if len(reads) < len(opponent.seat) or reads.shape[1] != len(SPOTS) * actions + SHOWN:
        raise ValueError("These reads are for other tables or other rules.")
    last = _count_actions(reads, opponent.betting, opponent.seat)
    kinds, rows = np.nonzero(last >= 0)
    board, seeds = opponent.board_at(rows, last[kinds, rows]), draw_seeds(len(rows), rng)
    reads[rows, 2 * kinds - SHOWN] += 1
    reads[rows, 2 * kinds + 1 - SHOWN] += strength(
        opponent.hole.take(rows, axis=0), board, seeds, SHOWN_SAMPLES
    )
