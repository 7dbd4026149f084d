"""Policies go to OpenSpiel through the policy file, as a user's would."""

import json

import numpy as np
import pyspiel
import pytest
from open_spiel.python.algorithms import discounted_cfr
from open_spiel.python.policy import TabularPolicy, python_policy_to_pyspiel_policy

import soulread
from soulread.formats.policy_file import write_policy
from soulread.games.cfr import converge
from soulread.games.exact import exploitability
from soulread.games.game import load_game

NUMBERS = {
    "kuhn_poker": {"check": 0, "fold": 0, "bet": 1, "call": 1},
    "leduc_poker": {"fold": 0, "check": 1, "call": 1, "bet": 2, "raise": 2},
}
GAMES = list(NUMBERS)


def spiel_table(path):
    content = json.loads(path.read_text())
    numbers = NUMBERS[content["game"]]
    return {key: {numbers[action]: p for action, p in row.items()} for key, row in content["policy"].items()}


def spiel_exploitability(name, path):
    game = pyspiel.load_game(name)
    policy = TabularPolicy(game)
    for key, row in spiel_table(path).items():
        policy.policy_for_key(key)[:] = [row.get(action, 0) for action in range(game.num_distinct_actions())]
    return pyspiel.exploitability(game, python_policy_to_pyspiel_policy(policy))


def spiel_chips_and_wins(state, tables, seat):
    if state.is_terminal():
        return np.array([state.returns()[seat], state.returns()[seat] > 0])
    if state.is_chance_node():
        branches = state.chance_outcomes()
    else:
        branches = tables[state.current_player()][state.information_state_string()].items()
    return sum(p * spiel_chips_and_wins(state.child(action), tables, seat) for action, p in branches)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("name", GAMES)
def test_arbitrary_policy_files(name, seed, arbitrary_policy, tmp_path):
    game, agent, rival = load_game(name), tmp_path / "agent.json", tmp_path / "rival.json"
    write_policy(agent, game, arbitrary_policy(game, seed))
    write_policy(rival, game, arbitrary_policy(game, seed + 100))

    assert soulread.exploitability(name, agent)["exploitability"] == pytest.approx(
        spiel_exploitability(name, agent)
    )
    rows = soulread.evaluate(name, agent, [rival])
    assert [row["seat"] for row in rows] == [0, 1]
    for row in rows:
        tables = {row["seat"]: spiel_table(agent), 1 - row["seat"]: spiel_table(rival)}
        expected = spiel_chips_and_wins(pyspiel.load_game(name).new_initial_state(), tables, row["seat"])
        assert [row["chips_per_hand"], row["win_rate"]] == pytest.approx(expected)

    best = soulread.evaluate(name, "best-response", [rival])
    assert np.mean([row["chips_per_hand"] for row in best]) == pytest.approx(
        spiel_exploitability(name, rival)
    )


@pytest.mark.parametrize(("name", "value"), [("kuhn_poker", -1 / 18), ("leduc_poker", -0.085606)])
def test_the_default_solver_reaches_its_target_by_openspiels_measure(name, value, tmp_path):
    result = soulread.solve(name, out=tmp_path / "solved.json")
    assert result["exploitability"] == pytest.approx(spiel_exploitability(name, tmp_path / "solved.json"))
    assert result["exploitability"] <= 1e-5
    assert result["value"] == pytest.approx(value, abs=1e-5)


@pytest.mark.parametrize("name", GAMES)
@pytest.mark.parametrize(("algorithm", "peer"), [("cfr", pyspiel.CFRSolver), ("cfr+", pyspiel.CFRPlusSolver)])
def test_iterates_match_openspiels(name, algorithm, peer):
    game = pyspiel.load_game(name)
    solver = peer(game)
    for ours in converge(load_game(name), algorithm, 8):
        solver.evaluate_and_update_policy()
        assert ours.exploitability == pytest.approx(pyspiel.exploitability(game, solver.average_policy()))


def test_discounted_iterates_match_openspiels():
    game, ours = pyspiel.load_game("kuhn_poker"), load_game("kuhn_poker")
    solver = discounted_cfr.DCFRSolver(game)
    for _ in range(30):
        solver.evaluate_and_update_policy()
    theirs = solver.average_policy()
    chances = [
        theirs.policy_for_key(key)[NUMBERS["kuhn_poker"][action]]
        for key, situation in zip(ours.infosets, ours.situations, strict=True)
        for action in situation.legal
    ]
    *_, last = converge(ours, "dcfr", 30)
    assert last.policy[1:] == pytest.approx(chances)
    assert last.exploitability == pytest.approx(exploitability(ours.form, np.array([1, *chances])))
