"""What a player who was all in could expect, before the rest of the board was dealt."""

from functools import cache
from itertools import combinations

import numpy as np

from soulread.formats.hand_histories.betting import BOARD_SIZES, RIVER
from soulread.formats.hand_histories.replay import Replay
from soulread.holdem.cards import DECK, NO_CARD
from soulread.holdem.showdown import hand_ranks

PREFLOP_BOARDS = 20_000


def is_all_in(played: Replay, seat: int) -> bool:
    """The seat reached a showdown whose betting ended before the river."""
    betting = played.betting
    return betting.last_street < RIVER and len(betting.standing) > 1 and seat in betting.standing


def expected_net(played: Replay, seat: int) -> float | None:
    """Its equity in each pot, less its part of the rake and what it paid. None if a card is unknown."""
    betting = played.betting
    board = betting.boards[0][: BOARD_SIZES[betting.last_street]]
    holes = {other: betting.holes[other] for other in betting.standing}
    if NO_CARD in board or any(len(hole) < 2 for hole in holes.values()):
        return None
    dealt = [*board, *(card for hole in holes.values() for card in hole)]
    # Each deal has its own order, so that the sample's error does not repeat.
    deck = np.random.default_rng(dealt).permutation(np.setdiff1d(np.arange(DECK, dtype=np.int8), dealt))
    runouts = deck[_draws(deck.size, 5 - len(board))]
    cards = np.empty((len(runouts), 7), np.int8)
    cards[:, 2 + len(board) :] = runouts
    ranks = {}
    for other, hole in holes.items():
        cards[:, : 2 + len(board)] = hole + board
        ranks[other] = hand_ranks(cards)
    won, total = 0.0, sum(pot.amount for pot in played.pots)
    for pot in (pot for pot in played.pots if seat in pot.seats):
        contest = np.array([ranks[other] for other in pot.seats])
        wins = contest == contest.max(axis=0)
        won += pot.amount * float((wins[pot.seats.index(seat)] / wins.sum(axis=0)).mean())
    return won * (1 - (played.rake or 0) / total) - played.paid[seat]


@cache
def _draws(deck: int, cards: int) -> np.ndarray:
    """Places in the deck: every turn and river, or a sample of whole boards."""
    if cards <= 2:
        return np.array(list(combinations(range(deck), cards)))
    return np.random.default_rng(0).random((PREFLOP_BOARDS, deck)).argsort(axis=1)[:, :cards].copy()
