import json

import numpy as np
import pytest
from safetensors.numpy import load_file, save_file

from soulread.agents.holdem.bots import BOTS
from soulread.agents.holdem.loading import load_agent
from soulread.agents.holdem.tables import evidence
from soulread.agents.holdem.tables.adaptive import BLUEPRINT
from soulread.agents.holdem.tables.config import AdaptiveConfig
from soulread.agents.holdem.tables.families import held_out_players
from soulread.agents.holdem.tables.leaks import leaky
from soulread.agents.holdem.tables.opponent_types import TYPES
from soulread.arena.holdem.matches import play_match
from soulread.core.errors import SoulreadError
from soulread.holdem.abstraction.equities import HOLDINGS
from soulread.holdem.engine import act, post_blinds
from soulread.holdem.results import results_for
from soulread.holdem.rules import Rules
from soulread.holdem.vector_env import VectorEnv
from soulread.holdem.view import View, visible_board
from soulread.training.blueprint.repertoire import train_adaptive


@pytest.fixture(scope="module")
def adaptive(trained, tiny):
    config = AdaptiveConfig(buckets=tiny.buckets, base_boards=4096, boards=512, test_boards=40)
    return train_adaptive(trained, config, seed=1)[0]


@pytest.fixture
def small_gains_count(monkeypatch):
    """Stacks of three big blinds leave little to win."""
    monkeypatch.setattr("soulread.agents.holdem.tables.adaptive.LEAST_GAIN", 20.0)


def sit(agent, opponent, hands, tables=20):
    env = VectorEnv(tables, np.random.default_rng(0), agent.rules)
    return [env.play(agent, opponent) for _ in range(hands)]


def views(table, hands, row, holes):
    """What the opponent saw at each of its turns, had it held each of `holes`, and what it did."""
    betting, now = hands.betting[row], post_blinds(len(holes), rules=table.rules)
    for action in betting["turn_action"][: betting["turn"]]:
        if now["seat"][0] != hands.seat[row]:
            board = visible_board(np.tile(hands.board[row], (len(holes), 1)), now["street"])
            yield View(now.copy(), holes, board, None, None, None), action
        act(now, np.arange(len(holes)), np.full(len(holes), action, np.int64))


@pytest.mark.parametrize(
    ("bot", "kind"), [("random", "plays at random"), ("always-all-in", "only goes all in")]
)
def test_a_leak_can_make_a_bot(trained, bot, kind):
    (hands,), made = sit(trained, BOTS["random"], 1), leaky(trained, TYPES[kind])
    seen = [view for row in range(20) for view, _ in views(trained, hands, row, hands.hole[row : row + 1])]
    assert len(seen) > 10
    for view in seen:
        assert made.probabilities(view) == pytest.approx(BOTS[bot].probabilities(view))


def test_no_held_out_player_is_a_type():
    assert not {leak for _, leak in held_out_players(5, seed=0)} & set(TYPES.values())


def test_likelihoods_sum_over_the_holdings_that_were_not_shown(trained):
    leaks = [TYPES[name] for name in ("no leak", "seldom bluffs, much", "plays its cards face up")]
    (hands,), tables = sit(trained, BOTS["random"], 1), [leaky(trained, leak) for leak in leaks]
    results, start = results_for(hands), np.random.default_rng(0).integers(evidence.STRIDE)
    found = evidence.Evidence(trained, leaks).likelihoods(results, np.random.default_rng(0))
    assert 0 < hands.showdown.sum() < 20
    for row in range(20):
        holes = HOLDINGS[start :: evidence.STRIDE].astype(np.int8)
        holes = holes[~np.isin(holes, [*results.hole[row], *results.board[row]]).any(axis=1)]
        holes = results.shown[row : row + 1] if hands.showdown[row] else holes
        chances = np.ones((len(leaks), len(holes)))
        for view, action in views(trained, hands, row, holes):
            chances *= [table.probabilities(view)[:, action] + evidence.TREMBLE for table in tables]
        assert found[row] == pytest.approx(chances.sum(axis=1), rel=1e-4)


def test_it_starts_as_the_blueprint_and_reads_a_bot(adaptive, small_gains_count):
    adaptive.start_sittings(np.arange(20), np.zeros(20), np.random.default_rng(0))
    assert (adaptive.playing[:20] == BLUEPRINT).all()
    sit(adaptive, BOTS["always-fold"], 30)
    assert all(adaptive.describe(table).startswith("only folds") for table in range(20))
    assert (adaptive.playing[:20] != BLUEPRINT).all()


def test_losses_send_it_back_to_the_blueprint(adaptive, small_gains_count, monkeypatch):
    monkeypatch.setattr(
        adaptive, "repertoire", adaptive.repertoire._replace(risks=adaptive.repertoire.risks + 10)
    )
    results = results_for(sit(adaptive, BOTS["always-fold"], 30)[-1])
    adaptive.observe_hands(results._replace(chips=np.where(np.arange(20) < 10, -10_000, 0)))
    assert (adaptive.playing[:20] == BLUEPRINT).tolist() == [True] * 10 + [False] * 10


def test_a_saved_agent_plays_the_same_match(adaptive, trained, tmp_path):
    for name, agent in {"adaptive": adaptive, "table": trained}.items():
        agent.save(tmp_path / name)
        matches = [
            play_match(one, BOTS["random"], 200, seed=0) for one in (agent, load_agent(tmp_path / name))
        ]
        assert matches[0] == matches[1]


@pytest.mark.parametrize("name", ["table", "base table", "response 0", "centres 2", "strengths 0", "gains"])
def test_a_cut_tensor_is_refused(adaptive, tmp_path, name):
    adaptive.save(tmp_path / "agent")
    tensors = load_file(file := tmp_path / "agent/weights.safetensors")
    save_file(tensors | {name: tensors[name][: len(tensors[name]) // 2]}, file)
    with pytest.raises(SoulreadError, match="is damaged"):
        load_agent(tmp_path / "agent")


def test_a_table_under_other_rules_is_refused(trained, tmp_path):
    trained.save(tmp_path / "agent")
    settings = json.loads((file := tmp_path / "agent/agent.json").read_text())
    file.write_text(json.dumps(settings | {"rules": settings["rules"] | {"stack": 20}}))
    with pytest.raises(SoulreadError, match="its rules need"):
        load_agent(tmp_path / "agent")


def test_the_packaged_agents_load_anywhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    acpc = Rules(stack=20_000, small_blind=50, big_blind=100)
    assert [load_agent(name).rules.depth for name in ("ppo", "Blueprint")] == [50, 50]
    assert load_agent("blueprint", acpc).rules.depth == 200


def test_a_workspace_s_own_blueprint_comes_first(trained, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    trained.save("models/holdem/blueprint")
    assert load_agent("blueprint").rules == trained.rules


@pytest.mark.slow
def test_the_packaged_adaptive_agent_wins_far_more_from_a_caller_than_its_blueprint():
    agent = load_agent("adaptive")
    won = [play_match(one, BOTS["always-call"], 8000, seed=1) for one in (agent, agent.blueprint)]
    assert won[0].mbb_per_hand - won[0].ci95 > 2 * (won[1].mbb_per_hand + won[1].ci95) > 2000
