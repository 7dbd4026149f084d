"""The learner, against closed forms and exact best responses. No test here meets a held-out family."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from scipy.special import gammaln

from soulread.agents.adaptive import Adaptive, SafeAdaptive, belief
from soulread.agents.adaptive.credit import settle
from soulread.agents.adaptive.learner import Seat
from soulread.agents.adaptive.prior import Prior
from soulread.agents.adaptive.refit import refit
from soulread.agents.adaptive_opponents import best_plans
from soulread.agents.config import BudgetedConfig
from soulread.agents.registry import Registry
from soulread.arena.kernels import expected_hand
from soulread.games.exact import chips_per_hand
from soulread.games.sequence_form import SEATS, best_values, realization_plan, uniform_policy
from soulread.opponents.families import draw_family

CONFIG = BudgetedConfig(budget=0.02, risks=[], pace=10)


def strangers(known, count, family="arbitrary"):
    policies = draw_family(known.game, known.gto, family, count, seed=7)
    return np.array([realization_plan(known.game.form, policy) for policy in policies])


def play(agent, known, seat, matches, hands, opponent):
    """[hand, match]: expected chips. `opponent` gives its plans from the hand's number and the agent's."""
    player, rng, chips = agent.start(seat, matches, np.random.default_rng(1)), np.random.default_rng(2), []
    for hand in range(hands):
        plans = player.plans()
        won, _, terminals = expected_hand(
            known.game.form, seat, plans, opponent(hand, plans), rng.random(matches)
        )
        player.observe(terminals)
        chips.append(won)
        assert np.min(getattr(player, "bank", 0)) > -1e-9
    return np.array(chips), player


def gap_closed(chips, known, seat, others):
    form = known.game.form
    even = expected_hand(
        form, seat, np.tile(realization_plan(form, known.gto), (len(others), 1)), others, chips[0] * 0
    )[0]
    best = np.mean([best_values(form, other, seat)[0] for other in others])
    return (chips.mean() - even.mean()) / (best - even.mean())


def test_the_belief_is_the_posterior_found_by_listing_every_hidden_card(kuhn):
    seat, chains = Seat(kuhn.suitless, 0), 400
    view, size = seat.view, seat.view.owner.size
    # Two components, with so many situations behind their weights that these stay even.
    bases, concentration = np.array([seat.prior.bases[3], seat.prior.bases[4]]), np.array([2.0, 0.5])
    prior = Prior(bases, seat.prior.kinds[:0], np.arange(2), concentration, np.full(2, 1e9))
    sizes = np.diff(view.terminal_start)
    seen = [*np.flatnonzero(sizes > 1)[[0, 0, 0, 0, 1, 1, 2]], *np.flatnonzero(sizes == 1)[:5]]
    state, rng = belief.new_belief(view, 2, chains), np.random.default_rng(0)
    refit(view.action_start, prior, state, np.arange(chains))
    for hand, observation in enumerate(seen):
        belief.observe(view, state, hand, np.full(chains, observation), rng.random((chains, 80)))

    pseudo, summed, total = (2 * concentration[:, None] * bases)[:, 1:].reshape(2, -1, 2), 0, 0
    for terminals in product(*(range(*view.terminal_start[o : o + 2]) for o in seen)):
        # The second player of Kuhn poker acts once a hand.
        after = pseudo + np.bincount(view.theirs[list(terminals)], minlength=size)[1:].reshape(-1, 2)
        logs = (gammaln(after) - gammaln(pseudo)).sum(2) + gammaln(pseudo.sum(2)) - gammaln(after.sum(2))
        evidence = np.exp(logs).sum(0)
        means = ((np.exp(logs) / evidence / after.sum(2))[..., None] * after).sum(0)
        summed, total = summed + evidence.prod() * means.ravel(), total + evidence.prod()
    np.testing.assert_allclose(state.mean[:, 1:].mean(0), summed / total, atol=0.025)


def test_a_refit_agrees_with_the_updates_hand_by_hand(leduc):
    known, others = leduc.suitless, strangers(leduc.suitless, 2)
    seat = Seat(known, 1)
    prior = seat.prior._replace(kinds=seat.prior.kinds[:0], weight=1e12 * seat.prior.weight)
    state, rng = belief.new_belief(seat.view, prior.weight.size, 2), np.random.default_rng(0)
    refit(seat.view.action_start, prior, state, np.arange(2))
    for hand in range(belief.REMEMBERED + 50):
        terminals = expected_hand(seat.form, 1, others[::-1].copy(), others, rng.random(2))[2]
        belief.observe(seat.view, state, hand, seat.observations[terminals], rng.random((2, 6)))
    updated = state.mean.copy()
    refit(seat.view.action_start, prior, state, np.arange(2))
    np.testing.assert_allclose(updated, state.mean, atol=1e-6)


@pytest.mark.parametrize(
    ("name", "least"),
    [("kuhn_poker", 0.92), ("leduc_poker", 0.8), ("goofspiel(num_cards=3,imp_info=True)", 0.8)],
)
def test_both_agents_exploit_a_stranger(name, least):
    known = Registry(name).population.suitless
    others = strangers(known, 10)
    free, safe = (
        gap_closed(play(agent, known, 1, 10, 600, lambda *_: others)[0], known, 1, others)
        for agent in (Adaptive(known), SafeAdaptive(known, CONFIG))
    )
    assert least < free < 1 and 0.7 * free < safe < 1


def test_it_knows_the_population_and_predicts_its_members(population):
    known = population.suitless
    others = np.array([realization_plan(known.game.form, o.policy) for o in known.opponents])
    chips, player = play(Adaptive(known), known, 0, len(others), 300, lambda *_: others)
    assert gap_closed(chips[100:], known, 0, others) > 0.95
    theirs = player.seat.theirs
    assert np.abs(player.opponent_plans() - others)[:, theirs].mean() < 0.03


def test_it_recovers_from_a_switch_between_strangers(kuhn):
    first = strangers(kuhn.suitless, 30, "noisy")
    second = strangers(kuhn.suitless, 30)
    chips, _ = play(
        Adaptive(kuhn.suitless), kuhn.suitless, 1, 30, 800, lambda n, _: first if n < 600 else second
    )
    assert gap_closed(chips[600:610], kuhn.suitless, 1, second) < 0.6
    assert gap_closed(chips[700:], kuhn.suitless, 1, second) > 0.9


@pytest.mark.parametrize("seat", SEATS)
def test_settled_credits_are_sound_whatever_the_guess(population, arbitrary_policy, seat):
    known = population.suitless
    form, fixed, rng = known.game.form, Seat(known, seat), np.random.default_rng(seat)
    believed = realization_plan(form, uniform_policy(form))[fixed.theirs]
    for seed in range(3):
        plan = realization_plan(form, arbitrary_policy(known.game, seed))
        guess, sound = seed * rng.standard_normal((2, len(fixed.likelihoods)))
        for _ in range(3):
            settle(fixed.view, plan, believed, 0.25, guess, sound)
            surplus = form._replace(payoff=form.payoff - (1 - 2 * seat) * sound[fixed.observations])
            assert -best_values(surplus, plan, 1 - seat)[0] == pytest.approx(0.25, abs=1e-9)


@pytest.mark.parametrize(("seat", "feint"), [(0, 0), (1, 0), (0, 15), (1, 60)])
def test_the_guarantee_holds_in_every_hand_against_an_exact_best_responder(population, seat, feint):
    known = population.suitless
    form, others = known.game.form, strangers(known, 4)
    value = chips_per_hand(form, known.gto, known.gto, seat)
    player, rng = (
        SafeAdaptive(known, CONFIG).start(seat, 4, np.random.default_rng(1)),
        np.random.default_rng(2),
    )
    chips = []
    for hand in range(120):
        plans, credits = player.plans(), player._wagers.credits[:, player._learner.seat.observations]
        for plan, credit in zip(plans, credits, strict=True):
            surplus = form._replace(payoff=form.payoff - (1 - 2 * seat) * credit)
            assert -best_values(surplus, plan, 1 - seat)[0] >= value - 1e-4
        possible = plans[:, form.last[seat]] > 0
        assert ((player.bank[:, None] + CONFIG.budget + credits)[possible] >= -1e-9).all()
        reply = others if hand < feint else best_plans(form, plans, known.gto, 1 - seat)
        won, _, terminals = expected_hand(form, seat, plans, reply, rng.random(4))
        player.observe(terminals)
        chips.append(won)
    assert np.min(chips) < value - CONFIG.budget / 2  # It did take risks.


def test_a_best_responder_ruins_only_the_unsafe_agent(kuhn):
    known = kuhn.suitless

    def chips(agent):
        return play(
            agent, known, 1, 100, 200, lambda _, plans: best_plans(known.game.form, plans, known.gto, 0)
        )[0]

    assert chips(SafeAdaptive(known, CONFIG)).mean() >= 1 / 18 - CONFIG.budget
    assert chips(Adaptive(known)).mean() < 1 / 18 - 5 * CONFIG.budget


def test_the_guarantee_does_not_trust_the_populations_equilibrium(kuhn):
    known = replace(kuhn.suitless, gto_name="random")
    plans = SafeAdaptive(known, CONFIG).start(1, 1, np.random.default_rng(1)).plans()
    assert -best_values(known.game.form, plans[0], 0)[0] >= 1 / 18 - CONFIG.budget - 1e-9
