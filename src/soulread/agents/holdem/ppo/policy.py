"""The PPO agent at the table."""

import numpy as np

from soulread.agents.holdem.network import Network
from soulread.agents.holdem.objectives import masked_softmax
from soulread.agents.holdem.ppo.features import feature_count, features
from soulread.agents.holdem.storage import Saved, save_agent
from soulread.core.files import StrPath
from soulread.holdem.rules import DEFAULT_RULES, Rules
from soulread.holdem.view import View, memoryless


@memoryless
class PpoPolicy:
    KIND = "ppo"
    reads, any_size = True, False

    def __init__(self, network: Network, rules: Rules = DEFAULT_RULES) -> None:
        self.network, self.rules = network, rules

    def observe(self, view: View) -> np.ndarray:
        return features(view)

    def decide(self, inputs: np.ndarray, legal: np.ndarray) -> np.ndarray:
        return masked_softmax(self.network(inputs), legal)

    def probabilities(self, view: View) -> np.ndarray:
        return self.decide(self.observe(view), view.legal)

    def save(self, folder: StrPath) -> None:
        save_agent(folder, self.KIND, self.network, rules=self.rules)

    @classmethod
    def load(cls, saved: Saved) -> "PpoPolicy":
        rules = saved.rules
        return cls(saved.network(feature_count(rules), len(rules.actions)), rules)
