from collections import defaultdict

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import soulread
from soulread.core.errors import SoulreadError
from soulread.formats.policy_file import write_policy
from soulread.games.exact import (
    chips_at_terminals,
    chips_per_hand,
    seat_averaged_chips,
    terminal_probabilities,
)
from soulread.games.sequence_form import SEATS, uniform_policy
from soulread.games.visible import lookalikes
from soulread.scouting.aivat import aivat_values, own_luck_values


@settings(max_examples=8)
@given(st.integers(0, 10**6), st.sampled_from(SEATS))
def test_it_is_unbiased_whatever_the_model(population, arbitrary_policy, seed, seat):
    game = population.game
    known, other, model = (arbitrary_policy(game, seed + n) for n in range(3))
    chances, exact = (
        terminal_probabilities(game.form, known, other, seat),
        chips_per_hand(game.form, known, other, seat),
    )
    assert chances @ aivat_values(game, known, model, seat) == pytest.approx(exact, abs=1e-10)
    correction = own_luck_values(game, known, model, seat)
    assert chances @ correction == pytest.approx(0, abs=1e-10)
    classes = lookalikes(game.suitless, seat)
    pooled = own_luck_values(game.suitless, game.without_suits(known), game.without_suits(model), seat)
    assert pooled == pytest.approx(pooled[np.unique(classes, return_index=True)[1]][classes])


def test_it_equals_the_papers_formula(kuhn):
    """Imaginary observations at the end, and corrections for the deal and the known player's actions."""
    game, known, model = kuhn.game, kuhn.policy("bluff3"), uniform_policy(kuhn.game.form)
    for seat in SEATS:
        chances, chips = (
            terminal_probabilities(game.form, known, model, seat),
            chips_at_terminals(game.form, seat),
        )
        below = defaultdict(list)
        for number, ending in enumerate(game.terminals):
            for length in range(len(ending.rounds[0]) + 1):
                below[ending.cards[1 - seat], ending.rounds[0][:length]].append(number)
        value = {
            part: np.average(chips[n], weights=chances[n]) for part, n in below.items() if chances[n].any()
        }
        for number in np.flatnonzero(chances):
            card, actions = game.terminals[number].cards[1 - seat], game.terminals[number].rounds[0]
            expected = value[card, actions] + chances @ chips - value[card, ()]
            for turn in range(seat, len(actions), 2):
                expected += value[card, actions[:turn]] - value[card, actions[: turn + 1]]
            assert aivat_values(game, known, model, seat)[number] == pytest.approx(expected)


@pytest.mark.parametrize("other", ["gto", "loose3"])
def test_it_cuts_leducs_deviation_by_60_percent(leduc, dealt, other):
    log = dealt(leduc.game, leduc.policy(other), leduc.gto, 4000)
    found = soulread.scout(log, "Ann", known=("bob", "gto"))["aivat"]
    assert (found["method"], found["strategy_fits"]) == ("AIVAT", True)
    assert found["deviation_cut"] >= 0.6
    exact = seat_averaged_chips(leduc.game.form, leduc.policy(other), leduc.gto)
    assert found["chips_per_hand"] == pytest.approx(exact, abs=1.5 * found["ci95"])


def test_a_known_strategy_may_depend_on_suits(leduc, dealt, arbitrary_policy, tmp_path):
    known, other = arbitrary_policy(leduc.game, 0), arbitrary_policy(leduc.game, 1)
    write_policy(tmp_path / "known.strategy", leduc.game, known)
    found = soulread.scout(
        dealt(leduc.game, known, other, 4000), "Ann", known=("Ann", tmp_path / "known.strategy")
    )
    exact = seat_averaged_chips(leduc.game.form, known, other)
    assert found["aivat"]["chips_per_hand"] == pytest.approx(exact, abs=1.5 * found["aivat"]["ci95"])


def test_with_the_other_card_hidden_only_own_luck_comes_out(kuhn, dealt):
    log = dealt(kuhn.game, kuhn.gto, kuhn.policy("bluff3"), 4000, mucking=["Bob"])
    found = soulread.scout(log, "Ann", known=("Ann", "gto"))["aivat"]
    assert found["method"] == "own luck only"
    assert found["deviation_cut"] > 0.2
    exact = seat_averaged_chips(kuhn.game.form, kuhn.gto, kuhn.policy("bluff3"))
    assert found["chips_per_hand"] == pytest.approx(exact, abs=1.5 * found["ci95"])


def test_a_wrong_strategy_is_refused_or_flagged(kuhn, dealt):
    log = dealt(kuhn.game, kuhn.policy("random"), kuhn.gto, 4000)
    with pytest.raises(SoulreadError, match=r"line \d+: the known strategy never plays"):
        soulread.scout(log, "Ann", known=("Ann", "gto"))
    assert not soulread.scout(log, "Bob", known=("Bob", "random"))["aivat"]["strategy_fits"]
