import json
import random

import numpy as np
import pytest
from click.testing import CliRunner
from pokerkit import HandHistory

from soulread.agents.holdem.bots import BOTS, SURELY
from soulread.arena.holdem import matches as arena
from soulread.cli.holdem import holdem
from soulread.commands import holdem as api
from soulread.core.errors import SoulreadError
from soulread.holdem.engine import CALL
from soulread.holdem.hands import join
from soulread.holdem.reads import COUNTS


def test_always_all_in_wins_most_hands_from_random_and_few_chips():
    result = api.match("always-all-in", "random", 200_000)
    assert result["win_rate"] == pytest.approx(0.74, abs=0.01)
    # Only folds pay: 1 chip a hand on the button and 1.4 in the big blind, of the 100 at stake.
    assert result["mbb_per_hand"] == pytest.approx(600, abs=2 * result["ci95"])


def test_known_results_are_exact():
    assert api.match("always-all-in", "always-fold", 402) == {
        "mbb_per_hand": 750,
        "ci95": 0,
        "win_rate": 1,
        "hands": 402,
    }
    assert api.match("always-all-in", "always-call", 1000)["mbb_per_hand"] == 0  # Duplicate deals cancel.


def test_equity_bot_earns_what_an_independent_version_did():
    result = api.match("equity-bot", "always-call", 20_000)
    assert result["mbb_per_hand"] == pytest.approx(3578, abs=2 * result["ci95"])


def shove(view):
    return BOTS["always-all-in"].probabilities(view)


@pytest.mark.parametrize(
    ("agent", "hands", "repeats"),
    [
        ("always-all-in", 40, 150),
        ("always-all-in", 8200, 20),
        pytest.param(shove, 4200, 15, marks=pytest.mark.slow),
    ],
)
def test_the_interval_matches_the_spread_between_seeds(agent, hands, repeats):
    results = [api.match(agent, "random", hands, seed) for seed in range(repeats)]
    spread = np.std([result["mbb_per_hand"] for result in results], ddof=1)
    assert np.mean([result["ci95"] for result in results]) == pytest.approx(2 * spread, rel=0.35)


def test_the_same_seed_gives_the_same_hands_and_touches_no_global_generator(tmp_path):
    before = random.getstate(), np.random.get_state()[1].tolist()  # noqa: NPY002
    for name, seed in (("a", 1), ("b", 1), ("c", 2)):
        api.match("random", "equity-bot", 50, seed, tmp_path / name)
    assert (tmp_path / "a").read_text() == (tmp_path / "b").read_text() != (tmp_path / "c").read_text()
    assert before == (random.getstate(), np.random.get_state()[1].tolist())  # noqa: NPY002


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize("second", ["always-call", "equity-bot"])
def test_exported_hands_replay_in_pokerkit_to_the_same_stacks(tmp_path, second):
    result = api.match("random", second, 410, export=tmp_path / "match.phhs")
    with (tmp_path / "match.phhs").open("rb") as file:
        histories = list(HandHistory.load_all(file))
    won = 0
    for history in histories:
        *_, final = history
        assert not final.status
        assert final.stacks == history.finishing_stacks
        won += final.stacks[history.players.index("random")] - 100
    assert len(histories) == 410
    assert won * 500 / 410 == pytest.approx(result["mbb_per_hand"])


def test_built_in_agents_play_each_deal_from_both_seats(monkeypatch):
    monkeypatch.setattr(arena, "PARALLEL_SITTINGS", 2)
    batches = []
    arena.play_match(BOTS["always-call"], BOTS["always-all-in"], 1300, 0, watch=batches.append)
    hands = join(batches)
    assert len(np.unique(hands.cards, axis=0)) * 2 == len(hands.seat) == 1300
    assert (hands.cards[::2] == hands.cards[1::2]).all()
    assert (hands.seat[::2] != hands.seat[1::2]).all()


def test_a_users_agent_meets_no_deal_twice_and_its_reads_last_200_hands(monkeypatch):
    monkeypatch.setattr(arena, "PARALLEL_SITTINGS", 2)
    seen, batches = [], []

    class Watcher:
        def probabilities(self, view):
            seen.append(view.read[:, :COUNTS].sum(axis=1).max())
            return SURELY[np.full(len(view.hole), CALL)]

    arena.play_match(Watcher(), BOTS["always-all-in"], 1100, 0, watch=batches.append)
    hands = join(batches)
    assert len(np.unique(hands.cards, axis=0)) == len(hands.seat) == 1100
    assert (hands.seat[::2] != hands.seat[1::2]).all()
    assert max(seen) == 199  # One all-in a hand.


@pytest.mark.parametrize(
    ("hands", "message"), [(101, "even"), (0, "from 2"), (10**12, "100,000,000"), (2.5, "whole")]
)
def test_bad_numbers_of_hands_are_refused(hands, message):
    with pytest.raises(SoulreadError, match=message):
        api.match("random", "random", hands)


def test_the_commands_print_the_contracts_json():
    def printed(line):
        return json.loads(
            CliRunner().invoke(holdem, [*line.split(), "--json"], catch_exceptions=False).stdout
        )

    assert printed("equity AhKh QsQc --board 2h7h9c3d") == {"equity": pytest.approx(15 / 44)}
    assert printed("match random equity-bot --hands 2 --seed -3") == api.match("random", "equity-bot", 2, -3)
    assert list(printed("match random random --hands 4")) == ["mbb_per_hand", "ci95", "win_rate", "hands"]
