"""Sittings against leaky players, and the residual policy that is trained in them."""

import numpy as np
import pandas as pd
import pytest

from soulread.agents.holdem.bots import BOTS
from soulread.agents.holdem.recorder import Recorder
from soulread.agents.holdem.tables.config import BucketsConfig
from soulread.agents.holdem.tables.opponent_types import TYPES
from soulread.agents.holdem.tables.table import Table
from soulread.arena.holdem import sittings
from soulread.arena.holdem.config import LeaksConfig, ResidualConfig
from soulread.arena.holdem.leaky_players import Lineup, against_leaks
from soulread.holdem.abstraction.layout import Layout
from soulread.holdem.abstraction.tree import betting_tree
from soulread.holdem.rules import Rules
from soulread.holdem.vector_env import VectorEnv
from soulread.reporting.report.holdem_residual import residual_blocks
from soulread.training.blueprint.clustering import fit_abstraction
from soulread.training.residual.policy import Correction, ResidualPolicy
from soulread.training.residual.study import run_study, train_residual


@pytest.fixture(scope="module")
def table():
    rules = Rules(stack=20)
    abstraction = fit_abstraction(BucketsConfig(clusters=(3, 3, 3), textures=(False,) * 3, boards=2), 0)
    size = Layout.of(betting_tree(rules), abstraction.shape).size
    return Table.of(rules, abstraction, np.random.default_rng(0).random(size, np.float32))


@pytest.fixture(scope="module")
def study():
    ppo = ResidualConfig().ppo.model_copy(update={"hands": 1000, "tables": 100, "learning_rate": 0.02})
    return ResidualConfig(ppo=ppo, model_hands=100, sittings=1, lbr_hands=4)


def test_each_row_holds_the_sittings_of_one_player_across_batches(table, monkeypatch):
    monkeypatch.setattr(sittings, "HOLDINGS_AT_ONCE", 9 * 4)
    lineup = Lineup(table, [TYPES[name] for name in ("only calls", "only folds", "only goes all in")])
    won = lineup.meet(BOTS["always-all-in"], 3, 0, "", length=4)
    assert [set(row) == {500, 1000} for row in won] == [False, True, False]


def test_the_blueprint_gains_exactly_nothing_over_itself(table):
    agents = {"same": table, "folder": BOTS["always-fold"]}
    results = against_leaks(agents, table, LeaksConfig(players=1, sittings=2, length=4), 0)
    by_agent = results.set_index(["agent", "family"])
    assert not by_agent.loc["same", ["gain", "gain_ci95"]].any(axis=None)
    folder, blueprint = by_agent.loc["folder"], by_agent.loc["blueprint"]
    assert list(folder["gain"]) == pytest.approx(
        list(folder["mbb_per_hand"] - blueprint["mbb_per_hand"]), abs=0.01
    )
    assert folder.loc["all", "gain"] == pytest.approx(folder["gain"].drop("all").mean(), abs=0.01)


def test_the_corrections_gradient_is_that_of_the_loss_with_its_penalty():
    rng = np.random.default_rng(0)
    network = Correction([6, 4, 2], rng.normal(size=Correction.parameter_count([6, 4, 2])))
    network.anchor, inputs, slope = 0.7, rng.normal(size=(5, 6)), rng.normal(size=(5, 2))

    def loss(parameters):
        logits = Correction(network.sizes, parameters)(inputs)
        return (slope * logits).sum() + 0.7 / 2 * ((logits - 4 * inputs[:, -2:]) ** 2).sum(axis=1).mean()

    steps = 1e-6 * np.eye(len(network.parameters))
    numeric = [(loss(network.parameters + step) - loss(network.parameters - step)) / 2e-6 for step in steps]
    assert network.gradient(network.activations(inputs), slope) == pytest.approx(numeric, abs=1e-3)


def test_a_residual_policy_starts_as_the_blueprint_and_the_bluff_reward_makes_it_raise(table, study, small):
    def raises(policy):
        recorder = Recorder(policy)
        VectorEnv(100, np.random.default_rng(0), table.rules).play(recorder, BOTS["always-call"])
        return recorder.drain().probabilities[:, 2:].sum(axis=1).mean()

    plain, shaped = (ResidualPolicy(table, [16], 0.01, None, np.random.default_rng(0)) for _ in range(2))

    class Comparing:
        def probabilities(self, view):
            assert plain.probabilities(view) == pytest.approx(table.probabilities(view), abs=1e-3)
            return table.probabilities(view)

    VectorEnv(20, np.random.default_rng(0), table.rules).play(Comparing(), table)
    lineup = Lineup(table, [TYPES["only calls"]])
    train_residual(plain, lineup, study, None, 0)
    train_residual(shaped, lineup, study, small.paper.bluff.model_copy(update={"reward": 20}), 0)
    assert raises(shaped) > raises(plain) + 0.05


@pytest.mark.slow
def test_the_study_scores_every_condition(table, study, small):
    results = run_study(table, study, small.paper.opponent_model, small.paper.bluff, 0).set_index("condition")
    assert results["log_loss"].dropna().index.tolist() == ["model", "both"]
    assert results["mbb_per_hand"].nunique() == 5 and np.isfinite(results["risk"]).all()


def test_effects_are_paired_by_seed(tmp_path):
    rows = [
        {"seed": seed, "condition": condition, "mbb_per_hand": luck + won}
        for seed, (luck, model) in enumerate([(0, 10), (900, 20), (-700, 30)])
        for condition, won in {
            "blueprint": 0,
            "neither": 50,
            "model": 50 + model,
            "bluff": -50,
            "both": model - 50,
        }.items()
    ]
    pd.DataFrame(rows).assign(risk=0, log_loss=1, baseline_log_loss=2).to_csv(tmp_path / "residual.csv")
    effects = residual_blocks(tmp_path)[-1].frame["won from leaky players"]
    assert list(effects) == ["50", "20 ± 25", "-100", "-80 ± 25"]  # t = 4.303, times 10 / sqrt(3).
