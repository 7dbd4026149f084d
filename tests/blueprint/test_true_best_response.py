from functools import cache
from itertools import combinations

import numpy as np
import pytest

from soulread.arena.holdem.best_response.attacker import TrueBestResponse
from soulread.holdem.cards import NO_CARD, parse_cards
from soulread.holdem.engine import act, post_blinds
from soulread.holdem.showdown import hand_ranks
from soulread.holdem.view import View

DECK = parse_cards("Ah Kh Qh Jh 9h As Td 9c 2d")


def by_brute_force(table, opening=None):
    """Plays the engine, asks the table as a match would, and keeps a matrix over both players' holdings."""
    holes = np.array(list(combinations(DECK, 2)), np.int8)
    apart = ~(holes[:, None, :, None] == holes[None, :, None, :]).any(axis=(2, 3))

    @cache
    def hand(line):
        if not line:
            return post_blinds(1, rules=table.rules)
        betting = hand(line[:-1]).copy()
        act(betting, np.array([0]), np.array(line[-1:]))
        return betting

    @cache
    def cards(board):
        live = ~np.isin(holes, board).any(axis=1)
        shown = np.tile(np.array([*board, *[NO_CARD] * (5 - len(board))], np.int8), (len(holes), 1))
        ranks = hand_ranks(np.hstack([holes, shown]))
        return apart & live & live[:, None], shown, np.sign(ranks[:, None] - ranks)

    def ask(agent, line, board):
        betting = hand(line).repeat(len(holes))
        return agent.probabilities(View(betting, holes, cards(board)[1], None, None, None))

    def value(seat, line, board, reach):
        """For each of the attacker's holdings, summed over the target's."""
        now, (possible, _, edge) = hand(line)[0], cards(board)
        if not (possible @ reach).any():
            return np.zeros(len(holes))
        if now["folded"] >= 0:
            return now["committed"].min() * (-1 if now["folded"] == seat else 1) * (possible @ reach)
        if len(board) < (5 if now["over"] else (0, 3, 4, 5)[now["street"]]):
            count, rest = 1 if board else 3, [card for card in DECK if card not in board]
            draws = len(list(combinations(rest[4:], count)))
            return sum(value(seat, line, board + new, reach) for new in combinations(rest, count)) / draws
        if now["over"]:
            return now["committed"].min() * ((possible * edge) @ reach)
        actions = np.flatnonzero(now["legal"]).tolist()
        if now["seat"] != seat:
            chances = ask(table, line, board)
            return sum(value(seat, (*line, a), board, reach * chances[:, a]) for a in actions)
        values = np.array([value(seat, (*line, a), board, reach) for a in actions])
        if opening is None or board:
            return values.max(axis=0)
        return (values * ask(opening, line, board)[:, actions].T).sum(axis=0)

    total = sum(value(seat, (), (), np.ones(len(holes))).sum() for seat in range(2))
    return total / (2 * apart.sum()) * table.rules.mbb_per_chip


@pytest.fixture(scope="module")
def target(arbitrary):
    return arbitrary(0)


@pytest.mark.slow
def test_it_is_the_exact_best_response_on_a_small_deck(target):
    assert TrueBestResponse(target, DECK).exact() == pytest.approx(by_brute_force(target), rel=1e-5)


@pytest.mark.slow
def test_its_mean_over_flops_is_what_a_given_opening_wins(target, arbitrary):
    attacker, opening = TrueBestResponse(target, DECK), arbitrary(1)
    won = [attacker.on_flop(list(flop), opening.chances()) for flop in combinations(DECK, 3)]
    assert np.mean(won) == pytest.approx(by_brute_force(target, opening), rel=1e-5)
