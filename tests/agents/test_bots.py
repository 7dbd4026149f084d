"""Our agents at OpenSpiel's table, and its bots at ours."""

import numpy as np
import pyspiel
import pytest
from open_spiel.python.bots.uniform_random import UniformRandomBot

import soulread

GOOFSPIEL = "goofspiel(num_cards=3,imp_info=True)"


def at_openspiel(game, bots, hands):
    return np.array([pyspiel.evaluate_bots(game.new_initial_state(), bots, hand) for hand in range(hands)])


@pytest.mark.parametrize(
    ("name", "agent", "seat"),
    [("leduc_poker", "counter-random", 1), (GOOFSPIEL, "counter-random", 1), ("kuhn_poker", "bluff3", 0)],
)
def test_a_policy_wins_its_exact_value_there(name, agent, seat):
    bots = [pyspiel.make_uniform_random_bot(1 - seat, 7)]
    bots.insert(seat, soulread.to_bot(name, agent, seat, seed=1))
    chips = at_openspiel(pyspiel.load_game(name), bots, 2500)[:, seat]
    exact = soulread.evaluate(name, agent, "random")[seat]["chips_per_hand"]
    assert chips.mean() == pytest.approx(exact, abs=3.5 * chips.std() / 50)


@pytest.mark.parametrize("name", ["kuhn_poker", "leduc_poker", GOOFSPIEL])
@pytest.mark.parametrize("seat", [0, 1])
def test_a_class_is_told_of_every_hand_there(name, seat):
    made = []

    class Diarist:
        def __init__(self, game, seat, rng):
            self.chips = []
            made.append(self)

        def act(self, decision):
            return dict.fromkeys(decision.legal, 1 / len(decision.legal))

        def observe(self, hand):
            self.chips.append(hand.chips)

    game, bots = pyspiel.load_game(name), [pyspiel.make_uniform_random_bot(1 - seat, 7)]
    bots.insert(seat, soulread.to_bot(game, Diarist, seat, seed=0))
    chips = at_openspiel(game, bots, 60)[:, seat]
    bots[seat].restart()
    [diarist] = made
    assert diarist.chips == chips.tolist()


def test_a_reader_keeps_its_memory_from_call_to_call():
    bots = [
        soulread.to_bot("kuhn_poker", name, seat, seed=0)
        for seat, name in enumerate(("adaptive", "passive4"))
    ]
    chips = at_openspiel(pyspiel.load_game("kuhn_poker"), bots, 4000)[:, 0]
    blind = soulread.evaluate("kuhn_poker", "gto", "passive4")[0]["chips_per_hand"]
    assert chips.mean() - 2 * chips.std() / chips.size**0.5 > blind


@pytest.mark.parametrize(
    "bot",
    [
        UniformRandomBot,
        lambda game, seat, rng: pyspiel.make_uniform_random_bot(seat, int(rng.integers(9999))),
    ],
)
def test_an_openspiel_bot_plays_here(bot):
    exact = soulread.evaluate("leduc_poker", "random", "gto")
    for row, truth in zip(soulread.evaluate("leduc_poker", bot, "gto", 50, 30), exact, strict=True):
        assert row["chips_per_hand"] == pytest.approx(truth["chips_per_hand"], abs=1.8 * row["ci95"])


def test_a_bot_that_reads_the_other_card_from_the_state_learns_nothing():
    class Peeker(pyspiel.Bot):
        def __init__(self, player_id):
            super().__init__()
            self.seat = player_id

        def step(self, state):
            cards = state.history()[:2]
            return int(cards[self.seat] > cards[1 - self.seat])

    for row, most in zip(
        soulread.evaluate("kuhn_poker", Peeker, "gto", 100, 10), (-1 / 18, 1 / 18), strict=True
    ):
        assert row["chips_per_hand"] <= most + row["ci95"]
