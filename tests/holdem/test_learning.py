import numpy as np
import pytest
import torch

from soulread.agents.holdem.bots import BOTS
from soulread.agents.holdem.network import Adam, Network
from soulread.agents.holdem.objectives import (
    clipped_weights,
    discounted_sums,
    huber_gradient,
    lambda_returns,
    masked_softmax,
    policy_gradient,
)
from soulread.agents.holdem.ppo.config import GROUPS
from soulread.arena.holdem.matches import play_match
from soulread.holdem.style import style, style_counts
from soulread.holdem.vector_env import VectorEnv
from soulread.training.ppo import training
from soulread.training.ppo.league import League
from soulread.training.ppo.learner import Learner
from soulread.training.ppo.training import train_in_league

TAKEN = np.array([[True, False, True, False, True], [False, True, False, False, False]])


def test_the_ppo_and_critic_gradients_are_those_of_autograd():
    rng = np.random.default_rng(0)
    network = Network(
        [7, 29, 8, 6], rng.normal(0, 0.4, Network.parameter_count([7, 29, 8, 6])).astype(np.float32)
    )
    inputs, (advantages, targets) = rng.normal(size=(64, 7)).astype(np.float32), rng.normal(size=(2, 64))
    rows, actions, legal = np.arange(64), rng.integers(5, size=64), rng.random((64, 5)) < 0.6
    legal[rows, actions] = True
    activations = network.activations(inputs)
    chances = masked_softmax(activations[-1][:, :5], legal)
    old = chances[rows, actions] * rng.uniform(0.6, 1.5, 64)
    weights = clipped_weights(chances[rows, actions] / old, advantages, 0.2)
    at_output = [
        policy_gradient(chances, actions, weights, 0.3),
        huber_gradient(activations[-1][:, 5], targets),
    ]
    ours = network.gradient(activations, np.column_stack(at_output))

    parameters = torch.tensor(network.parameters, dtype=torch.float64, requires_grad=True)
    outputs = torch.tensor(inputs).double()
    for block, width in zip(parameters.split([8 * 29, 30 * 8, 9 * 6]), (29, 8, 6), strict=True):
        outputs = (outputs if width == 29 else outputs.relu()) @ block.view(-1, width)[:-1] + block[-width:]
    policy = torch.distributions.Categorical(logits=outputs[:, :5].masked_fill(torch.tensor(~legal), -1e9))
    ratio, gain = policy.log_prob(torch.tensor(actions)).exp() / torch.tensor(old), torch.tensor(advantages)
    objective = torch.minimum(ratio * gain, ratio.clamp(0.8, 1.2) * gain) + 0.3 * policy.entropy()
    (torch.nn.functional.huber_loss(outputs[:, 5], torch.tensor(targets)) - objective.mean()).backward()
    assert 0 < (weights == 0).sum() < 64
    assert (chances[~legal] == 0).all()
    np.testing.assert_allclose(ours, parameters.grad, atol=1e-5)


def test_adam_is_torchs():
    rng = np.random.default_rng(0)
    network = Network.random([3, 4, 2], rng)
    twin = torch.tensor(network.parameters, requires_grad=True)
    ours, theirs = Adam(network), torch.optim.Adam([twin], 0.01)
    for gradient in rng.normal(size=(20, len(twin))).astype(np.float32):
        ours.step(gradient, 0.01)
        twin.grad = torch.tensor(gradient)
        theirs.step()
    np.testing.assert_allclose(network.parameters, twin.detach(), atol=1e-6)


def test_returns_are_discounted_over_the_players_own_turns():
    rewards = np.array([[1.0, 0, 2, 0, 8], [0, 3, 0, 0, 0]])
    assert discounted_sums(rewards, TAKEN, 0.5)[TAKEN].tolist() == [4, 6, 8, 3]


@pytest.mark.parametrize(("trace", "expected"), [(1, [8, 8, 8, 3]), (0, [2, 4, 8, 3]), (0.5, [4, 6, 8, 3])])
def test_lambda_returns(trace, expected):
    values = np.array([[1.0, 9, 2, 9, 4], [9, 5, 9, 9, 9]])
    assert lambda_returns(values, TAKEN, np.array([8.0, 3]), trace)[TAKEN].tolist() == expected


def test_the_leagues_bots_play_as_named(small):
    rng = np.random.default_rng(0)
    league = League(small.agent.league, 1000, Learner(small.agent.ppo, 1, rng).policy.network, {}, rng)
    hands = VectorEnv(1000, rng).play(league, BOTS["always-call"])
    assert np.bincount(league.group).tolist() == [100] * 8 + [200]
    for group, aggression in (("call", 0), ("all-in", 100)):
        assert (
            style(style_counts(hands.take(np.flatnonzero(league.group == GROUPS.index(group)))))["AFq"]
            == aggression
        )


def test_the_league_teaches_an_agent_to_win_chips_and_promotes_it(small):
    agent, log = train_in_league(small.agent, 0)
    result = play_match(agent, BOTS["random"], 8000, 1)
    assert result.mbb_per_hand - result.ci95 > 2000
    assert log[-1]["promotions"] >= 1


def test_training_repeats_exactly_and_promotes_only_with_confidence(small, monkeypatch):
    changes = {
        "ppo": small.agent.ppo.model_copy(update={"hands": 3000}),
        "league": small.agent.league.model_copy(update={"trials": [1, 2, 3], "trial_hands": 4}),
    }
    monkeypatch.setattr(
        training, "play_match", lambda *a, **k: play_match(*a, **k)._replace(mbb_per_hand=400, ci95=500)
    )
    (first, log), (second, again) = (
        train_in_league(small.agent.model_copy(update=changes), 0) for _ in range(2)
    )
    assert np.array_equal(first.network.parameters, second.network.parameters)
    assert log == again
    assert log[-1]["promotions"] == 0


@pytest.mark.parametrize(("logits", "legal"), [([[0, 1, 5]], [[True, True, False]]), ([0, 1, 5], [1, 1, 0])])
def test_softmax_takes_whole_numbers_and_a_single_row(logits, legal):
    expected = np.reshape([1 / (1 + np.e), np.e / (1 + np.e), 0], np.shape(logits))
    assert masked_softmax(logits, legal) == pytest.approx(expected, abs=1e-6)
