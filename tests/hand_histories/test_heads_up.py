"""A heads-up player's estimate around the blueprint, and the counter-strategy to it."""

import json
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from scipy.optimize import approx_fprime

import soulread
from benchmarks.counters import write_log
from soulread.agents.holdem.loading import load_agent
from soulread.agents.holdem.tables.leaks import POSTFLOP, Shift, leaky
from soulread.cli import soulread as cli
from soulread.commands import scout_heads_up
from soulread.core.errors import SoulreadError
from soulread.formats.hand_histories.log import HandLog
from soulread.holdem.abstraction.layout import look_up
from soulread.holdem.abstraction.tree import betting_tree
from soulread.holdem.engine import CALL, FOLD
from soulread.holdem.rules import DEFAULT_RULES
from soulread.holdem.showdown import hand_rank
from soulread.scouting.holdem.heads_up import habits
from soulread.scouting.holdem.heads_up.estimate import Estimate
from soulread.scouting.holdem.heads_up.evidence import SLIP, gather, weigh
from soulread.scouting.holdem.heads_up.hands import heads_up_hand
from soulread.scouting.holdem.heads_up.lines import follow
from soulread.training.counter import Effort

CASES = Path(__file__).with_name("cases")
EVERYWHERE = habits.Scope((0, 1, 2, 3), (0, 1), (0, 1, 2, 3))
TO_THE_RIVER = "p2 cbr 40, p1 cc, d db 2c7dTs, p1 cc, p2 cc, d db 3h, p1 cc, p2 cc, d db Ks, p1 cbr 80"


@pytest.fixture(scope="module")
def blueprint():
    return load_agent("blueprint")


@pytest.fixture
def kept(saved):
    """Hands at blinds of 10/20, as they are kept for the player in `seat`."""

    def read(*hands, seat=0, stacks=(1000, 1000), antes=0):
        head = f"variant = 'NT'\nantes = {antes}\nblinds_or_straddles = [10, 20]\nmin_bet = 20\n"
        head += f"starting_stacks = {list(stacks)}\n"
        text = "".join(f"[{n}]\n{head}actions = {hand.split(', ')}\n" for n, hand in enumerate(hands))
        return [heads_up_hand(played, seat) for played in HandLog(saved(text))]

    return read


def dealt(path, player, other, hands):
    write_log(path, player, other, hands, seed=1000)
    return [heads_up_hand(played, played.hand.names.index("player")) for played in HandLog(path)]


def test_short_stacks_and_antes_are_left_out(kept):
    assert kept("p2 f", stacks=(480, 9000)) == kept("p2 f", antes=1) == [None]
    assert kept("p2 f", stacks=(500, 9000))[0].depth == 25


def test_a_size_between_two_is_mapped_pseudo_harmonically(kept):
    tree = betting_tree(DEFAULT_RULES)
    lines = follow(tree, kept("p2 cbr 50, p1 f", seat=1) * 4000, np.random.default_rng(0))
    assert np.mean(tree.action[np.ravel(lines.taken)] == CALL + 1) == pytest.approx(3 / 7, abs=0.025)
    assert (lines.decisions, lines.bets, lines.near_bets) == (4000, 4000, 0)


def test_a_line_ends_where_the_trees_stacks_do(kept):
    tree = betting_tree(DEFAULT_RULES)
    hands = kept("p2 cbr 2000, p1 cc, d db 2c7dTs, p1 cbr 500, p2 f", stacks=(9000, 9000))
    lines = follow(tree, hands, np.random.default_rng(0))
    assert (tree.action[lines.taken[0]].tolist(), lines.decisions) == ([CALL], 2)


@pytest.mark.parametrize(
    ("ending", "is_possible"),
    [
        ("p2 f", lambda hole, board: True),
        ("p2 f, p1 sm 4c5c", lambda hole, board: True),  # A bluff that is shown off.
        ("p2 cc, p1 sm 4c5c, p2 sm TcTd", lambda hole, board: hole == (8, 12)),
        (
            "p2 cc, p2 sm 7c8c, p1 sm",
            lambda hole, board: (
                not {20, 24} & {*hole} and hand_rank(hole + board) < hand_rank((20, 24, *board))
            ),
        ),
    ],
    ids=["hidden", "shown by choice", "shown down", "mucked"],
)
def test_the_likelihood_is_the_mean_over_the_possible_holdings(blueprint, kept, ending, is_possible):
    hands, spots = kept(f"{TO_THE_RIVER}, {ending}", "p2 f"), habits.Spots(blueprint)
    taken, tree = follow(blueprint.layout.tree, hands, np.random.default_rng(0)).taken, blueprint.layout.tree
    board, player = hands[0].board, leaky(blueprint, (Shift("any", "big", 0.5, POSTFLOP, (0, 0.6)),))
    deck = [card for card in range(52) if card not in board]
    holes = np.array([hole for hole in combinations(deck, 2) if is_possible(hole, board)], np.int8)
    chances = np.ones(len(holes))
    for child in taken[0]:
        nodes = np.full(len(holes), tree.parent[child])
        buckets = player.abstraction.find(holes, np.tile(board, (len(holes), 1)), tree.street[nodes])
        chances *= look_up(player.layout, player.weights, nodes, *buckets, 5)[:, tree.action[child]] + SLIP
    habit = habits.Habit(EVERYWHERE._replace(streets=POSTFLOP), (0, 1, 2, 3, 4), CALL + 2, range(6))
    found, _ = weigh(gather(spots, hands, taken), spots.transfers({habit: np.log(2)}))
    assert found == pytest.approx(np.log(chances.mean()), abs=0.03)  # A table rounds its probabilities.


def test_the_gradient_of_competing_habits():
    rates, weights = np.random.default_rng(0).random((2, 4, 4)) * [1 - np.eye(4), np.ones((4, 4))]
    assert habits.transfers_at(rates).sum(axis=1) == pytest.approx(1)
    numerical = approx_fprime(rates.ravel(), lambda x: (habits.transfers_at(x.reshape(4, 4)) * weights).sum())
    assert habits.rate_gradient(rates, weights).ravel() == pytest.approx(numerical, abs=1e-5)


@pytest.mark.slow
def test_a_planted_leak_is_found_though_its_cards_are_never_shown(blueprint, tmp_path):
    assert Estimate(blueprint, dealt(tmp_path / "sound.phhs", blueprint, blueprint, 1000)).rates == {}
    player = leaky(blueprint, (Shift("call", "fold", 0.7, POSTFLOP),))
    estimate = Estimate(blueprint, dealt(tmp_path / "leaky.phhs", player, blueprint, 2000))
    ((habit, rate),) = estimate.rates.items()
    assert (habit.sources, habit.target, habit.scope.streets) == ((CALL,), FOLD, POSTFLOP)
    assert 1 - np.exp(-rate) == pytest.approx(0.7, abs=0.1)
    assert estimate.leaks()[habit]["leak"].startswith("folds instead of calling after the flop")
    error, leak = (
        abs(one.chances() - player.chances()).sum() for one in (estimate.player(blueprint), blueprint)
    )
    assert error < leak / 3


@pytest.mark.slow
def test_the_counter_strategy_beats_the_blueprint_and_plays_everywhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(scout_heads_up, "EFFORT", Effort(1500, 500, 200, 200))
    soulread.holdem_match("always-call", "blueprint", 400, export="log.phhs", hide_cards=True)

    def run(line, typed=""):
        result = CliRunner().invoke(cli, line.split(), input=typed)
        assert result.exit_code == 0, result.output
        return result.stdout

    printed = run(
        "scout log.phhs --player always-call --out counter --max-exploitability none --page page.html"
    )
    assert "measured and not guaranteed" in printed
    page = Path("page.html").read_text()
    assert (
        page.index("Heads-up, the player")
        < page.index("folds to 0% of river bets")
        < page.index("after any rake")
    )
    won, usual = (soulread.holdem_match(agent, "always-call", 1000) for agent in ("counter", "blueprint"))
    assert won["mbb_per_hand"] - won["ci95"] > usual["mbb_per_hand"] + usual["ci95"]
    assert "in 1 hands" in run("play holdem --agent counter --hands 1 --seed 0", "c\n" * 9)

    found = json.loads(run("scout log.phhs --player always-call --out counter --max-exploitability 0 --json"))
    assert found["heads_up"]["counter"]["is_blueprint"]
    assert np.array_equal(load_agent("counter").weights, load_agent("blueprint").weights)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"out": "notes"}, "holds other files"),
        ({"out": "trained"}, "holds other files"),
        ({"out": "."}, "holds other files"),
        ({"out": "notes/.keep"}, "Cannot write"),
        ({"out": "new", "page": "new/page.html"}, "for the counter-strategy alone"),
        ({"out": "new"}, "needs heads-up no-limit hands"),
    ],
)
def test_a_counter_strategy_replaces_nothing_else(tmp_path, monkeypatch, saved, options, message):
    monkeypatch.chdir(tmp_path)
    files = [
        saved("{}", name) for name in ("notes/.keep", "trained/agent.json", "trained/weights.safetensors")
    ]
    with pytest.raises(SoulreadError, match=message):
        soulread.scout(CASES / "uncalled-bet.phh", "p1", **options)
    assert {path for path in tmp_path.rglob("*") if path.is_file()} == set(files)
