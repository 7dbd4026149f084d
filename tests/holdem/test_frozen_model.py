"""The opponent model in NumPy, against torch's own forward pass."""

import numpy as np
import pytest
import torch

from soulread import SoulreadError
from soulread.agents.holdem.actor_critic.config import OpponentModelConfig
from soulread.agents.holdem.actor_critic.frozen_model import STRENGTH, FrozenOpponentModel
from soulread.agents.holdem.actor_critic.opponent_model import OpponentModel
from soulread.agents.holdem.actor_critic.policy import PaperPolicy
from soulread.agents.holdem.actor_critic.tokens import hand_tokens
from soulread.agents.holdem.bots import BOTS
from soulread.agents.holdem.loading import load_agent
from soulread.agents.holdem.storage import read_agent, write_agent
from soulread.holdem.ranges import rewind
from soulread.holdem.rules import Rules
from soulread.holdem.vector_env import VectorEnv, look

ROWS = np.arange(60)


def scrambled(width, heads, layers, rules):
    """A new model's biases are 0 and its norms' weights 1, which would hide a slip in either."""
    config = OpponentModelConfig(enabled=True, width=width, heads=heads, layers=layers, learning_rate=1)
    model, rng = OpponentModel(config, 0, rules), np.random.default_rng(width)
    for weight in model.parameters():
        weight.data += torch.from_numpy(rng.normal(0, 0.2, weight.shape).astype(np.float32))
    return model


def decisions(rules):
    rng = np.random.default_rng(0)
    env = VectorEnv(len(ROWS), rng, rules)
    hands = env.play(BOTS["always-call"], BOTS["random"])
    betting = rewind(hands.betting, rng.integers(hands.betting["turn"]))
    return look(hands._replace(betting=betting, seat=betting["seat"]), ROWS, env.reads, ROWS)


@pytest.mark.parametrize("shape", [(32, 2, 1), (12, 3, 3), (4, 4, 2)])
@pytest.mark.parametrize("rules", [Rules(), Rules(stack=40, bet_sizes=(0.5, 1, 2))], ids=["usual", "other"])
def test_a_loaded_model_predicts_as_torch_does(small, tmp_path, shape, rules):
    model, view = scrambled(*shape, rules), decisions(rules)
    PaperPolicy.untrained(small.paper.learner, np.random.default_rng(0), model, rules=rules).save(
        tmp_path / "a"
    )
    frozen, turns = load_agent(tmp_path / "a").predictor, view.betting["turn"]
    tokens = hand_tokens(view.betting, view.board, view.betting["seat"])
    expected = model(tokens).detach().numpy()[ROWS, turns]
    assert isinstance(frozen, FrozenOpponentModel) and len(set(turns)) > 3
    assert frozen.outputs(tokens, turns) == pytest.approx(expected, abs=1e-4)
    for predictor in (frozen, model):
        assert np.array_equal(predictor.next_action(view), expected[:, :STRENGTH].argmax(axis=1))


def test_a_loaded_agent_gives_its_model_in_torch_and_plays_by_changes_to_it(small, tmp_path):
    model, view = scrambled(8, 2, 1, Rules()), decisions(Rules())
    PaperPolicy.untrained(small.paper.learner, np.random.default_rng(0), model).save(tmp_path / "a")
    agent, tokens = load_agent(tmp_path / "a"), hand_tokens(view.betting, view.board, view.betting["seat"])
    assert isinstance(agent.copy().predictor, FrozenOpponentModel)
    assert torch.equal(agent.model(tokens), model(tokens))
    assert (agent.observe(view)[:, -1] < 1).any()
    agent.model.heads.bias.data[Rules().all_in] += 100
    assert (agent.observe(view)[:, -1] == 1).all()


def test_a_weight_of_another_shape_is_refused(small, tmp_path):
    model = scrambled(8, 2, 1, Rules())
    PaperPolicy.untrained(small.paper.learner, np.random.default_rng(0), model).save(tmp_path / "a")
    saved = read_agent(tmp_path / "a")
    saved.tensors["opponent_model.embed.bias"] = np.zeros(1, np.float32)  # NumPy would broadcast it.
    write_agent(tmp_path / "a", "paper", saved.rules, saved)
    with pytest.raises(SoulreadError, match=r"is damaged: its opponent model's embed\.bias"):
        load_agent(tmp_path / "a")
