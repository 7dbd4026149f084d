"""A hand as the opponent model reads it: one token a turn, from what was public when that turn opened."""

import numpy as np
from numba import njit

from soulread.holdem.engine import ACTIONS, STACK
from soulread.holdem.texture import TEXTURE_SIZE, texture
from soulread.holdem.view import visible_board

STREETS = 4
# After the street: whose turn it is, the seat, three measures of the pot, what is legal, and the last action.
OPPONENTS_TURN, SEAT, POT, LOG_POT, POT_ODDS, LEGAL = range(STREETS, STREETS + 6)
LAST_ACTION = LEGAL + len(ACTIONS)
BOARD = LAST_ACTION + len(ACTIONS)
TOKEN_SIZE = BOARD + TEXTURE_SIZE


@njit(cache=True)
def _tokens(betting: np.ndarray, textures: np.ndarray, seat: np.ndarray, length: int) -> np.ndarray:
    tokens = np.zeros((len(betting), length, TOKEN_SIZE), np.float32)
    for row in range(len(betting)):
        hand = betting[row]
        for turn in range(hand.turn + (not hand.over)):
            token, street = tokens[row, turn], hand.turn_street[turn]
            pot, to_call = float(hand.turn_pot[turn]), float(hand.turn_to_call[turn])
            token[street] = 1
            token[OPPONENTS_TURN] = hand.turn_seat[turn] != seat[row]
            token[SEAT] = hand.turn_seat[turn]
            token[POT] = pot / STACK
            token[LOG_POT] = np.log(pot) / 2 - 1
            token[POT_ODDS] = 8 * to_call / (pot + to_call)
            for action in range(len(ACTIONS)):
                token[LEGAL + action] = (hand.turn_legal[turn] >> action) & 1
            if turn:
                token[LAST_ACTION + hand.turn_action[turn - 1]] = 1
            for index in range(TEXTURE_SIZE):
                token[BOARD + index] = textures[row, street, index]
    return tokens


def hand_tokens(betting: np.ndarray, board: np.ndarray, seat: np.ndarray) -> np.ndarray:
    """[hands, turns, TOKEN_SIZE] for the player in `seat`, padded with zeros. An open turn is included."""
    boards = visible_board(board.repeat(STREETS, axis=0), np.tile(np.arange(STREETS), len(board)))
    textures = texture(boards).reshape(len(board), STREETS, TEXTURE_SIZE)
    length = int((betting["turn"] + ~betting["over"]).max())
    return _tokens(betting, textures, seat.astype(np.int64), length)
