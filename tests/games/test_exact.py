import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from soulread.core.errors import SoulreadError
from soulread.games.cfr import solve
from soulread.games.config import SolverConfig
from soulread.games.exact import best_response_chips, chips_per_hand, likeliest, mix
from soulread.games.sequence_form import realization_plan

seeds, seats = st.integers(0, 10**6), st.sampled_from([0, 1])


@given(seeds, seats)
def test_chips_are_zero_sum_and_a_best_response_earns_the_most(population, arbitrary_policy, seed, seat):
    form = population.game.form
    agent, rival = (arbitrary_policy(population.game, seed + n) for n in range(2))
    chips = chips_per_hand(form, agent, rival, seat)
    assert chips == pytest.approx(-chips_per_hand(form, rival, agent, 1 - seat))
    best = chips_per_hand(form, population.counter(rival), rival, seat)
    assert best == pytest.approx(best_response_chips(form, rival, seat))
    assert best >= chips - 1e-12


@given(seeds, seats, st.floats(0, 1))
def test_a_mix_earns_the_weighted_mean(population, arbitrary_policy, seed, seat, weight):
    form = population.game.form
    first, second, rival = (arbitrary_policy(population.game, seed + n) for n in range(3))
    each = [chips_per_hand(form, policy, rival, seat) for policy in (first, second)]
    mixed = mix(form, [first, second], [weight, 1 - weight])
    assert chips_per_hand(form, mixed, rival, seat) == pytest.approx(np.dot(each, [weight, 1 - weight]))


@given(seeds, seats)
def test_suits_do_not_matter_against_someone_who_ignores_them(leduc, arbitrary_policy, seed, seat):
    game = leduc.game
    suited, blind = arbitrary_policy(game, seed), arbitrary_policy(game.suitless, seed)
    assert chips_per_hand(game.suitless.form, game.without_suits(suited), blind, seat) == pytest.approx(
        chips_per_hand(game.form, suited, blind[game.pooled], seat)
    )


def actions(game, policy):
    return {situation.key: action for (situation, action), p in zip(game.moves, policy[1:], strict=True) if p}


def test_a_best_response_breaks_ties_as_the_equilibrium_would(kuhn):
    # Against gto3 every mixed decision is a tie.
    assert actions(kuhn.game, kuhn.counter(kuhn.gto)) == actions(
        kuhn.game, likeliest(kuhn.game.form, kuhn.gto)
    )
    assert actions(kuhn.game, kuhn.counter(kuhn.gto))["Q:check,bet"] == "call"


def test_a_best_response_fills_what_it_never_reaches_from_the_equilibrium(kuhn):
    never_bets = np.array([1.0, *(action in ("check", "fold") for _, action in kuhn.game.moves)])
    response = actions(kuhn.game, kuhn.counter(never_bets))
    assert response["J:"] == "bet"
    assert [response[f"{card}:bet"] for card in "JQK"] == ["fold", "fold", "call"]


def test_a_best_response_follows_the_equilibrium_off_its_own_path(leduc):
    form, response = leduc.game.form, leduc.policy("counter-aggressive")
    unreached = np.repeat(realization_plan(form, response)[form.parent] == 0, np.diff(form.action_start))
    assert unreached.any()
    assert np.array_equal(response[1:][unreached], likeliest(form, leduc.gto)[1:][unreached])


def test_a_target_out_of_reach_is_an_error(kuhn):
    with pytest.raises(SoulreadError, match="not the target 1e-09, in its limit of 50 iterations"):
        solve(kuhn.game, SolverConfig(algorithm="cfr", target=1e-9, max_iterations=50))
