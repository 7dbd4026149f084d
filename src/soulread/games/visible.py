"""What one player sees of a finished hand, and the features that are made of it."""

from functools import cache
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from soulread.games.game import Game, Rounds, Terminal
from soulread.games.sequence_form import Ints

HIDDEN = "?"


class VisibleHand(NamedTuple):
    own_card: str
    opponent_card: str  # HIDDEN unless there was a showdown.
    board: str
    rounds: Rounds


def visible_hand(terminal: Terminal, seat: int) -> VisibleHand:
    shown = terminal.cards[1 - seat] if terminal.is_showdown else HIDDEN
    return VisibleHand(terminal.cards[seat], shown, terminal.board, terminal.rounds)


@cache
def lookalikes(game: Game, seat: int) -> Ints:
    """A number for each terminal history, shared by those that `seat` cannot tell apart."""
    numbers: dict[VisibleHand, int] = {}
    return np.array(
        [numbers.setdefault(visible_hand(terminal, seat), len(numbers)) for terminal in game.terminals]
    )


def opponent_moves(hand: VisibleHand, seat: int) -> list[str]:
    """Name each decision of the opponent by its cards and the betting up to it.

    Where their card stayed hidden the player's own stands in, since it limits what they can have held.
    """
    card = f"against {hand.own_card}" if hand.opponent_card == HIDDEN else f"holding {hand.opponent_card}"
    moves = []
    for number, actions in enumerate(hand.rounds):
        for turn in range(1 - seat, len(actions), 2):
            betting = "/".join(map(",".join, (*hand.rounds[:number], actions[: turn + 1])))
            moves.append(f"{card}{f' on {hand.board}' if number else ''}: {betting}")
    return moves


@cache
def hand_features(game: Game, seat: int) -> csr_array:
    """[terminal, feature]: which of the opponent's possible moves `seat` saw in that hand."""
    moves = [opponent_moves(visible_hand(terminal, seat), seat) for terminal in game.terminals]
    number = {name: index for index, name in enumerate(sorted({name for seen in moves for name in seen}))}
    return count_matrix([np.array([number[name] for name in seen]) for seen in moves], len(number))


def count_matrix(rows: list[np.ndarray], width: int) -> csr_array:
    """[row, width]: how often each number occurs in each row."""
    starts = np.cumsum([0, *map(len, rows)])
    counts = csr_array((np.ones(starts[-1], np.float32), np.concatenate(rows), starts), (len(rows), width))
    counts.sum_duplicates()
    return counts


def listed(counts: csr_array) -> list[np.ndarray]:
    """The inverse of `count_matrix`, with each row in order."""
    counts.sort_indices()
    numbers = np.repeat(counts.indices, counts.data.astype(np.int64)).astype(np.int32)
    return np.split(numbers, np.cumsum(counts.sum(axis=1).astype(np.int64))[:-1])
