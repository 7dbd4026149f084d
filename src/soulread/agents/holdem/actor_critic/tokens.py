"""A hand as the opponent model reads it: one token a turn, from what was public when that turn opened."""

import numpy as np
from numba import njit

from soulread.holdem.engine import ACTIONS
from soulread.holdem.texture import TEXTURE_SIZE, texture
from soulread.holdem.view import visible_board

STREETS = 4
# After the street: whose turn it is, the seat, three measures of the pot, what is legal, and the last action.
OPPONENTS_TURN, SEAT, POT, LOG_POT, POT_ODDS, LEGAL = range(STREETS, STREETS + 6)


@njit(cache=True)
def token_layout(actions: int) -> tuple[int, int, int]:
    """Where the last action and the board start in a token, and its size."""
    return LEGAL + actions, LEGAL + 2 * actions, LEGAL + 2 * actions + TEXTURE_SIZE


LAST_ACTION, BOARD, TOKEN_SIZE = token_layout.py_func(len(ACTIONS))  # Under the default rules.


@njit(cache=True)
def _tokens(betting: np.ndarray, textures: np.ndarray, seat: np.ndarray, length: int) -> np.ndarray:
    actions = betting["legal"].shape[1]
    last_action, board, size = token_layout(actions)
    tokens = np.zeros((len(betting), length, size), np.float32)
    for row in range(len(betting)):
        hand = betting[row]
        for turn in range(hand.turn + (not hand.over)):
            token, street = tokens[row, turn], hand.turn_street[turn]
            pot, to_call = float(hand.turn_pot[turn]), float(hand.turn_to_call[turn])
            token[street] = 1
            token[OPPONENTS_TURN] = hand.turn_seat[turn] != seat[row]
            token[SEAT] = hand.turn_seat[turn]
            token[POT] = pot / hand.depth
            token[LOG_POT] = np.log(2 * pot / hand.big_blind) / 2 - 1
            token[POT_ODDS] = 8 * to_call / (pot + to_call)
            for action in range(actions):
                token[LEGAL + action] = (hand.turn_legal[turn] >> action) & 1
            if turn:
                token[last_action + hand.turn_action[turn - 1]] = 1
            for index in range(TEXTURE_SIZE):
                token[board + index] = textures[row, street, index]
    return tokens


def hand_tokens(betting: np.ndarray, board: np.ndarray, seat: np.ndarray) -> np.ndarray:
    """[hands, turns, size] for the player in `seat`, padded with zeros. An open turn is included."""
    boards = visible_board(board.repeat(STREETS, axis=0), np.tile(np.arange(STREETS), len(board)))
    textures = texture(boards).reshape(len(board), STREETS, TEXTURE_SIZE)
    length = int((betting["turn"] + ~betting["over"]).max())
    return _tokens(betting, textures, seat.astype(np.int64), length)
