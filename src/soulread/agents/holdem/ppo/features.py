"""The PPO agent's inputs: its cards, the betting so far, and its read of the opponent."""

import numpy as np
from numba import njit

from soulread.holdem.engine import CALL, FIRST_SIZE, PREFLOP
from soulread.holdem.reads import SHOWN, SPOTS
from soulread.holdem.rules import DEFAULT_RULES, Rules
from soulread.holdem.showdown import outlook, preflop_outlook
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


def _card_features(view: View) -> np.ndarray:
    shares = preflop_outlook(view.hole)
    preflop_equity = shares[:, 0].copy()
    rows = np.flatnonzero(view.betting["street"] != PREFLOP)
    shares[rows] = outlook(view.hole[rows], view.board[rows], view.seed[rows], SAMPLES)
    ranks, suits = np.divmod(view.hole.T, 4)
    columns = [
        *(4 * shares.T - 2),
        *(3 * shares.T[:2] ** 6),  # Large pots turn on the differences among the best hands.
        8 * preflop_equity - 4,
        np.maximum(*ranks) / 6 - 1,
        np.minimum(*ranks) / 6 - 1,
        ranks[0] == ranks[1],
        suits[0] == suits[1],
    ]
    return np.vstack([*columns, texture(view.board).T], dtype=np.float32).T


@njit(cache=True)
def _betting_features(betting: np.ndarray) -> np.ndarray:
    features = np.zeros((len(betting), NOW_SIZE + HISTORY_SIZE), np.float32)
    for row in range(len(betting)):
        hand, out = betting[row], features[row]
        pot, to_call = float(hand.turn_pot[hand.turn]), float(hand.turn_to_call[hand.turn])
        out[hand.street] = 1
        now = (
            float(hand.seat),
            pot / hand.depth,
            np.log(2 * pot / hand.big_blind) / 2 - 1,
            (pot - to_call) / hand.depth,
            4 * to_call / (pot + to_call),
            np.log1p(to_call / (pot - to_call)),
            1.0 * (pot + to_call == 2 * hand.depth),
        )
        for index, value in enumerate(now):
            out[STREETS + index] = value
        for turn in range(hand.turn):
            block = NOW_SIZE + 4 * (2 * hand.turn_street[turn] + (hand.turn_seat[turn] != hand.seat))
            if hand.turn_action[turn] > CALL:
                out[block + RAISES] += 1
                out[block + LAST_SIZE] = (hand.turn_action[turn] - FIRST_SIZE) / len(hand.bet_sizes)
            else:
                out[block + (CALLED if hand.turn_to_call[turn] else CHECKED)] = 1
    return features


@njit(cache=True)
def read_features(reads: np.ndarray) -> np.ndarray:
    """Action shares in each spot, how well each is known, and the strength shown after raises and calls."""
    counts = reads.shape[1] - SHOWN
    actions = counts // len(SPOTS)
    features = np.zeros((len(reads), counts + len(SPOTS) + 2), np.float32)
    for row in range(len(reads)):
        read, out = reads[row], features[row]
        for spot in range(len(SPOTS)):
            columns = range(spot * actions, (spot + 1) * actions)
            seen = 0.0
            for column in columns:
                seen += read[column]
            for column in columns:
                out[column] = 2 * (read[column] - seen / actions) / (seen + PRIOR_COUNT)
            out[counts + spot] = seen / (seen + 4 * PRIOR_COUNT)
        for kind in range(2):
            shown, total = read[counts + 2 * kind], read[counts + 2 * kind + 1]
            out[counts + len(SPOTS) + kind] = 6 * (total - shown / 2) / (shown + PRIOR_COUNT)
    return features


def features(view: View) -> np.ndarray:
    """[rows, feature_count], each of the order of 1."""
    return np.hstack([_card_features(view), _betting_features(view.betting), read_features(view.read)])
