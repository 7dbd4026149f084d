import numpy as np
import pytest

from benchmarks.blueprint_leduc import leduc, solve, spiel_exploitability
from soulread.agents.holdem.bots import BOTS
from soulread.agents.holdem.tables.leaks import Shift, leaky
from soulread.arena.holdem.matches import play_match
from soulread.arena.holdem.table_matches import table_match
from soulread.core.errors import SoulreadError
from soulread.holdem.abstraction import traversal
from soulread.holdem.abstraction import tree as trees
from soulread.holdem.abstraction.traversal import Pass, traverse
from soulread.holdem.abstraction.tree import betting_tree
from soulread.holdem.rules import DEFAULT_RULES, Rules
from soulread.training.blueprint.responses import abstract_best_response, restricted_response

LEDUC_VALUE = -0.085606424078


def value(layout, deals, chances, threshold=0.0, seed=0):
    return traverse(layout, deals, Pass(0, chances, chances, chances[:0], 0.0, 0.0, threshold, seed)).mean()


def test_it_solves_leduc():
    layout, deals, lines = leduc()
    chances = solve(layout, deals, 3000)
    assert spiel_exploitability(layout, lines, chances) < 0.006
    assert value(layout, deals, chances) == pytest.approx(LEDUC_VALUE, abs=1e-3)


def test_following_only_some_lines_keeps_the_mean():
    layout, deals, _ = leduc()
    chances = solve(layout, deals, 20)
    sampled = [value(layout, deals, chances, 1.0, seed) for seed in range(4000)]
    assert np.std(sampled) > 0.05
    assert np.mean(sampled) == pytest.approx(value(layout, deals, chances), abs=3 * np.std(sampled) / 63)


def test_limbs_on_any_number_of_threads_give_the_same_strategy(monkeypatch):
    layout, deals, lines = leduc()
    monkeypatch.setattr(traversal, "SMALL_TREE", 0)
    solved = []
    for threads in "13":
        monkeypatch.setenv("OMP_NUM_THREADS", threads)
        solved.append(solve(layout, deals, 1200))
    assert np.array_equal(*solved)
    assert spiel_exploitability(layout, lines, solved[0]) < 0.03


def test_the_tree_has_the_known_number_of_decisions():
    tree = betting_tree(DEFAULT_RULES)
    assert np.bincount(tree.street[tree.branches > 0]).tolist() == [128, 992, 4320, 13_696]


def test_rules_with_too_many_sequences_are_refused(monkeypatch):
    monkeypatch.setattr(trees, "MAX_NODES", 1000)
    with pytest.raises(SoulreadError, match="betting sequences"):
        betting_tree(Rules(stack=99))


def test_a_table_match_agrees_with_dealing_hands(trained):
    calls = leaky(trained, (Shift("any", "call", 1),))
    won, ci95 = table_match(trained, calls, 2000, seed=0)
    dealt = play_match(trained, BOTS["always-call"], 8000, seed=0)
    assert won > ci95
    assert abs(won - dealt.mbb_per_hand) < 1.5 * np.hypot(ci95, dealt.ci95)


def test_confidence_buys_gain_with_risk(trained):
    folds = leaky(trained, (Shift("call", "fold", 0.8),))
    tables = [trained, *(restricted_response(trained, folds, p, 3000, seed=0)[0] for p in (0.3, 1.0))]
    gains = [table_match(table, folds, 2000, seed=1)[0] for table in tables]
    risks = [table_match(abstract_best_response(t, 2000, seed=2), t, 2000, seed=1)[0] for t in tables[1:]]
    assert gains[0] < gains[1] < gains[2]
    assert risks[0] < risks[1] / 2
