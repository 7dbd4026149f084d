from itertools import chain, combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pokerkit import StandardHighHand

from soulread.commands import holdem as api
from soulread.core.errors import SoulreadError
from soulread.holdem.cards import NO_CARD, card_names, parse_cards
from soulread.holdem.engine import deal
from soulread.holdem.preflop import preflop_outlook
from soulread.holdem.sampled_equity import equity_against, outlook, strength
from soulread.holdem.showdown import CLASS_SHIFT, exact_equity, hand_ranks


def row(text, width):
    cards = parse_cards(text)
    return np.array([cards + [NO_CARD] * (width - len(cards))], np.int8)


def test_all_five_card_hands_give_the_known_counts():
    ranks = hand_ranks(np.fromiter(chain.from_iterable(combinations(range(52), 5)), np.int8).reshape(-1, 5))
    counts = [1_302_540, 1_098_240, 123_552, 54_912, 10_200, 5_108, 3_744, 624, 40]
    assert np.bincount(ranks >> CLASS_SHIFT).tolist() == counts
    assert len(np.unique(ranks)) == 7462


@pytest.mark.parametrize("deck", [range(52), range(32, 52), [*range(20), *range(48, 52)], range(0, 52, 2)])
def test_seven_card_hands_are_ordered_as_pokerkit_orders_them(deck):
    rng = np.random.default_rng(0)
    hands = np.array([rng.permutation(deck)[:7] for _ in range(300)], np.int8)
    theirs = np.array([StandardHighHand.from_game(card_names(hand)).entry.index for hand in hands])
    ours = hand_ranks(hands)
    assert (np.sign(ours[:, None] - ours) == np.sign(theirs[:, None] - theirs)).all()


@pytest.mark.parametrize(
    ("first", "second", "board", "share"),
    [
        ("Ah9c", "6h9d", "2d 3c 4h 5s Kd", 0),
        ("JhTd", "3c3d", "As Ad 6h 6c Qs", 0.5),
        ("Kh8d", "Qc4d", "9s 7d 5h 5c 3s", 1),
        ("AhKd", "QsQc", "", 0.428352),
        ("AhKh", "QsQc", "2h 7h 9c 3d", 15 / 44),
        ("ah, KD", "q♠ Q♣", "10d jc,2S 3s", 8 / 44),
    ],
)
def test_exact_equity(first, second, board, share):
    assert api.equity(first, second, board) == {"equity": pytest.approx(share, abs=5e-7)}


@given(st.permutations(range(52)), st.integers(3, 5))
def test_equities_sum_to_one_and_sampling_agrees(deck, dealt):
    first, second, board = deck[:2], deck[2:4], deck[4 : 4 + dealt]
    exact = exact_equity(first, second, board)
    assert exact + exact_equity(second, first, board) == pytest.approx(1)
    arrays = row(card_names(first), 2), row(card_names(second), 2), row(card_names(board), 5)
    assert equity_against(*arrays, np.array([1]), 20_000)[0] == pytest.approx(exact, abs=0.015)


@pytest.mark.parametrize(
    ("hole", "published"), [("AhAd", 0.852), ("KsAs", 0.670), ("AsKd", 0.653), ("2c3d", 0.323)]
)
def test_strength_before_the_flop(hole, published):
    assert strength(row(hole, 2), row("", 5), np.array([7]), 100_000)[0] == pytest.approx(
        published, abs=0.005
    )
    assert preflop_outlook(row(hole, 2))[0, 0] == pytest.approx(published, abs=0.008)


def test_outlook_tells_a_draw_from_a_made_hand():
    equity, against_hits, ahead = outlook(row("5h4h", 2), row("6h7hKs", 5), np.array([0]), 20_000)[0]
    assert ahead < 0.1 < 0.45 < against_hits < equity


def test_deals_are_uniform_and_hold_no_card_twice():
    cards = deal(52_000, np.random.default_rng(0))
    assert (np.diff(np.sort(cards), axis=1) > 0).all()
    assert all(np.abs(np.bincount(place) - 1000).max() < 140 for place in cards.T)


@pytest.mark.parametrize(
    ("first", "second", "board", "message"),
    [
        ("AhKd", "ahQc", "", "Duplicate card: Ah"),
        ("AhKd", "QsQc", "Qs2c3c", "Duplicate card: Qs"),
        ("AhKx", "QsQc", "", "'Kx'"),
        ("AhK", "QsQc", "", "'K'"),
        ("", "QsQc", "", "two cards"),
        ("AhKd", "QsQc", "2c3c", "board has three"),
    ],
)
def test_bad_cards_are_named(first, second, board, message):
    with pytest.raises(SoulreadError, match=message):
        api.equity(first, second, board)
