import json
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from soulread.agents.holdem.actor_critic.opponent_model import OpponentModel
from soulread.agents.holdem.actor_critic.policy import PaperPolicy
from soulread.agents.holdem.bots import BOTS
from soulread.agents.holdem.loading import load_agent
from soulread.arena.holdem.local_best_response import LocalBestResponse
from soulread.arena.holdem.off_tree import OffTreeResponse, _Translated
from soulread.commands import holdem as api
from soulread.core.errors import SoulreadError
from soulread.holdem.engine import deal, post_blinds
from soulread.holdem.hands import Hands
from soulread.holdem.ranges import rewind
from soulread.holdem.reads import blank_reads, update_reads
from soulread.holdem.vector_env import VectorEnv, look
from soulread.holdem.view import FACE_UP, MEMORYLESS
from soulread.training.ppo.learner import Learner


@pytest.fixture(scope="module")
def policies(small):
    rng, model = np.random.default_rng(0), OpponentModel(small.paper.opponent_model, 0)
    return {
        "ppo": Learner(small.agent.ppo, 1, rng).policy,
        "paper": PaperPolicy.untrained(small.paper.learner, rng, model, rng.random(384, np.float32)),
    }


def redealt(cards, keep, rng):
    """Other cards in every place that is not kept."""
    other = cards.copy()
    for row, kept in zip(other, keep, strict=True):
        row[~kept] = rng.permutation(np.setdiff1d(range(52), row[kept]))[: (~kept).sum()]
    return other


def decisions(seed):
    """Hands stopped at a random turn, and reads to go with them."""
    rng = np.random.default_rng(seed)
    tables = VectorEnv(40, rng)
    played = tables.play(BOTS["always-call"], BOTS["random"])
    update_reads(tables.reads[0], played, rng)
    betting = rewind(played.betting, rng.integers(played.betting["turn"]))
    return Hands(betting, deal(40, rng), betting["seat"]), tables.reads, rng


@given(st.integers(0, 10**6))
def test_no_feature_depends_on_hidden_cards_or_the_undealt_deck(policies, seed):
    hands, reads, rng = decisions(seed)
    keep = np.hstack([np.array([0, 0, 1, 1]) == hands.seat[:, None], FACE_UP[hands.betting["street"]]])
    rows = np.arange(40)
    real, other, control = (
        look(hands._replace(cards=cards), rows, reads, rows)
        for cards in (hands.cards, redealt(hands.cards, keep, rng), redealt(hands.cards, keep & False, rng))
    )
    for observe in (policies["ppo"].observe, policies["paper"].observe):
        assert np.array_equal(observe(real), observe(other))
        assert not np.array_equal(observe(real), observe(control))


def test_an_agent_that_is_dealt_duplicates_decides_each_row_alone_and_remembers_nothing(policies):
    agents = [*BOTS.values(), *policies.values(), load_agent("blueprint")]
    assert {type(agent) for agent in agents} == MEMORYLESS - {LocalBestResponse, OffTreeResponse, _Translated}
    hands, reads, _ = decisions(0)
    view = look(hands, np.arange(40), reads, np.arange(40))
    for agent in agents:
        alone = [agent.probabilities(view.take(np.array([row])))[0] for row in range(40)]
        assert agent.probabilities(view) == pytest.approx(np.array(alone), abs=1e-5)


def test_local_best_response_makes_no_use_of_the_other_rows():
    hands, reads, rng = decisions(0)
    other = hands._replace(cards=np.vstack([hands.cards[:1], deal(39, rng)]))
    first, second = (
        LocalBestResponse(BOTS["equity-bot"], 8, 0, np.random.default_rng(0)).values(
            look(dealt, np.arange(40), reads, np.arange(40))
        )
        for dealt in (hands, other)
    )
    assert np.array_equal(first[0], second[0]) and not np.array_equal(first[1:], second[1:])


def test_a_workspaces_trained_agent_goes_by_its_name(policies, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    policies["ppo"].save("models/holdem/agent")
    assert api.match("agent", "Random", 20) == api.match("models/holdem/agent", "random", 20)


def test_a_read_does_not_depend_on_folded_cards():
    rng = np.random.default_rng(0)
    hands = VectorEnv(300, rng).play(BOTS["random"], BOTS["random"])
    other = hands._replace(cards=redealt(hands.cards, hands.showdown[:, None].repeat(9, axis=1), rng))
    reads = blank_reads(300), blank_reads(300)
    for read, played in zip(reads, (hands, other), strict=True):
        update_reads(read, played, np.random.default_rng(1))
    assert reads[0].any()
    assert np.array_equal(*reads)


@pytest.mark.parametrize("kind", ["ppo", "paper"])
def test_a_saved_agent_plays_as_it_did(policies, tmp_path, kind):
    policies[kind].save(tmp_path / "agent")
    hands, reads, _ = decisions(0)
    view = look(hands, np.arange(40), reads, np.arange(40))
    assert np.array_equal(
        load_agent(tmp_path / "agent").probabilities(view), policies[kind].probabilities(view)
    )


def edit_settings(**changes):
    return lambda folder: (folder / "agent.json").write_text(
        json.dumps(json.loads((folder / "agent.json").read_text()) | changes)
    )


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda folder: (folder / "agent.json").unlink(), "no agent.json"),
        (lambda folder: (folder / "agent.json").write_text("{"), "not valid JSON"),
        (lambda folder: (folder / "weights.safetensors").write_text("short"), "Cannot read"),
        (edit_settings(format=3), "format 3"),
        (edit_settings(kind="oracle"), "'oracle' is unknown"),
        (edit_settings(sizes=[3, 5]), "do not fit"),
        (edit_settings(sizes=None), "damaged"),
    ],
)
def test_a_broken_folder_is_explained(policies, tmp_path, damage, message):
    policies["ppo"].save(tmp_path / "agent")
    damage(tmp_path / "agent")
    with pytest.raises(SoulreadError, match=message):
        load_agent(tmp_path / "agent")


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("equity_bot", "Did you mean 'equity-bot'"),
        ("models/holdem/nobody", "no trained agent at"),
        ("no_such_module:agent", "No module named"),
        ("math:pi", "not an agent"),
        ("", "Unknown agent"),
    ],
)
def test_an_unknown_agent_is_explained(name, message):
    with pytest.raises(SoulreadError, match=message):
        load_agent(name)


def test_a_users_agent_is_found_in_the_current_folder(tmp_path, monkeypatch):
    (tmp_path / "my_caller.py").write_text("def play(view):\n    return [[0, 1, 0, 0, 0]] * len(view.hole)\n")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    calls = BOTS["always-call"].probabilities
    assert api.match("my_caller:play", "always-all-in", 20) == api.match(calls, "always-all-in", 20)


@pytest.mark.parametrize(
    ("agent", "message"),
    [
        (lambda view: [1], "shape"),
        (lambda view: view.legal * 0.01, "sum to 1"),
        (lambda view: view.legal * np.nan, "sum to 1"),
        (lambda view: np.full(view.legal.shape, 0.2), "not legal"),
        (lambda view: 1 / 0, "ZeroDivisionError"),
    ],
)
def test_a_users_agent_that_misbehaves_leaves_no_export(tmp_path, agent, message):
    with pytest.raises(SoulreadError, match=message):
        api.match(agent, "always-all-in", 20, export=tmp_path / "match.phhs")
    assert not list(tmp_path.iterdir())


def test_the_off_tree_attacker_makes_no_use_of_the_other_rows():
    hands, reads, rng = decisions(0)
    other = hands._replace(cards=np.vstack([hands.cards[:1], deal(39, rng)]))
    first, second = (
        OffTreeResponse(BOTS["equity-bot"], 8, 0, np.random.default_rng(0)).bet_values(
            look(dealt._replace(betting=post_blinds(40, any_size=True)), np.arange(40), reads, np.arange(40))
        )[1]
        for dealt in (hands, other)
    )
    assert np.array_equal(first[0], second[0]) and not np.array_equal(first[1:], second[1:])
