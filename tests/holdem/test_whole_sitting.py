"""The attacker that is rewarded for the whole sitting."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from soulread.agents.holdem.bots import BOTS, surely
from soulread.holdem.engine import CALL, FOLD
from soulread.holdem.reads import SITTING
from soulread.holdem.vector_env import VectorEnv
from soulread.training.ppo.baiting import NEVER, SCHEDULES, Baiter, Schedule, striker_from
from soulread.training.ppo.bounds import lower_bounds
from soulread.training.ppo.learner import Learner
from soulread.training.ppo.whole_sitting import plan


class Gullible:
    """Plays as equity-bot, but calls down for good whoever opened the sitting by going all in three times."""

    reads = False

    def start_sittings(self, tables, seats, rng):
        if not hasattr(self, "age") or len(self.age) <= tables.max():
            self.age, self.shoves = np.zeros((2, tables.max() + 1), int)
        self.age[tables] = self.shoves[tables] = 0

    def observe_hands(self, results):
        betting, count = results.betting, len(results.seat)
        shoved = (betting["turn_action"] == 4) & (betting["turn_seat"] != results.seat[:, None])
        self.shoves[:count] += shoved[:, :2].any(axis=1) & (self.age[:count] < 6)
        self.age += 1

    def probabilities(self, view):
        calls = surely(np.full(len(view.hole), CALL), view)
        return np.where(self.shoves[view.table, None] >= 3, calls, BOTS["equity-bot"].probabilities(view))


@pytest.fixture
def striker(small):
    return striker_from(Learner(small.exploit.learner, 1, np.random.default_rng(0)).policy)


def test_it_beats_the_hand_by_hand_learner_against_a_gullible_agent(small):
    budgets = {"lbr_hands": 2, "test_hands": 4000, "off_tree_share": 1, "sitting_share": 1}
    rows = {
        row["attacker"]: row for row in lower_bounds(Gullible, small.exploit.model_copy(update=budgets), 0)
    }
    learner, baiter = rows["learner"], rows["whole-sitting"]
    assert list(rows)[2:] == ["learner", "off-tree", "whole-sitting"]
    assert baiter["schedule"].startswith("always-all-in")
    assert baiter["mbb_per_hand"] - baiter["ci95"] > learner["mbb_per_hand"] + learner["ci95"] + 2000


def test_it_baits_on_schedule_and_learns_only_from_its_strikes(striker):
    attacker = Baiter(striker, [NEVER, Schedule("always-fold", 2, 5)])
    env = VectorEnv(400, np.random.default_rng(0))
    for hand in range(7):
        hands = env.play(attacker, BOTS["always-all-in"])
        folded = (hands.turns & (hands.betting["turn_action"] == FOLD)).any(axis=1)
        is_baiting = hand % 5 < 2
        assert [folded[attacker.seated == n].all() for n in (0, 1)] == [False, is_baiting]
        assert set(attacker.seated[attacker.strikes().table]) == ({0} if is_baiting else {0, 1})


def test_its_image_is_the_read_that_its_opponent_has(striker):
    attacker, env = Baiter(striker, list(SCHEDULES)), VectorEnv(100, np.random.default_rng(0))
    reader = Baiter(striker, [NEVER])
    for _ in range(5):
        env.play(attacker, reader)
    assert np.array_equal(attacker.image[:, :-3], env.reads[1][:, :-3]) and attacker.image.any()


@given(st.integers(2, 10**9), st.integers(2 * len(SCHEDULES), 65_536))
def test_every_schedule_is_tried_within_the_budget_and_the_memory(hands, most_tables):
    generations, tables = plan(hands, most_tables)
    assert 2 * len(SCHEDULES) <= tables <= 2 * most_tables
    assert hands / 2 <= generations * tables * SITTING <= max(hands, 2 * len(SCHEDULES) * SITTING)
