"""PPO on finished hands. The critic, which never plays, also sees both holdings: that removes much luck."""

from typing import NamedTuple

import numpy as np

from soulread.agents.holdem.network import Adam, Network
from soulread.agents.holdem.objectives import (
    clipped_weights,
    entropy,
    lambda_returns,
    masked_softmax,
    policy_gradient,
)
from soulread.agents.holdem.ppo.config import PpoConfig
from soulread.agents.holdem.ppo.features import feature_count
from soulread.agents.holdem.ppo.policy import PpoPolicy
from soulread.agents.holdem.recorder import Decisions
from soulread.agents.holdem.training_state import adam_state
from soulread.holdem.engine import STACK
from soulread.holdem.hands import Hands
from soulread.holdem.rules import DEFAULT_RULES, Rules
from soulread.holdem.sampled_equity import equity_against, strength
from soulread.holdem.view import draw_seeds

UNITS_PER_STACK = 4  # The critic's unit of value.
CHIPS_PER_UNIT = STACK / UNITS_PER_STACK  # Under the default rules.
CRITIC_SAMPLES = 20
CRITIC_EXTRAS = 4
POT_BANDS = (6, 20, 60)  # In halves of a big blind.


class Experience(NamedTuple):
    """One decision a row."""

    inputs: np.ndarray
    critic_inputs: np.ndarray
    legal: np.ndarray
    action: np.ndarray
    probability: np.ndarray
    advantage: np.ndarray
    target: np.ndarray
    stratum: np.ndarray  # The kind of opponent and the size of the pot.


class Learner:
    """`groups` counts the kinds of opponent.

    Advantages are scaled within each kind and band of pot sizes, so that large pots do not drown small ones.
    """

    def __init__(
        self,
        config: PpoConfig,
        groups: int,
        rng: np.random.Generator,
        rules: Rules = DEFAULT_RULES,
        policy: PpoPolicy | None = None,
    ) -> None:
        """`policy` is trained in place of a fresh one for `rules`."""
        self.config, self.groups, self.rng = config, groups, rng
        self.policy = policy or PpoPolicy(
            Network.random([feature_count(rules), *config.hidden, len(rules.actions)], rng), rules
        )
        inputs, self._unit = self.policy.network.sizes[0], self.policy.rules.stack / UNITS_PER_STACK
        self.critic = Network.random([inputs + CRITIC_EXTRAS + groups, *config.critic_hidden, 1], rng)
        self._policy_adam, self._critic_adam = Adam(self.policy.network), Adam(self.critic)
        self.state = adam_state(self._policy_adam), adam_state(self._critic_adam)

    def _critic_inputs(self, decisions: Decisions, hands: Hands, group: np.ndarray) -> np.ndarray:
        rows, turns = decisions.table, decisions.turn
        board = hands.board_at(rows, turns)
        own, other = (side.hole.take(rows, axis=0) for side in (hands, hands.swapped()))
        seeds = draw_seeds(len(rows), self.rng)
        edge = 2 * equity_against(own, other, board, seeds, CRITIC_SAMPLES) - 1
        other_strength = 4 * strength(other, board, seeds, CRITIC_SAMPLES) - 2
        stake = hands.betting["turn_pot"][rows, turns].astype(np.float32) / np.float32(2 * self._unit)
        extras = np.stack([edge, edge * stake, other_strength, edge * np.maximum(other_strength, 0)], axis=1)
        return np.hstack(
            [decisions.inputs, extras, np.eye(self.groups, dtype=np.float32).take(group, axis=0)]
        )

    def review(self, decisions: Decisions, hands: Hands, chips: np.ndarray, groups: np.ndarray) -> Experience:
        """Score decisions by how their hands ended. `chips` and `groups` have one entry a table."""
        at, group = (decisions.table, decisions.turn), groups[decisions.table]
        critic_inputs = self._critic_inputs(decisions, hands, group)
        taken = hands.turns
        values = np.zeros(taken.shape, np.float32)
        values[at] = self.critic(critic_inputs)[:, 0]
        target = lambda_returns(values, taken, chips / self._unit, self.config.gae_lambda)[at]
        action = hands.betting["turn_action"][at]
        played = decisions.probabilities[np.arange(len(action)), action]
        advantage = target - values[at]
        band = np.digitize(hands.betting["turn_pot"][at] / (self.policy.rules.big_blind / 2), POT_BANDS)
        stratum = group * (len(POT_BANDS) + 1) + band
        return Experience(
            decisions.inputs, critic_inputs, decisions.legal, action, played, advantage, target, stratum
        )

    def learn(self, reviewed: list[Experience], done: float) -> dict[str, float]:
        """Update on the experience. `done`, from 0 to 1, anneals the learning rate and the entropy bonus."""
        config = self.config
        batch = (
            reviewed[0]
            if len(reviewed) == 1
            else Experience(*map(np.concatenate, zip(*reviewed, strict=True)))
        )
        square = np.bincount(batch.stratum, batch.advantage**2) / np.maximum(np.bincount(batch.stratum), 1)
        batch = batch._replace(
            advantage=batch.advantage / (np.sqrt(square, dtype=np.float32) + 1e-6)[batch.stratum]
        )
        rate = config.learning_rate * (1 - done)
        first, last = config.entropy_coefficient
        bonus = first + done * (last - first)
        for epoch in range(config.epochs):
            order = self.rng.permutation(len(batch.action))
            for rows in np.array_split(order, max(1, round(len(order) / config.minibatch))):
                chances, ratio = self._step_policy(batch, rows, rate, bonus)
                if epoch == 0:
                    self._step_critic(batch, rows, rate)
        return {
            "entropy": float(entropy(chances).mean()),
            "kl": float(np.mean(ratio - 1 - np.log(ratio + 1e-30))),
            "clip_fraction": float(np.mean(np.abs(ratio - 1) > config.clip)),
        }

    def _step_policy(
        self, batch: Experience, rows: np.ndarray, rate: float, bonus: float
    ) -> tuple[np.ndarray, np.ndarray]:
        network, action = self.policy.network, batch.action[rows]
        activations = network.activations(batch.inputs.take(rows, axis=0))
        chances = masked_softmax(activations[-1], batch.legal.take(rows, axis=0))
        ratio = chances[np.arange(len(rows)), action] / batch.probability[rows]
        weights = clipped_weights(ratio, batch.advantage[rows], self.config.clip)
        self._policy_adam.step(
            network.gradient(activations, policy_gradient(chances, action, weights, bonus)), rate
        )
        return chances, ratio

    def _step_critic(self, batch: Experience, rows: np.ndarray, rate: float) -> None:
        activations = self.critic.activations(batch.critic_inputs.take(rows, axis=0))
        error = (activations[-1] - batch.target[rows, None]) / len(rows)
        self._critic_adam.step(self.critic.gradient(activations, error), rate)
