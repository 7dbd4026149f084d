"""The PPO agent's inputs: its cards, the betting so far, and its read of the opponent."""

import numpy as np
from numba import njit

from soulread.holdem.engine import CALL, FIRST_SIZE, PREFLOP
from soulread.holdem.preflop import preflop_outlooks
from soulread.holdem.reads import SHOWN, SPOTS
from soulread.holdem.rules import DEFAULT_RULES, Rules
from soulread.holdem.sampled_equity import outlook
from soulread.holdem.texture import TEXTURE_SIZE, texture
from soulread.holdem.view import View

SAMPLES = 96
STREETS = 4
STRENGTH = 0  # The column of equity against a random holding, from -2 to 2.
CARD_SIZE = 10 + TEXTURE_SIZE
# After the street: position, three measures of the pot, pot odds, the bet faced, and being all in.
NOW_SIZE = STREETS + 7
# For each street and player: raises made, the size of the last, and whether it checked and called.
RAISES, LAST_SIZE, CHECKED, CALLED = range(4)
HISTORY_SIZE = STREETS * 2 * 4
READ_START = CARD_SIZE + NOW_SIZE + HISTORY_SIZE
PRIOR_COUNT = 3.0  # A read of few hands is shrunk towards saying nothing.


def feature_count(rules: Rules) -> int:
    return READ_START + len(SPOTS) * (len(rules.actions) + 1) + 2


FEATURES = feature_count(DEFAULT_RULES)
READ_FEATURES = FEATURES - READ_START


@njit(cache=True)
def _card_features(
    out: np.ndarray, hole: np.ndarray, rows: np.ndarray, sampled: np.ndarray, preflop: np.ndarray
) -> None:
    """`sampled` is the `outlook` of `rows`, which rise. The others are before the flop."""
    found = 0
    for row in range(len(hole)):
        high, low = max(hole[row, 0], hole[row, 1]) >> 2, min(hole[row, 0], hole[row, 1]) >> 2
        suited = hole[row, 0] & 3 == hole[row, 1] & 3
        first, second = (high, low) if suited else (low, high)
        has_board = found < len(rows) and rows[found] == row
        for kind in range(3):
            share = sampled[found, kind] if has_board else preflop[first, second, kind]
            out[row, kind] = 4 * share - 2
            if kind < 2:
                out[row, 3 + kind] = 3 * share**6  # Large pots turn on the differences among the best hands.
        found += has_board
        out[row, 5] = 8 * preflop[first, second, 0] - 4
        out[row, 6], out[row, 7] = high / 6 - 1, low / 6 - 1
        out[row, 8], out[row, 9] = high == low, suited


@njit(cache=True, error_model="numpy")
def _public_features(out: np.ndarray, betting: np.ndarray, textures: np.ndarray) -> None:
    for row in range(len(betting)):
        hand = betting[row]
        for index in range(TEXTURE_SIZE):
            out[row, CARD_SIZE - TEXTURE_SIZE + index] = textures[row, index]
        pot, to_call = float(hand.turn_pot[hand.turn]), float(hand.turn_to_call[hand.turn])
        out[row, CARD_SIZE + hand.street] = 1
        now = CARD_SIZE + STREETS
        out[row, now] = hand.seat
        out[row, now + 1] = pot / hand.depth
        out[row, now + 2] = np.log(2 * pot / hand.big_blind) / 2 - 1
        out[row, now + 3] = (pot - to_call) / hand.depth
        out[row, now + 4] = 4 * to_call / (pot + to_call)
        out[row, now + 5] = np.log(pot / (pot - to_call))
        out[row, now + 6] = pot + to_call == 2 * hand.depth
        for turn in range(hand.turn):
            block = (
                CARD_SIZE + NOW_SIZE + 8 * hand.turn_street[turn] + 4 * (hand.turn_seat[turn] != hand.seat)
            )
            if hand.turn_action[turn] > CALL:
                out[row, block + RAISES] += 1
                out[row, block + LAST_SIZE] = (hand.turn_action[turn] - FIRST_SIZE) / len(hand.bet_sizes)
            else:
                out[row, block + (CALLED if hand.turn_to_call[turn] else CHECKED)] = 1


@njit(cache=True, error_model="numpy")
def fill_read_features(out: np.ndarray, start: int, reads: np.ndarray) -> None:
    """Action shares in each spot, how well each is known, and the strength shown after raises and calls.

    They go in the columns from `start` on.
    """
    counts = reads.shape[1] - SHOWN
    actions, spots, first = np.uint64(counts // len(SPOTS)), len(SPOTS), np.uint64(start)
    for row in range(len(reads)):
        for spot in range(spots):
            columns = range(np.uint64(spot) * actions, np.uint64(spot + 1) * actions)
            seen = 0.0
            for column in columns:
                seen += reads[row, column]
            even, scale = seen / actions, 2 / (seen + PRIOR_COUNT)
            for column in columns:
                out[row, first + column] = (reads[row, column] - even) * scale
            out[row, start + counts + spot] = seen / (seen + 4 * PRIOR_COUNT)
        for kind in range(2):
            shown, total = reads[row, counts + 2 * kind], reads[row, counts + 2 * kind + 1]
            out[row, start + counts + spots + kind] = 6 * (total - shown / 2) / (shown + PRIOR_COUNT)


def _read_width(reads: np.ndarray) -> int:
    return reads.shape[1] - SHOWN + len(SPOTS) + 2


def read_features(reads: np.ndarray) -> np.ndarray:
    """`fill_read_features` alone."""
    out = np.empty((len(reads), _read_width(reads)), np.float32)
    fill_read_features(out, 0, reads)
    return out


def features(view: View, spare: int = 0) -> np.ndarray:
    """[rows, feature_count], each of the order of 1, and then `spare` columns of 0."""
    reads, rows = view.read, np.flatnonzero(view.betting["street"] != PREFLOP)
    out = np.zeros((len(reads), READ_START + _read_width(reads) + spare), np.float32)
    sampled = outlook(*(field.take(rows, axis=0) for field in (view.hole, view.board, view.seed)), SAMPLES)
    _card_features(out, view.hole, rows, sampled, preflop_outlooks())
    _public_features(out, view.betting, texture(view.board))
    fill_read_features(out, READ_START, reads)
    return out
