"""A leak is listed only where the log shows it."""

import re

import numpy as np
import pytest
from scipy.optimize import minimize_scalar

from benchmarks.leaks import HIDING, any_mix, any_opponent, dossier, equilibria
from soulread.core.seeds import generator
from soulread.games.exact import exploitability
from soulread.scouting import leaks
from soulread.scouting.equilibrium_fit import TOLERANCE, likeliest_equilibria
from soulread.scouting.wording import sections


def kuhn_policy(game, chances):
    """From the chance to bet or call in each situation, which is 0 where none is given."""
    return np.array(
        [1.0, *(abs(chances.get(s.key, 0) - (action in ("check", "fold"))) for s, action in game.moves)]
    )


def kuhn_equilibrium(game, alpha):
    """Kuhn's closed form."""
    first = {"J:": alpha, "K:": 3 * alpha, "Q:check,bet": alpha + 1 / 3, "K:check,bet": 1}
    return kuhn_policy(game, first | {"J:check": 1 / 3, "K:check": 1, "Q:bet": 1 / 3, "K:bet": 1})


def test_the_fit_is_the_likeliest_of_kuhns_equilibria(kuhn):
    game = kuhn.suitless.game
    log = dossier(kuhn, kuhn_equilibrium(game, 0.2), kuhn.gto, 1000, "none", np.random.default_rng(1)).log
    ((fit, counts),) = likeliest_equilibria(kuhn.suitless, log.sightings())
    best = minimize_scalar(
        lambda alpha: -counts @ np.log(kuhn_equilibrium(game, alpha) + 1e-12), bounds=(0, 1 / 3)
    )
    assert fit == pytest.approx(kuhn_equilibrium(game, best.x), abs=0.03)
    assert exploitability(game.form, fit) < 1.01 * TOLERANCE


def test_kuhns_equilibria_are_seldom_given_a_leak(kuhn):
    rng = np.random.default_rng(1)
    found = [
        dossier(kuhn, kuhn_equilibrium(kuhn.game, alpha), any_opponent(kuhn, rng), hands, hidden, rng).leaks
        for alpha in (0, 0.05, 0.15, 0.25, 1 / 3)
        for hands in (3, 50, 2000)
        for hidden in HIDING
    ]
    assert np.mean([bool(listed) for listed in found]) <= 0.05


@pytest.mark.parametrize("hands", [3, 1000])
@pytest.mark.parametrize("hidden", HIDING)
def test_leducs_equilibrium_has_no_leak_against_one_who_always_calls(leduc, hands, hidden):
    caller = np.array([1.0, *(action in ("check", "call") for _, action in leduc.game.moves)])
    assert dossier(leduc, leduc.gto, caller, hands, hidden, np.random.default_rng(1)).leaks == []


@pytest.mark.slow
def test_an_equilibrium_that_tells_suits_apart_has_no_leak(leduc, monkeypatch):
    player = equilibria(leduc, generator(1, "leduc_poker"), 1)[1]
    other = any_opponent(leduc, generator(1, "leduc_poker", 100_000, "the player's", 1))
    log = dossier(leduc, player, other, 200_000, "none", generator(2)).log
    assert leaks.rejected_equilibrium(leduc, log, "JQK") is None
    monkeypatch.setattr(leaks, "SUIT_EFFECT", 0.0)  # With suits pooled, it would.
    assert leaks.rejected_equilibrium(leduc, log, "JQK") is not None


@pytest.mark.parametrize("hidden", HIDING)
def test_a_planted_leak_is_the_only_one_found(kuhn, hidden):
    player = kuhn_equilibrium(kuhn.game, 0.2)
    is_spot = np.array([False, *(situation.key == "J:check" for situation, _ in kuhn.game.moves)])
    player[is_spot] = kuhn_policy(kuhn.game, {"J:check": 0.8})[is_spot]
    (leak,) = dossier(kuhn, player, kuhn.gto, 3000, hidden, np.random.default_rng(1)).leaks
    assert re.fullmatch(r"Bets too much with J, after a check: \d+% .* does 33%\.", leak["leak"])
    assert leak["taken"] / leak["decisions"] == pytest.approx(0.8, abs=0.1)


@pytest.mark.parametrize(
    ("situation", "chance", "advice"),
    [
        ("J:check", 0.8, "Call more with Q, facing a bet."),
        ("J:check", 0.0, "Fold more with Q, facing a bet."),
        ("Q:bet", 0.0, "Bet more with J, first to act."),
        ("Q:bet", 1.0, "Check more with J, first to act."),
    ],
)
def test_the_advice_is_the_textbook_answer(kuhn, situation, chance, advice):
    player = kuhn_equilibrium(kuhn.game, 0.2)
    is_spot = np.array([False, *(own.key == situation for own, _ in kuhn.game.moves)])
    player[is_spot] = kuhn_policy(kuhn.game, {situation: chance})[is_spot]
    other = kuhn_equilibrium(kuhn.game, 0.2)
    summary = dossier(kuhn, player, other, 6000, "none", np.random.default_rng(1)).summary()
    first = next(sections(summary))
    assert first.text.splitlines()[0] == f"1. {advice}"
    assert summary["leaks"][0]["leak"][1:] in first.text.splitlines()[1]


def test_a_leaks_percentage_is_its_count(leduc):
    rng = np.random.default_rng(1)
    found = dossier(leduc, any_mix(leduc, rng, 1), leduc.gto, 1000, "none", rng).leaks
    assert len(found) >= 5
    for leak in found:
        theirs, right = map(float, re.findall(r"([\d.]+)%", leak["leak"]))
        assert right < theirs == pytest.approx(100 * leak["taken"] / leak["decisions"], abs=0.501)
