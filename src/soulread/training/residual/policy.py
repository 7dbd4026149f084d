"""A policy whose logits are the blueprint's plus a learned correction."""

from collections.abc import Callable

import numpy as np

from soulread.agents.holdem.network import Network
from soulread.agents.holdem.ppo.features import feature_count, features
from soulread.agents.holdem.ppo.policy import PpoPolicy
from soulread.agents.holdem.tables.table import Table
from soulread.holdem.view import View

FLOOR = 1e-4  # The chance of an action that the blueprint never takes. A larger one costs chips at once.
LOGIT_UNIT = 4.0  # So that these inputs are of the order of 1, like the others.


class Correction(Network):
    """Its last inputs are added to its output. The loss gains `anchor` / 2 times the squared correction."""

    anchor = 0.0

    def _base(self, inputs: np.ndarray) -> np.ndarray:
        return LOGIT_UNIT * inputs[:, -self.sizes[-1] :]

    def activations(self, inputs: np.ndarray) -> list[np.ndarray]:
        values = super().activations(inputs)
        values[-1] += self._base(inputs)
        return values

    def gradient(self, activations: list[np.ndarray], output_gradient: np.ndarray) -> np.ndarray:
        correction = activations[-1] - self._base(activations[0])
        return super().gradient(activations, output_gradient + self.anchor * correction / len(correction))


class ResidualPolicy(PpoPolicy):
    """It starts as the blueprint. `predict` gives further inputs: two more a row than there are actions."""

    def __init__(
        self,
        blueprint: Table,
        hidden: list[int],
        anchor: float,
        predict: Callable[[View], np.ndarray] | None,
        rng: np.random.Generator,
    ) -> None:
        actions = len(blueprint.rules.actions)
        self._blank = np.zeros(
            (1, actions + 2), np.float32
        )  # So that all conditions start from equal weights.
        sizes = [feature_count(blueprint.rules) + self._blank.size + actions, *hidden, actions]
        network = Correction(sizes, Network.random(sizes, rng).parameters)
        network.anchor = anchor
        network.layers[-1][0][:] = 0
        super().__init__(network, blueprint.rules)
        self.blueprint, self.predict = blueprint, predict

    def observe(self, view: View) -> np.ndarray:
        predicted = self.predict(view) if self.predict else self._blank.repeat(len(view.hole), axis=0)
        logits = np.log(self.blueprint.probabilities(view) + FLOOR) / LOGIT_UNIT
        return np.hstack([features(view), predicted, logits], dtype=np.float32)
