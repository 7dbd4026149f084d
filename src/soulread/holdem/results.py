"""Finished hands as one seat saw them, which is all that an agent is told."""

from typing import NamedTuple

import numpy as np

from soulread.holdem.cards import NO_CARD
from soulread.holdem.engine import RIVER
from soulread.holdem.hands import Hands
from soulread.holdem.view import visible_board


class Results(NamedTuple):
    """Row n is the hand just played at table n."""

    betting: np.ndarray  # See records.betting_dtype.
    seat: np.ndarray  # 0 on the button, 1 in the big blind.
    hole: np.ndarray  # [tables, 2]
    shown: np.ndarray  # [tables, 2]: the opponent's cards, NO_CARD without a showdown.
    board: np.ndarray  # [tables, 5], NO_CARD where a fold left it undealt.
    chips: np.ndarray  # Really won or lost, even where the betting was translated.


def results_for(side: Hands) -> Results:
    shown = np.where(side.showdown[:, None], side.swapped().hole, np.int8(NO_CARD))
    board = visible_board(side.board, np.where(side.showdown, RIVER, side.betting["street"]))
    return Results(side.betting.copy(), side.seat.copy(), side.hole, shown, board, side.chips())
