from itertools import permutations

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import soulread
from soulread.core.errors import SoulreadError
from soulread.games.exact import exploitability
from soulread.opponents.counter_graph import MAX_CYCLES, counter_graph, cycle_edges, find_cycles
from soulread.opponents.population import read_population, write_population
from soulread.opponents.rules import SHIFTS, make_policy


def test_only_the_gto_style_is_unexploitable(population):
    for opponent in population.opponents:
        assert (exploitability(population.game.form, opponent.policy) <= 1e-5) == (opponent.style == "gto")


@pytest.mark.parametrize(
    ("rule", "situation", "expected"),
    [
        ("tight", "Q:bet", {"call": 1 / 6, "raise": 1 / 6, "fold": 2 / 3}),
        ("tight", "QQ:check,check/", {"check": 0.5, "bet": 0.5}),
        ("loose", "J:", {"check": 0.25, "bet": 0.75}),
        ("loose", "K:", {"check": 0.5, "bet": 0.5}),
        ("loose", "K:bet", {"call": 0.5, "raise": 1 / 3, "fold": 1 / 6}),
        ("passive", "K:bet", {"call": 0.5, "raise": 1 / 6, "fold": 1 / 3}),
        ("aggressive", "J:bet", {"call": 1 / 6, "raise": 2 / 3, "fold": 1 / 6}),
        ("aggressive", "J:bet,raise", {"call": 0.5, "fold": 0.5}),
    ],
)
def test_half_a_shift_from_uniform_play(leduc, rule, situation, expected):
    game = leduc.game
    policy = make_policy(game, rule, {"t": 0.5}, lambda: leduc.policy("random"))
    found = {action: p for (s, action), p in zip(game.moves, policy[1:], strict=True) if s.key == situation}
    assert found == pytest.approx(expected)


@given(st.sampled_from(list(SHIFTS)), st.floats(0, 1))
def test_a_shifted_policy_is_a_policy(leduc, rule, t):
    policy = make_policy(leduc.game, rule, {"t": t}, lambda: leduc.gto)
    assert policy.min() >= 0 and np.allclose(np.add.reduceat(policy, leduc.game.form.action_start[:-1]), 1)


@pytest.mark.parametrize(
    ("rule", "args", "message"),
    [
        ("tigth", {}, "Did you mean 'tight'"),
        ("tight", {"t": 2}, "args.t"),
        ("uniform", {"t": 1}, "unknown param"),
    ],
)
def test_a_bad_opponent_is_explained(leduc, rule, args, message):
    with pytest.raises(SoulreadError, match=message):
        make_policy(leduc.game, rule, args, lambda: leduc.gto)


def test_a_population_survives_its_folder(kuhn, tmp_path):
    write_population(tmp_path, kuhn)
    loaded = read_population(tmp_path, kuhn.game)
    assert np.array_equal(loaded.weights, kuhn.weights)
    assert np.allclose(loaded.blend(loaded.weights), kuhn.blend(kuhn.weights))


def test_the_best_responses_hold_a_cycle_and_the_papers_mixture_none():
    ring = ["counter-bluff", "counter-passive", "counter-value"]
    assert soulread.cycles("kuhn_poker", ring) == {"cycles": [ring]}
    assert soulread.cycles("kuhn_poker", ["gto", "counter-bluff", "random"]) == {"cycles": []}


def test_payoffs_within_the_tolerance_make_no_edge(kuhn):
    equilibria = {name: kuhn.policy(name) for name in ("gto1", "gto2", "gto3")}
    assert not counter_graph(kuhn.game.form, equilibria, tolerance=1e-9).edges


@given(
    st.sets(st.tuples(st.integers(0, 5), st.integers(0, 5)).filter(lambda edge: edge[0] < edge[1])),
    st.randoms(),
)
def test_cycles_of_every_length_are_found(pairs, rng):
    graph = nx.DiGraph()
    graph.add_nodes_from(map(str, range(6)))
    graph.add_edges_from(tuple(map(str, rng.sample(pair, 2))) for pair in sorted(pairs))
    rings = [list(ring) for size in range(3, 7) for ring in permutations(graph, size) if ring[0] == min(ring)]
    assert find_cycles(graph) == [
        ring for ring in rings if all(graph.has_edge(*e) for e in cycle_edges(ring))
    ]


def test_a_tangle_of_cycles_is_cut_short():
    graph = nx.relabel_nodes(nx.tournament.random_tournament(40, seed=0), str)
    assert len(find_cycles(graph)) == MAX_CYCLES
