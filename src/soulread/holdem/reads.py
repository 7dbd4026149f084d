"""A player's running read of the opponent: counts of its actions, and the strength of what it showed."""

import numpy as np

from soulread.holdem.engine import PREFLOP
from soulread.holdem.hands import Hands
from soulread.holdem.rules import DEFAULT_RULES, Rules
from soulread.holdem.showdown import strength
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


def update_reads(reads: np.ndarray, opponent: Hands, rng: np.random.Generator) -> None:
    """Add one hand a table, in place. The opponent's cards count only where they were shown."""
    rows, turns = np.nonzero(opponent.turns)
    betting = opponent.betting
    facing = betting["turn_to_call"][rows, turns] > 0
    spot = np.where(
        betting["turn_street"][rows, turns] == PREFLOP,
        np.where(turns == 0, FIRST_IN, np.where(facing, FACING_RAISE, UNRAISED)),
        np.where(facing, FACING_BET, FREE),
    )
    spot[betting["turn_legal"][rows, turns] == ONLY_FOLD_OR_CALL] = FACING_ALL_IN
    actions = betting["legal"].shape[1]
    np.add.at(reads, (rows, spot * actions + betting["turn_action"][rows, turns]), np.float32(1))

    for column, taken in ((-SHOWN, opponent.raises), (2 - SHOWN, opponent.calls)):
        rows = np.flatnonzero(opponent.showdown & taken.any(axis=1))
        last = taken.shape[1] - 1 - taken[rows, ::-1].argmax(axis=1)
        board, seeds = opponent.board_at(rows, last), draw_seeds(len(rows), rng)
        reads[rows, column] += 1
        reads[rows, column + 1] += strength(opponent.hole[rows], board, seeds, SHOWN_SAMPLES)
