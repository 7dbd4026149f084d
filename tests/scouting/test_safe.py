import math

import numpy as np
import pyspiel
import pytest
from hypothesis import given
from hypothesis import strategies as st
from open_spiel.python.algorithms.exploitability import exploitability as spiel_exploitability

from soulread.agents.safe import SafeResponder
from soulread.arena.risk import FRONTIER, gain_and_risk
from soulread.core.errors import SoulreadError
from soulread.games.exact import exploitability, mix, seat_averaged_chips
from soulread.games.spiel import to_openspiel


@given(seed=st.integers(0, 10**6), budget=st.floats(0, 0.4), weight=st.floats(0, 1))
def test_no_strategy_within_the_budget_does_better(kuhn, arbitrary_policy, seed, budget, weight):
    form, opponent = kuhn.game.form, arbitrary_policy(kuhn.game, seed)
    responder = SafeResponder(form, kuhn.gto)
    response = responder.respond(opponent, budget)
    assert exploitability(form, response) <= max(budget, 1e-9)
    rival = mix(form, [kuhn.counter(opponent), kuhn.gto], np.array([weight, 1 - weight]))
    same_risk = responder.respond(opponent, exploitability(form, rival))
    assert seat_averaged_chips(form, same_risk, opponent) >= seat_averaged_chips(form, rival, opponent) - 1e-5


def test_the_gain_matches_a_closed_form(kuhn):
    """Against a caller a king's bet gains 1 and a jack's loses 1. An equilibrium bluffs a third as often."""
    form = kuhn.game.form
    caller = np.array([1.0, *(action in ("check", "call") for _, action in kuhn.game.moves)])
    safest, best = (SafeResponder(form, kuhn.gto).respond(caller, budget) for budget in (0, math.inf))
    assert seat_averaged_chips(form, safest, caller) == pytest.approx(2 / 9, abs=1e-6)
    assert seat_averaged_chips(form, best, caller) == pytest.approx(1 / 3)


def test_openspiel_confirms_a_leduc_budget_and_that_it_is_spent(leduc):
    pooled = leduc.suitless
    response = SafeResponder(pooled.game.form, pooled.gto).respond(pooled.policy("tight3"), 0.1)
    table = to_openspiel(leduc.game, response[leduc.game.pooled])
    assert 0.1 - 1e-6 < spiel_exploitability(pyspiel.load_game("leduc_poker"), table) <= 0.1


def test_a_budget_can_hold_for_each_seat(population):
    pooled = population.suitless
    responder = SafeResponder(pooled.game.form, pooled.gto)
    risks = responder.seat_risks(responder.respond(pooled.policy("random"), 0.03, each_seat=True))
    assert risks.max() <= 0.03
    assert risks == pytest.approx([0.03, 0.03], abs=1e-6)


def test_the_exact_check_overrules_the_solver(kuhn, monkeypatch):
    form, opponent = kuhn.game.form, kuhn.policy("bluff")
    responder = SafeResponder(form, kuhn.gto)
    assert exploitability(form, responder.exact_equilibrium) < 1e-12
    monkeypatch.setattr(responder, "_solve", lambda *_: kuhn.counter(opponent))
    assert 0 < exploitability(form, responder.respond(opponent, 0.01)) <= 0.01


@pytest.mark.parametrize("budget", [-0.1, math.nan])
def test_a_senseless_budget_is_refused(kuhn, budget):
    with pytest.raises(SoulreadError, match="0 or more"):
        SafeResponder(kuhn.game.form, kuhn.gto).respond(kuhn.gto, budget)


def test_the_curve_rises_to_the_best_counters(kuhn):
    pooled = kuhn.suitless
    table = gain_and_risk(
        pooled, {"counters": lambda style: pooled.policy(f"counter-{style}")}, [0.1, 0, 0.02]
    )
    curve = table[table["agent"] == FRONTIER]
    assert curve["gain"].is_monotonic_increasing
    assert curve["gain"].iloc[-1] == pytest.approx(table["gain"].iloc[-1])
