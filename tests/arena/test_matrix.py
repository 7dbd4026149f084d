"""The conditions of the matrix, for a model whose table is planted."""

import numpy as np
import pandas as pd
import pytest

from soulread.agents.config import EvaluationConfig
from soulread.arena.matrix import OTHER_PLAY, SHUFFLED, STANDARD, TRUE_STYLE, Matrix, averages
from soulread.games.exact import likeliest
from soulread.games.visible import hand_features
from soulread.opponents.profiler import Profiler
from soulread.training.goe_llm.tables import probability_table


def tabulation(game, policies):
    """What a model would give if it played `policies[style]` when told that style."""
    tables = []
    for style, policy in policies.items():
        rows = {situation.key: {"situation": situation.key} for situation in game.situations}
        for (situation, action), chance in zip(game.moves, policy[1:], strict=True):
            rows[situation.key][action] = chance
        tables.append(probability_table(list(rows.values())).assign(style=style))
    return pd.concat(tables).assign(run=0, wording=0, confidence="sure")


def chips(population, play, policies):
    """With a profiler that always names the first style."""
    layers = tuple(
        [
            (np.zeros((hand_features(population.game, seat).shape[1], 1)), np.ones(1)),
            (np.eye(1, 6), np.zeros(6)),
        ]
        for seat in (0, 1)
    )
    profiler = Profiler(10, population.styles, {"sure": 0}, layers)
    matrix = Matrix(population, [profiler], EvaluationConfig(play=play, matches=2), seed=0)
    rows = averages(list(matrix.results({"model": tabulation(population.game, policies)})))
    return rows.query("seat == 'both'").set_index(["agent", "condition"])["chips_per_hand"]


@pytest.mark.parametrize(("play", "other"), [("likeliest", "sampled"), ("sampled", "likeliest")])
def test_a_model_is_scored_in_both_ways_of_playing(kuhn, play, other):
    population = kuhn.suitless
    pure = likeliest(population.game.form, population.policy("best-blind"))
    found = chips(population, play, {"": 0.02 * pure + 0.98 * population.policy("random")})
    expected = {"likeliest": found["best-blind", STANDARD], "sampled": found["random", STANDARD]}
    assert found["model"].to_dict() == pytest.approx(
        {STANDARD: expected[play], OTHER_PLAY[other]: expected[other]}, abs=0.006
    )


def test_a_read_is_worth_something_only_when_it_is_true(kuhn):
    population = kuhn.suitless
    found = chips(population, "sampled", {s: population.policy(f"counter-{s}") for s in population.styles})
    assert found["model", TRUE_STYLE] == pytest.approx((0.143 + 0.185) / 2, abs=0.001)
    assert max(found["model", SHUFFLED], found["model", STANDARD]) < found["best-blind", STANDARD]
