import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test

from soulread.agents.holdem.bots import Random
from soulread.core.errors import SoulreadError
from soulread.holdem.engine import ALL_IN, CALL, FOLD
from soulread.holdem.environment import env
from soulread.holdem.observation import observation
from soulread.training.actor_critic.experiment import Experiment
from soulread.training.actor_critic.pettingzoo_env import PettingZooVectorEnv
from soulread.workflow.checks.holdem import check_experiment


@pytest.mark.filterwarnings(
    "ignore::UserWarning"
)  # Advice on dict observations, which its own games use too.
def test_the_engine_passes_pettingzoos_tests():
    api_test(env(), num_cycles=200)
    seed_test(env)


def test_rewards_are_chips_and_the_button_moves():
    table = env()
    table.reset(seed=0)
    table.step(FOLD)
    assert table.rewards == {"player_0": -1, "player_1": 1}
    table.reset()
    assert table.agent_selection == "player_1"
    table.step(CALL)
    with pytest.raises(SoulreadError, match="not legal"):
        table.step(FOLD)
    table.step(ALL_IN)
    table.step(FOLD)
    assert table.rewards == {"player_0": 2, "player_1": -2}


def test_observations_and_chips_agree_with_the_real_environment():
    tables = PettingZooVectorEnv(1, np.random.default_rng(0))

    class Comparer(Random):
        def probabilities(self, view):
            ours = observation(view.hole, view.board, view.betting["committed"], view.betting["seat"])
            assert ours[0].tolist() == tables.env.last()[0]["observation"].tolist()
            self.name = tables.env.agent_selection
            return super().probabilities(view)

    showdowns = 0
    for _ in range(400):
        player = Comparer()
        hands = tables.play(player, Random())
        if hands.turns.any():
            assert hands.chips()[0] == tables.env.rewards[player.name]
        showdowns += hands.showdown[0]
    assert showdowns > 50


def test_the_papers_agent_trains_on_the_real_environment(paper, tmp_path):
    config = paper(environment="pettingzoo", hands=1000, curriculum={"opponent": "weak"})
    log = Experiment(config, 0, tmp_path).run("zoo", config).log
    assert log["folds"][-300:].mean() < 0.5 * log["folds"][:40].mean()  # Folding is free there, and bad.


def test_a_run_with_an_update_and_advice_after_every_hand_passes_the_checks(paper, tmp_path):
    every_hand = {"coach": {"kind": "rules", "every": 1}, "adherence": {"scorer": "computed", "every": 1}}
    runs = {"run": paper(environment="pettingzoo", hands=100, hands_per_update=1, **every_hand)}
    Experiment(runs["run"], 0, tmp_path).write_datasets(runs, tmp_path)
    assert "entries follow the schedule" in check_experiment(tmp_path, runs)["advice"]
