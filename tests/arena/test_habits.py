"""What an agent does against each style, held against OpenSpiel's own tree."""

from collections import Counter

import numpy as np
import pytest

from soulread.agents.fixed import Fixed, as_agents
from soulread.arena.habits import MOST_SITUATIONS, habits
from soulread.arena.matrix import STANDARD, Result
from soulread.arena.scoring import Schedule, score


class Unannounced:
    """A table that is not known to be one, so that its matches are played."""

    def __init__(self, game, policy):
        self.start = Fixed(game, policy).start


def measured(population, agent):
    game = population.game
    scores = score(game, agent, as_agents(game, population.opponents), Schedule(200, 12, 5), tally=True)
    found = habits(population, [Result("a", 0, STANDARD, scores, population)])
    return found.drop(columns="agent").set_index(["style", "situation", "action"])


def walked(population, policy, style):
    """The share of hands in which the agent takes each action of each situation."""
    game, taken = population.game.full, Counter()
    numbers = {infoset: number for number, infoset in enumerate(game.infosets)}

    def walk(state, reach, seat, policies):
        if state.is_chance_node():
            for card, chance in state.chance_outcomes():
                walk(state.child(card), reach * chance, seat, policies)
        elif not state.is_terminal():
            infoset, is_own = numbers[state.information_state_string()], state.current_player() == seat
            situation, chances = (
                game.situations[infoset],
                policies[is_own][game.pooled][game.sequences(infoset)],
            )
            names = game.spec.facing_actions if "fold" in situation.legal else game.spec.unopposed_actions
            for action in state.legal_actions():
                name, chance = names[action], chances[situation.legal.index(names[action])]
                taken[situation.key, name] += is_own * reach * chance
                walk(state.child(action), reach * chance, seat, policies)

    members = [
        (o, w) for o, w in zip(population.opponents, population.weights, strict=True) if o.style == style
    ]
    for opponent, weight in members:
        for seat in (0, 1):
            share = weight / sum(w for _, w in members)
            walk(game.spiel.new_initial_state(), share, seat, (opponent.policy, policy))
    return taken


def test_a_table_is_exact_and_its_commonest_situations_come_first(population, arbitrary_policy):
    known = population.suitless
    policy = arbitrary_policy(known.game, 3)
    found, taken = measured(known, Fixed(known.game, policy)).loc["passive"], walked(known, policy, "passive")
    reach = Counter()
    for (situation, _), share in taken.items():
        reach[situation] += share
    commonest = [share for _, share in reach.most_common(MOST_SITUATIONS) if share]
    assert list(found.groupby("situation", sort=False)["reach"].first()) == pytest.approx(commonest, abs=1e-4)
    assert list(found["probability"]) == pytest.approx(
        [taken[k] / reach[k[0]] for k in found.index], abs=1e-4
    )
    moves = dict(zip(((s.key, action) for s, action in known.game.moves), known.gto[1:], strict=True))
    assert list(found["equilibrium"]) == pytest.approx([moves[key] for key in found.index], abs=1e-4)
    assert not found["ci95"].any()


def test_the_intervals_of_played_matches_cover_the_exact_figures(kuhn, arbitrary_policy):
    known = kuhn.suitless
    policy = 0.6 * arbitrary_policy(known.game, 3) + 0.4 * known.policy("random")
    exact, played = (measured(known, kind(known.game, policy)) for kind in (Fixed, Unannounced))
    errors = (played - exact).dropna().abs()
    assert len(errors) == len(exact) and errors["reach"].max() < 0.04
    misses = errors["probability"] / played["ci95"]
    # Half of all errors are within 0.31 of a Student interval on twelve matches.
    assert np.mean(misses <= 1) > 0.85 and 0.2 < misses.median() < 0.45
