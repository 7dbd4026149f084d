import random
from dataclasses import replace

import numpy as np
import pyspiel
import pytest

from soulread.agents.fixed import as_agents
from soulread.agents.readers import Bayes, Reader
from soulread.arena.scores import exact_scores
from soulread.arena.scoring import Schedule, score
from soulread.games.sequence_form import realization_plan


class Switcher(Reader):
    """Plays `after_fold` if one of the last two hands ended in a fold, and `usual` otherwise."""

    length = 2

    def __init__(self, game, usual, after_fold):
        self.game, self.policies = game, (usual, after_fold)

    def evidence(self, seat):
        return np.array([[float(not ending.is_showdown)] for ending in self.game.terminals])

    def plans(self, seat, memory):
        return np.array([realization_plan(self.game.form, p) for p in self.policies])[
            (memory[:, 0] > 0).astype(int)
        ]


def play_matches(population, agent, matches, seed):
    game = population.game
    return score(
        game, agent, as_agents(game, population.opponents), Schedule(game.spec.match_hands, matches, seed)
    )


def only(population, *names):
    return replace(population, opponents=tuple(o for o in population.opponents if o.name in names))


def test_an_agent_that_ignores_its_read_scores_its_exact_value(population):
    few = only(population.suitless, "random", "passive1")
    gto = population.suitless.gto
    live, exact = (
        play_matches(few, Switcher(few.game, gto, gto), 2, 0),
        exact_scores(few.game, few.opponents, lambda _: gto),
    )
    assert np.allclose(live.chips, exact.chips) and np.allclose(live.wins, exact.wins)


def test_a_switching_agent_scores_what_it_wins_at_openspiels_table(kuhn):
    kuhn = kuhn.suitless
    game, rival = kuhn.game, kuhn.policy("bluff8")
    agent = Switcher(game, kuhn.policy("counter-bluff"), kuhn.policy("passive4"))
    second_action = [  # OpenSpiel's action 1 is a bet or a call.
        {
            key: sum(p[game.sequences(i)][[a in ("bet", "call") for a in game.situations[i].legal]])
            for i, key in enumerate(game.full.infosets)
        }
        for p in (*agent.policies, rival)
    ]
    rng, rules, folds, chips = random.Random(0), pyspiel.load_game("kuhn_poker"), [], []
    for _ in range(150_000):
        state, tables = rules.new_initial_state(), (second_action[2], second_action[any(folds[-2:])])
        for card in rng.sample(range(3), 2):
            state.apply_action(card)
        while not state.is_terminal():
            state.apply_action(
                int(rng.random() < tables[state.current_player()][state.information_state_string()])
            )
        folds.append(state.history()[-2:] == [1, 0])
        chips.append(state.returns()[1])

    ours = play_matches(only(kuhn, "bluff8"), agent, 20, seed=0).chips[1].mean()
    assert ours == pytest.approx(np.mean(chips), abs=3.5 * np.std(chips) / len(chips) ** 0.5)


@pytest.mark.parametrize(("length", "expected"), [(10, [0.117, 0.173]), (50, [0.142, 0.182])])
def test_bayes_earns_the_reference_figures(kuhn, length, expected):
    scores = play_matches(kuhn.suitless, Bayes(kuhn.suitless, length), matches=6, seed=1)
    seats = [scores.average(kuhn.weights, [seat]) for seat in (0, 1)]
    assert [seat["chips_per_hand"] for seat in seats] == pytest.approx(expected, abs=0.004)
    assert all(0 < seat["ci95"] < 0.005 for seat in seats)


def test_adding_an_opponent_changes_no_other_result(kuhn):
    agent = Switcher(kuhn.game.suitless, kuhn.gto, kuhn.policy("value"))
    before = np.random.get_state()[1].copy()  # noqa: NPY002
    alone = play_matches(only(kuhn, "value1"), agent, 2, seed=3)
    beside = play_matches(only(kuhn, "random", "value1"), agent, 2, seed=3)
    assert np.array_equal(alone.chips[:, 0], beside.chips[:, 1])
    assert not np.array_equal(alone.chips, play_matches(only(kuhn, "value1"), agent, 2, seed=4).chips)
    assert np.array_equal(before, np.random.get_state()[1])  # noqa: NPY002


def test_the_released_loop_gives_its_figures_in_the_full_game_too(leduc):
    from soulread.evaluation.live import play_matches as released

    few = only(leduc, "tight3")
    full, pooled = (
        released(few, Switcher(few.game, few.opponents[0].policy, few.opponents[0].policy), 2, 0)
        for few in (few, few.suitless)
    )
    assert np.allclose(full.chips, pooled.chips) and full.chips[0].mean() == pytest.approx(
        -full.chips[1].mean()
    )
