"""Games that the library never names, held against OpenSpiel."""

import itertools
import json
import os
import sys

import numpy as np
import pyspiel
import pytest
from open_spiel.python.algorithms import exploitability as theirs

import soulread
from soulread.core.errors import SoulreadError
from soulread.formats.policy_file import read_policy, write_policy
from soulread.formats.situations import parse_situation
from soulread.games import guard, walk
from soulread.games.exact import exploitability
from soulread.games.game import load_game
from soulread.games.sequence_form import uniform_policy
from soulread.games.spiel import from_openspiel, to_openspiel
from soulread.games.tree import CHANCE, TERMINAL
from soulread.games.visible import decision_text, hand_features, lookalikes, seen_hand
from soulread.opponents.rules import make_policy

GAMES = [
    "dark_hex(board_size=2)",
    "blotto(coins=3,fields=2)",
    "oshi_zumo(coins=4,min_bid=1,size=1)",
    "nim(pile_sizes=1;2;2)",
    "misere(game=kuhn_poker())",
    "goofspiel(imp_info=True,num_cards=3,returns_type=point_difference)",
]
# Payoffs add up to 10. Chance matters after both have moved, and the second action reads as a formula.
AUCTION = """EFG 2 R "Auction" { "A" "B" } ""
p "" 1 1 "one" { "Up" "=Down" } 0
p "" 2 1 "two" { "Left" "Right" } 0
c "" 1 "" { "Heads" 0.25 "Tails" 0.75 } 0
t "" 1 "" { 10 0 }
t "" 2 "" { 6 4 }
t "" 3 "" { 2 8 }
p "" 2 1 "two" { "Left" "Right" } 0
t "" 4 "" { 4 6 }
t "" 5 "" { 9 1 }
"""


@pytest.mark.parametrize("name", GAMES)
def test_exploitability_is_openspiels(name, arbitrary_policy):
    game = load_game(name)
    policy = arbitrary_policy(game, seed=1)
    expected = theirs.exploitability(game.spiel, to_openspiel(game, policy))
    assert exploitability(game.form, policy) == pytest.approx(expected)


@pytest.mark.parametrize("name", GAMES[:2])
def test_a_solved_table_is_an_equilibrium_to_openspiel(name, tmp_path):
    soulread.solve(name, target=1e-3, out=tmp_path / "solved.csv")
    soulread.convert(name, tmp_path / "solved.csv", tmp_path / "table.json", "openspiel")
    table = json.loads((tmp_path / "table.json").read_text())
    assert pyspiel.exploitability(load_game(name).spiel, table) <= 1e-3


@pytest.mark.parametrize("kind", ["json", "csv", "openspiel"])
@pytest.mark.parametrize("name", GAMES)
def test_a_policy_survives_each_format(name, kind, arbitrary_policy, tmp_path):
    game = load_game(name)
    policy = arbitrary_policy(game, seed=2)
    write_policy(tmp_path / "policy", game, policy, kind)
    assert read_policy(tmp_path / "policy", game) == pytest.approx(policy)


def test_a_constant_sum_game_from_a_file(tmp_path):
    path = tmp_path / "Auction.efg"
    path.write_text(AUCTION)
    name, out = f"efg_game(filename={path})", tmp_path / "solved.csv"
    # The matrix is [[7, 2], [4, 9]], whose value is (63 - 8) / 10.
    assert soulread.solve(name, out=out)["value"] == pytest.approx(5.5 - 5, abs=1e-4)
    assert ",'=Down," in out.read_text()
    assert soulread.exploitability(name, out)["exploitability"] <= 1e-5
    assert not load_game(name).spec.is_fixed


def test_seats_that_share_an_information_state_keep_their_own_policies(tmp_path):
    class State(pyspiel.State):
        def current_player(self):
            return pyspiel.PlayerId.TERMINAL if self.is_terminal() else len(self.history())

        def is_terminal(self):
            return len(self.history()) == 2

        def returns(self):
            return [1, -1] if len(set(self.history())) == 1 else [-1, 1]

        def _legal_actions(self, _):
            return [0, 1]

        def _apply_action(self, _):
            pass

        def _action_to_string(self, *_):
            return "Coin"

        def information_state_string(self, _=None):
            return ""

    class Pennies(pyspiel.Game):
        def __init__(self, params=None):
            super().__init__(kind, pyspiel.GameInfo(2, 0, 2, -1, 1, 0, 2), params or {})

        def new_initial_state(self):
            return State(self)

    T = pyspiel.GameType
    traits = T.Dynamics.SEQUENTIAL, T.ChanceMode.DETERMINISTIC, T.Information.IMPERFECT_INFORMATION
    kind = T(
        "pennies", "Pennies", *traits, T.Utility.ZERO_SUM, T.RewardModel.TERMINAL, 2, 2, True, *[False] * 3
    )
    pyspiel.register_game(kind, Pennies)
    game, policy = load_game("pennies"), np.array([1, 1, 0, 0.25, 0.75])
    assert game.infosets == ("", "") and game.situations[0].legal == ("Coin (0)", "Coin (1)")
    for suffix in ("json", "csv"):
        write_policy(tmp_path / f"own.{suffix}", game, policy)
        assert read_policy(tmp_path / f"own.{suffix}", game) == pytest.approx(policy)
    with pytest.raises(SoulreadError, match="Both seats"):
        to_openspiel(game, policy)


@pytest.mark.parametrize("name", ["kuhn_poker", *GAMES[-2:]])
def test_the_tree_is_openspiels(name):
    game = load_game(name)
    tree = game.tree
    for node, (player, index, first, count) in enumerate(zip(*tree[:4], strict=True)):
        state, children = game.state_at(node), slice(first, first + count)
        assert sorted(tree.action[children]) == state.legal_actions() and (first > node or not count)
        if player == TERMINAL:
            assert game.form.payoff[index] == state.returns()[0]
        elif player == CHANCE:
            assert tree.probability[children].tolist() == [p for _, p in state.chance_outcomes()]
        else:
            assert (player, game.infosets[index]) == (
                state.current_player(),
                state.information_state_string(),
            )


@pytest.mark.parametrize("seat", [0, 1])
@pytest.mark.parametrize("name", ["leduc_poker", GAMES[0], GAMES[4]])
def test_lookalikes_share_all_that_a_seat_is_given(name, seat):
    game = load_game(name)
    classes = lookalikes(game, seat)
    first = np.unique(classes, return_index=True)[1][classes]
    assert classes.max() + 1 < classes.size
    for values in (game.form.payoff, game.form.last[seat], hand_features(game, seat).toarray()):
        assert (values == values[first]).all()
    assert (game.suitless.form.payoff[game.pooled_terminals] == game.form.payoff).all()


def test_a_seat_is_told_only_the_bids_that_it_can_deduce():
    game = load_game("goofspiel(imp_info=True,num_cards=4,points_order=descending)")
    bids = ("Bid 4", "Bid 1", "Bid 3", "Bid 2", "Bid 1", "Bid 3")
    terminal = [t.rounds[0] for t in game.terminals].index(bids)
    assert [name for _, name in seen_hand(game, 0, terminal).actions] == [
        "Bid 4",
        "?",
        "Bid 3",
        "?",
        "Bid 1",
        "?",
    ]
    assert "P1 hand" not in seen_hand(game, 0, terminal).text + decision_text(game, 1)


def test_a_poker_card_is_seen_only_at_a_showdown():
    game = load_game("leduc_poker")
    for number, terminal in list(enumerate(game.terminals))[::97]:
        shown = terminal.cards[1] if terminal.is_showdown else "?"
        assert seen_hand(game, 0, number).cards == (terminal.cards[0], shown, *terminal.board)


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        (" Dark_Hex( Board_Size = 2, ) ", GAMES[0]),
        ("kuhn_poker(players=2)", "kuhn_poker"),
        ("turn_based_simultaneous_game(game=blotto(fields=2,coins=3,players=2))", GAMES[1]),
    ],
)
def test_every_spelling_is_one_game(typed, name):
    assert load_game(typed) is load_game(name) is load_game(load_game(name).spiel)


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("chess", "too large"),
        ("goofspiel", "too large.*num_cards"),
        ("kuhn_poker(players=3)", "not a two-player game"),
        ("matrix_pd", "not a zero-sum game"),
        ("liars_dice_ir(dice_sides=3)", "perfect recall"),
        ("pig", "no information states"),
        ("negotiation", "samples its chance"),
        ("goofspiel(points_order=up)", "Unrecognized points_order"),
        ("goofspiel(num_cards=0)", "no outcome"),
        ("goofspiel(cards=3)", "Did you mean 'num_cards'"),
        ("goofspiel(imp_info=maybe)", "True or False"),
        ("goofspiel(num_cards=3", "Cannot read"),
    ],
)
def test_a_game_that_does_not_fit_is_refused_with_the_reason_and_no_noise(name, reason, capfd):
    with pytest.raises(SoulreadError, match=reason):
        load_game(name)
    assert capfd.readouterr() == ("", "")


def test_the_walk_itself_holds_to_the_limit(monkeypatch):
    spec = load_game(GAMES[1]).spec
    monkeypatch.setattr(walk, "MAX_TERMINALS", 15)
    with pytest.raises(SoulreadError, match="too large"):
        walk.walk_game(spec)


def test_an_abort_becomes_a_message():
    with pytest.raises(SoulreadError, match="OpenSpiel cannot play mine"):
        guard.guarded(os.abort, "mine")


def test_a_policy_with_memory_is_not_frozen_into_a_table():
    calls = itertools.count()
    with pytest.raises(SoulreadError, match="`act` and `observe`"):
        from_openspiel(load_game("kuhn_poker"), lambda _: {next(calls) % 2: 1.0}, "mine")


def test_a_situation_is_found_on_one_line_or_several():
    game = load_game(GAMES[-1])
    for typed in (
        game.infosets[40],
        game.situations[40].key.upper(),
        decision_text(game, 40).split("State: ")[1],
    ):
        assert parse_situation(game, typed) == 40
    with pytest.raises(SoulreadError, match=r"not a situation.*such as 'Current player"):
        parse_situation(game, "queen")


@pytest.mark.parametrize(
    ("rule", "expected"), [("early", [4, 1, 1]), ("late", [1, 1, 4]), ("noisy", [2, 2, 2])]
)
def test_a_leaning_moves_its_share_of_the_equilibrium(rule, expected):
    game = load_game("matrix_rps")
    policy = make_policy(game, rule, {"t": 0.5}, lambda: uniform_policy(game.form))
    assert policy[game.sequences(1)] * 6 == pytest.approx(expected)
    with pytest.raises(SoulreadError, match="needs Kuhn or Leduc"):
        make_policy(game, "tight", {"t": 0.5}, lambda: policy)


def test_a_policy_file_gets_no_module_imported(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "named_in_a_file.py").write_text("open('imported', 'w').close()")
    (tmp_path / "p.json").write_text('{"format": 1, "game": "named_in_a_file:matrix_rps", "policy": {}}')
    with pytest.raises(SoulreadError, match="this is a policy for"):
        read_policy("p.json", load_game("matrix_rps"))
    assert not (tmp_path / "imported").exists()
    monkeypatch.setattr("sys.path", list(sys.path))
    assert load_game("named_in_a_file:matrix_rps").spiel.num_players() == 2
    assert (tmp_path / "imported").exists()


def test_a_key_of_params_names_a_game_and_its_rules_file_is_tracked(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for folder in ("stages", "opponents"):
        (tmp_path / folder).mkdir()
    (tmp_path / "stages" / "opponents.py").touch()
    for name, text in {"a": AUCTION, "b": AUCTION.replace("9 1", "8 2")}.items():
        (tmp_path / "opponents" / f"{name}.efg").write_text(text)
    (tmp_path / "params.yaml").write_text(
        "games:\n  a: {openspiel: 'efg_game(filename=opponents/a.efg)', rules: Guess.}\n"
        "  b: {openspiel: 'efg_game(filename=opponents/b.efg)'}\n"
    )
    game = load_game("a")
    assert (game.name, game.spec.short_rules) == ("a", "Guess.")
    assert game.fingerprint != load_game("b").fingerprint
    assert len(soulread.evaluate("a", "counter-late")) == 2 * 8
