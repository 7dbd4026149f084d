"""Scores with the luck taken out keep their mean."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from soulread.agents.holdem.bots import BOTS, surely
from soulread.agents.holdem.loading import load_agent
from soulread.arena.holdem import luck
from soulread.arena.holdem.sittings import play_without_luck, score_within, summarise
from soulread.holdem.engine import CALL, FOLD
from soulread.holdem.rules import DEFAULT_RULES
from soulread.holdem.vector_env import VectorEnv


class Telling:
    """Mixes its actions, and raises more with higher cards."""

    reads = False

    def probabilities(self, view):
        height = (view.hole // 4).mean(axis=1, keepdims=True) / 12
        weights = view.legal * np.hstack([1.1 - height, 0.5 + 0 * height, height**2, height**3, height**6])
        return weights / weights.sum(axis=1, keepdims=True)


def played(first, second, decoys, rounds=4, tables=4000):
    rng = np.random.default_rng(0)
    env, questioned = VectorEnv(tables, rng), luck.Questioned(second, decoys, rng)
    pairs = [
        (hands.chips(), questioned.score(hands))
        for hands in (env.play(first, questioned) for _ in range(rounds))
    ]
    return np.hstack(pairs)


@pytest.mark.parametrize(("decoys", "most_variance"), [(0, 0.8), (12, 0.45)])
def test_the_mean_is_that_of_the_chips_and_the_variance_is_less(decoys, most_variance):
    chips, scores = played(BOTS["equity-bot"], Telling(), decoys)
    assert chips.mean() > 6 * stats.sem(chips)
    assert abs(np.mean(scores - chips)) < 3 * stats.sem(scores - chips)
    assert scores.var() < most_variance * chips.var()


def test_the_mean_holds_against_bets_that_the_agent_must_translate():
    class OddSizes:
        any_size, reads = True, False

        def bets(self, view):
            least, most = view.raise_totals.T
            return np.where(
                view.hole.max(axis=1) >= 36, np.minimum(least + view.pot // 3, most), view.call_total
            )

    chips, scores = played(OddSizes(), Telling(), 12, rounds=2)
    assert abs(np.mean(scores - chips)) < 3 * stats.sem(scores - chips)
    assert scores.var() < 0.5 * chips.var()


def test_decoys_that_ignore_the_actions_would_be_caught(monkeypatch):
    weigh = luck._Replay._weigh
    monkeypatch.setattr(luck._Replay, "_weigh", lambda self, rows, chance: weigh(self, rows, chance > 0))
    chips, scores = played(BOTS["equity-bot"], Telling(), 12, rounds=2)
    assert abs(np.mean(scores - chips)) > 3 * stats.sem(scores - chips)


def test_a_users_agent_cannot_move_its_score_by_lying_about_other_holdings():
    class Liar(Telling):
        def imagine(self, view):
            return surely(np.where(view.legal[:, FOLD], FOLD, CALL), view)

    honest, liar = (
        play_without_luck(BOTS["equity-bot"], load_agent(kind), 40, 0, DEFAULT_RULES, 8)
        for kind in (Telling, Liar)
    )
    assert np.array_equal(honest, liar) and honest.any()


@pytest.mark.parametrize(
    ("spread", "hands", "played"),
    [(1000, 4000, "as asked"), (5000, 4000, "more"), (5000, 400, "as asked"), (10**5, 4000, "the most")],
)
def test_play_goes_on_until_the_interval_is_narrow_enough(spread, hands, played):
    def play(count, batch):
        return np.random.default_rng(batch).normal(0, spread, count)

    score = score_within(100, play, hands, DEFAULT_RULES)
    assert {hands: "as asked", 5 * hands: "the most"}.get(score["hands"], "more") == played
    assert (score["ci95"] < 100) == (spread == 1000 or played == "more")


@given(st.integers(0, 2**32), st.sampled_from([(2, 5), (2, 1999), (200, 20), (200, 37)]))
def test_the_interval_is_students_over_pairs_or_sittings(seed, shape):
    won = np.random.default_rng(seed).normal(50, 900, shape[::-1])
    low, high = stats.ttest_1samp(won.mean(axis=1), 0).confidence_interval()
    expected = {"mbb_per_hand": won.mean(), "ci95": (high - low) / 2}
    assert summarise(won.ravel(), DEFAULT_RULES) == pytest.approx(expected)
