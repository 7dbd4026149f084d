from itertools import combinations, permutations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pokerkit import StandardHighHand

from soulread.holdem.abstraction.deals import sample_deals
from soulread.holdem.abstraction.equities import (
    _GRADE,
    DISTINCT_BOARDS,
    HOLDING,
    HOLDINGS,
    PROFILE,
    canonical,
    half_wins,
    profiles,
    river_memo,
)
from soulread.holdem.abstraction.textures import TEXTURES, texture_of
from soulread.holdem.cards import NO_CARD, card_names, parse_cards
from soulread.holdem.showdown import hand_ranks

deals = st.lists(st.integers(0, 51), min_size=7, max_size=7, unique=True).map(lambda c: np.array(c, np.int8))
quick = settings(max_examples=20, deadline=None, derandomize=True)


def cards(text):
    return np.array(parse_cards(text), np.int8)


def wins_by_ranking(hole, board):
    others = HOLDINGS[~np.isin(HOLDINGS, [*hole, *board]).any(axis=1)].astype(np.int8)
    ranks = hand_ranks(np.hstack([np.vstack([hole, others]), np.tile(board, (1 + len(others), 1))]))
    return int((np.sign(ranks[0] - ranks[1:]) + 1).sum())


def test_river_equity_is_pokerkits():
    hole, board = cards("Jh9c"), cards("Th8h2h9dTs")
    rest = [card for card in range(52) if card not in (*hole, *board)]
    mine = StandardHighHand.from_game(card_names(hole), card_names(board))
    theirs = [
        StandardHighHand.from_game(card_names(pair), card_names(board)) for pair in combinations(rest, 2)
    ]
    assert half_wins(board)[HOLDING[*hole]] == sum((mine > hand) + (mine >= hand) for hand in theirs)


@quick
@given(deals)
def test_river_equity_is_that_of_ranking_every_holding(dealt):
    assert half_wins(dealt[2:])[HOLDING[*dealt[:2]]] == wins_by_ranking(dealt[:2], dealt[2:])


@pytest.mark.parametrize("board", ["Kd8h4h", "Kd8h4h4c", "Kd8h4h4cQh"])
def test_a_profile_is_the_mean_over_every_runout(board):
    hole, board = cards("7h6h"), cards(board)
    runouts = combinations([card for card in range(52) if card not in (*hole, *board)], 5 - len(board))
    grades = [_GRADE[wins_by_ranking(hole, np.array([*board, *more], np.int8))] for more in runouts]
    found = profiles(river_memo(), board)[HOLDING[*hole]]
    assert found == pytest.approx(PROFILE[grades].mean(axis=0), abs=0.5 / 255)


def test_flops_fall_into_the_known_number_of_classes():
    flops = np.array(list(combinations(range(52), 3)), np.int8)
    assert len({canonical(flop)[0] for flop in flops}) == DISTINCT_BOARDS[3] == 1755


@pytest.mark.parametrize("size", [3, 4, 5])
def test_every_texture_occurs(size):
    boards = np.random.default_rng(0).random((3000, 52)).argsort()[:, :size].astype(np.int8)
    assert {texture_of(board) for board in boards} == set(range(TEXTURES[size - 2]))


@quick
@given(deals, st.integers(0, 3))
def test_renaming_the_suits_changes_no_bucket(abstraction, dealt, street):
    renamed = (dealt // 4 * 4 + np.array(list(permutations(range(4))))[:, dealt % 4]).astype(np.int8)
    board = np.where(np.arange(5) < (0, 3, 4, 5)[street], renamed[:, 2:], NO_CARD)
    textures, clusters = abstraction.find(renamed[:, :2], board, np.full(24, street))
    assert len(set(textures)) == len(set(clusters)) == 1


def test_the_nuts_and_the_worst_hand_are_in_the_outermost_clusters(abstraction):
    holes, board = np.array([cards("AhQh"), cards("3c2d")]), np.tile(cards("Kh8h4hTcJd"), (2, 1))
    assert abstraction.find(holes, board, np.array([3, 3]))[1].tolist() == [4, 0]


def test_deals_have_the_stated_number_of_pairs(abstraction):
    dealt = sample_deals(abstraction, 40, 200, np.random.default_rng(0))
    masks = (1 << dealt.cards.astype(np.int64)).sum(axis=1)
    assert (masks[:, :, None] & masks[:, None] == 0).sum() / 40 == pytest.approx(dealt.pairs, rel=1e-3)
