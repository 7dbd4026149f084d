"""The paper's network and its two ways of learning (sections 3.1, 3.2 and 3.5)."""

from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Protocol

import numpy as np

from soulread.agents.holdem.actor_critic.config import LearnerConfig, OpponentModelConfig
from soulread.agents.holdem.actor_critic.frozen_model import FrozenOpponentModel, weight_shapes
from soulread.agents.holdem.network import Adam, Network
from soulread.agents.holdem.objectives import discounted_sums, huber_gradient, masked_softmax, policy_gradient
from soulread.agents.holdem.recorder import Recorder
from soulread.agents.holdem.storage import Saved, save_agent
from soulread.core.files import StrPath
from soulread.holdem.cards import DECK
from soulread.holdem.hands import Hands
from soulread.holdem.observation import OBSERVATION_SIZE, observation
from soulread.holdem.rules import DEFAULT_RULES, Rules
from soulread.holdem.view import View, memoryless

VALUE = -1  # The output after the action logits.
MODEL_PREFIX = "opponent_model."


class Predictor(Protocol):
    """An opponent model: torch's while it learns, and a frozen one after loading."""

    config: OpponentModelConfig

    def next_action(self, view: View) -> np.ndarray: ...

    def state_dict(self) -> dict[str, Any]: ...


def _read_model(saved: Saved) -> FrozenOpponentModel:
    config, weights = OpponentModelConfig(**saved.settings["opponent_model"]), {}
    for name, shape in weight_shapes(config, saved.rules).items():
        weights[name] = saved.tensors[MODEL_PREFIX + name].astype(np.float32)
        if weights[name].shape != shape:
            raise ValueError(f"its opponent model's {name} has the shape {weights[name].shape}, not {shape}")
    return FrozenOpponentModel(config, weights)


def _input_count(model: Predictor | None, advice: np.ndarray | None) -> int:
    return OBSERVATION_SIZE + (model is not None) + (0 if advice is None else len(advice))


class _InTorchWhenAsked:
    """A loaded agent plays with no torch. A program that asks for its model gets torch's, which can learn."""

    def __get__(self, policy: "PaperPolicy | None", _: type) -> Predictor | None:
        if policy and isinstance(policy.predictor, FrozenOpponentModel):
            from soulread.agents.holdem.actor_critic.opponent_model import OpponentModel

            policy.predictor = OpponentModel.thawed(policy.predictor, policy.rules)
        return policy.predictor if policy else None

    def __set__(self, policy: "PaperPolicy", model: Predictor | None) -> None:
        policy.predictor = model


@memoryless
@dataclass(repr=False)  # Printing it would ask for its model.
class PaperPolicy:
    """54 inputs, 55 with an opponent model, and 439 with embedded advice as well."""

    KIND: ClassVar[str] = "paper"
    network: Network
    predictor: Predictor | None = field(init=False)
    model: _InTorchWhenAsked = _InTorchWhenAsked()
    advice: np.ndarray | None = None
    reads: bool = False
    rules: Rules = DEFAULT_RULES

    @classmethod
    def untrained(
        cls,
        config: LearnerConfig,
        rng: np.random.Generator,
        model: Predictor | None = None,
        advice: np.ndarray | None = None,
        rules: Rules = DEFAULT_RULES,
    ) -> "PaperPolicy":
        sizes = [_input_count(model, advice), *config.hidden, len(rules.actions) + 1]
        return cls(Network.random(sizes, rng), model, advice, rules=rules)

    def copy(self) -> "PaperPolicy":
        return replace(self, network=self.network.copy(), model=self.predictor)

    def observe(self, view: View, advised: bool = True) -> np.ndarray:
        """Chips and the predicted action are scaled to at most 1, like the other inputs."""
        parts = [observation(view.hole, view.board, view.betting["committed"], view.betting["seat"])]
        parts[0][:, DECK:] /= self.rules.stack
        if self.predictor is not None:
            parts.append(self.predictor.next_action(view)[:, None] / self.rules.all_in)
        if advised and self.advice is not None:
            parts.append(np.broadcast_to(self.advice, (len(view.hole), len(self.advice))))
        return np.hstack(parts, dtype=np.float32) if len(parts) > 1 else parts[0]

    def decide(self, inputs: np.ndarray, legal: np.ndarray) -> np.ndarray:
        return masked_softmax(self.network(inputs)[:, :VALUE], legal)

    def probabilities(self, view: View) -> np.ndarray:
        if self.advice is None or type(self) is not PaperPolicy:  # A subclass may see or decide otherwise.
            return self.decide(self.observe(view), view.legal)
        logits = self.network.given(self.advice)(self.observe(view, advised=False))
        return masked_softmax(logits[:, :VALUE], view.legal)

    def save(self, folder: StrPath) -> None:
        extra = Saved({}, {} if self.advice is None else {"advice": self.advice})
        if self.predictor is not None:
            extra.settings["opponent_model"] = self.predictor.config.model_dump()
            extra.tensors.update(
                {MODEL_PREFIX + name: np.asarray(w) for name, w in self.predictor.state_dict().items()}
            )
        save_agent(folder, self.KIND, self.network, extra, self.rules)

    @classmethod
    def load(cls, saved: Saved) -> "PaperPolicy":
        model = _read_model(saved) if "opponent_model" in saved.settings else None
        advice, rules = saved.tensors.get("advice"), saved.rules
        return cls(
            saved.network(_input_count(model, advice), len(rules.actions) + 1), model, advice, rules=rules
        )


class PaperLearner(Recorder):
    """An actor-critic on discounted returns, or without the critic REINFORCE."""

    def __init__(self, policy: PaperPolicy, config: LearnerConfig, *, critic: bool) -> None:
        super().__init__(policy)
        self.network, self.config, self.critic = policy.network, config, critic
        self.adam = Adam(policy.network)

    def learn(self, hands: Hands, rewards: np.ndarray) -> None:
        """One step on the decisions just made. `rewards` is [hands, turns]."""
        if (decisions := self.drain()) is None:
            return
        at = decisions.table, decisions.turn
        returns = discounted_sums(rewards, hands.turns, self.config.discount)[at]
        activations = self.network.activations(decisions.inputs)
        values, gradient = activations[-1][:, VALUE], np.zeros(activations[-1].shape, np.float32)
        weights = returns - values if self.critic else returns
        actions = hands.betting["turn_action"][at]
        gradient[:, :VALUE] = policy_gradient(
            decisions.probabilities, actions, weights, self.config.entropy_coefficient
        )
        if self.critic:
            gradient[:, VALUE] = huber_gradient(values, returns)
        self.adam.step(self.network.gradient(activations, gradient), self.config.learning_rate)
