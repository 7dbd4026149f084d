"""The tuned loop against the plain one. They must agree to the last bit, since CFR amplifies rounding."""

import numpy as np
import pytest

from soulread.games.cfr import ALPHA_BETA_GAMMA
from soulread.games.exact import best_response_chips
from soulread.games.game import load_any_game
from soulread.games.regrets import RegretMinimiser
from soulread.games.sequence_form import fill_payoffs, fill_plan, normalised, realization_plan, uniform_policy

GAMES = ["kuhn_poker", "leduc_poker", "liars_dice(dice_sides=3)"]


def upwards(form, seat):
    for infoset in reversed(range(form.seat_start[seat], form.seat_start[seat + 1])):
        yield form.parent[infoset], range(form.action_start[infoset], form.action_start[infoset + 1])


def discount(iteration, exponent):
    return float(exponent > 0) if np.isinf(exponent) else iteration**exponent / (iteration**exponent + 1)


def plain_cfr(form, exponents, iterations):
    alpha, beta, gamma = exponents
    policy = uniform_policy(form)
    plan, (regrets, plan_sum, values) = realization_plan(form, policy), np.zeros((3, policy.size))
    for iteration in range(1, iterations + 1):
        keep_positive, keep_negative = discount(iteration, alpha), discount(iteration, beta)
        for seat in (0, 1):
            fill_payoffs(form, plan, seat, values)
            for parent, sequences in upwards(form, seat):
                value = positive = 0.0
                for sequence in sequences:
                    value += policy[sequence] * values[sequence]
                values[parent] += value
                for sequence in sequences:
                    plan_sum[sequence] += iteration**gamma * plan[sequence]
                    regret = regrets[sequence] + values[sequence] - value
                    regrets[sequence] = regret * (keep_positive if regret > 0 else keep_negative)
                    positive += max(regrets[sequence], 0.0)
                for sequence in sequences:
                    policy[sequence] = (
                        max(regrets[sequence], 0.0) / positive if positive else 1 / len(sequences)
                    )
            fill_plan(form, policy, seat, plan)
    return normalised(form, plan_sum)


@pytest.mark.parametrize("algorithm", ALPHA_BETA_GAMMA)
@pytest.mark.parametrize("name", GAMES)
def test_the_average_policy_is_the_plain_loops(name, algorithm):
    form, exponents = load_any_game(name).suitless.form, ALPHA_BETA_GAMMA[algorithm]
    minimiser = RegretMinimiser(form, exponents)
    minimiser.average_after(7)
    assert np.array_equal(minimiser.average_after(40), plain_cfr(form, exponents, 40))


@pytest.mark.parametrize("seat", [0, 1])
@pytest.mark.parametrize("name", GAMES)
def test_a_best_responses_value_is_the_plain_loops(name, seat, arbitrary_policy):
    game = load_any_game(name)
    policy = arbitrary_policy(game, seed=0)
    values = np.empty_like(policy)
    fill_payoffs(game.form, realization_plan(game.form, policy), seat, values)
    for parent, sequences in upwards(game.form, seat):
        values[parent] += values[sequences].max()
    assert best_response_chips(game.form, policy, seat) == values[0]
