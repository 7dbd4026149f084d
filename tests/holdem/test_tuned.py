"""Each tuned routine of the engine against its plain version."""

import threading

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from soulread.agents.holdem.bots import BOTS
from soulread.agents.holdem.loading import PACKAGED, load_agent
from soulread.arena.holdem import off_tree
from soulread.commands import holdem as api
from soulread.holdem import cores
from soulread.holdem.engine import FOLD, PREFLOP, act, deal, post_blinds
from soulread.holdem.hands import Hands
from soulread.holdem.sampled_equity import equity_against, outlook
from soulread.holdem.showdown import hand_ranks
from soulread.holdem.vector_env import VectorEnv
from soulread.holdem.view import View, draw_seeds, visible_board

TABLES = 64


def plain_random(view):
    legal = view.legal.astype(np.float32)
    return legal / legal.sum(axis=1, keepdims=True)


def plain_sample(chances, left):
    for action in np.flatnonzero(chances):
        if left >= 0:
            chosen, left = action, left - float(chances[action])
    return chosen


def plain_play(rng):
    """One hand of random play at each table, and every view on the way."""
    hands, views = Hands(post_blinds(TABLES), deal(TABLES, rng), np.arange(TABLES) % 2), []
    seeds = draw_seeds((2, TABLES), rng)
    while not hands.betting["over"].all():
        for side, seed in zip((hands, hands.swapped()), seeds, strict=True):
            rows = np.flatnonzero(~hands.betting["over"] & (hands.betting["seat"] == side.seat))
            if len(rows):
                board = visible_board(hands.board, hands.betting["street"])
                views.append(View(hands.betting[rows], side.hole[rows], board[rows], seed[rows], rows, None))
                actions = map(plain_sample, plain_random(views[-1]), rng.random(len(rows)))
                act(hands.betting, rows, np.array(list(actions)))
    return hands, views


def plain_chips(hands):
    mine, theirs = (hand_ranks(np.hstack([side.hole, hands.board])) for side in (hands, hands.swapped()))
    after_fold = np.where(hands.betting["folded"] == hands.seat, -1, 1)
    return hands.betting["committed"].min(axis=1) * np.where(
        hands.showdown, np.sign(mine - theirs), after_fold
    )


class Watched:
    reads = False

    def __init__(self):
        self.views = []

    def probabilities(self, view):
        self.views.append(view)
        return BOTS["random"].probabilities(view)


@given(st.integers(0, 10**6))
def test_a_seed_gives_the_plain_versions_views_hands_and_chips(seed):
    player = Watched()
    hands = VectorEnv(TABLES, np.random.default_rng(seed)).play(player, player)
    expected, views = plain_play(np.random.default_rng(seed))
    assert all(map(np.array_equal, hands, expected))
    assert np.array_equal(hands.chips(), plain_chips(expected))
    for ours, plain in zip(player.views, views, strict=True):
        assert all(map(np.array_equal, ours[:-1], plain[:-1]))
        np.testing.assert_array_equal(BOTS["random"].probabilities(ours), plain_random(plain), strict=True)


def test_the_off_tree_attacker_values_its_bets_as_if_it_asked_about_every_size(monkeypatch):
    compared = []

    class Checked(off_tree._Folds):
        def to(self, rows, raised):
            compared.append(self._held.responses(rows, raised)[..., FOLD])
            assert np.array_equal(super().to(rows, raised), compared[-1])
            return compared[-1]

    monkeypatch.setattr(off_tree, "_Folds", Checked)
    target, rng = load_agent(PACKAGED / "ppo"), np.random.default_rng(0)
    VectorEnv(TABLES, rng).play(off_tree.OffTreeResponse(target, 8, PREFLOP, rng), target)
    assert 0.1 < np.concatenate(compared).mean() < 0.9


@pytest.mark.parametrize("threads", ["2", "3", "7"])
def test_samplers_give_the_same_for_any_number_of_threads(threads, monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", threads)
    monkeypatch.setattr(cores, "SAMPLES_PER_THREAD", 200)
    rng = np.random.default_rng(0)
    cards, seeds = deal(1001, rng), draw_seeds(1001, rng)
    board = visible_board(cards[:, 4:], rng.integers(4, size=1001))
    for sampler, holes in ((outlook, [cards[:, :2]]), (equity_against, [cards[:, :2], cards[:, 2:4]])):
        assert np.array_equal(
            sampler(*holes, board, seeds, 200),
            sampler.__wrapped__(*map(np.ascontiguousarray, holes), board, seeds, 200),
        )


def test_a_match_is_the_same_on_one_thread_and_on_three(monkeypatch):
    monkeypatch.setattr(cores, "SAMPLES_PER_THREAD", 200)
    results = []
    for threads in ("1", "3"):
        monkeypatch.setenv("OMP_NUM_THREADS", threads)
        results.append(api.match("equity-bot", "random", 1600))
    assert results[0] == results[1]


@pytest.mark.parametrize(("setting", "samples", "threads"), [("1", 10**6, 1), ("2", 10**6, 2), ("2", 10, 1)])
def test_threads_are_started_only_if_allowed_and_worthwhile(setting, samples, threads, monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", setting)
    who = cores.on_all_cores(lambda rows, _: np.full(len(rows), threading.get_ident()))
    assert len(set(who(np.arange(10), samples))) == threads
