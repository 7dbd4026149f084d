"""The PPO agent's opponents. None follows a written rule on its cards, so `equity-bot` stays unseen.

- random, call, all-in, blind: ignore their cards; `blind` draws a new mix of actions for each sitting
- past: selves that won promotion
- perturbed: those selves with a random bias towards each action, and a random slope of it in hand strength,
  so that some bluff too much and some too little, and the read has something to find
- perturbed passive: perturbed away from raising, and towards playing a hand at face value. Little is at stake
  against them, so in a group with the others they would be drowned out
- mirror: the agent as it is now
- best response: a second learner, trained only to beat the agent
"""

from typing import Any

import numpy as np

from soulread.agents.holdem.network import Network
from soulread.agents.holdem.objectives import masked_softmax
from soulread.agents.holdem.ppo.config import GROUPS, LeagueConfig
from soulread.agents.holdem.ppo.features import READ_START, STRENGTH, features
from soulread.core.state import Fields
from soulread.holdem.engine import CALL, FIRST_SIZE, PREFLOP
from soulread.holdem.rules import DEFAULT_RULES, Rules
from soulread.holdem.view import Agent, View

RANDOM, CALLER, SHOVER, BLIND, PAST, PERTURBED, PERTURBED_PASSIVE, MIRROR, BEST_RESPONSE = range(len(GROUPS))
CERTAIN = 40.0  # A logit that leaves the other actions no chance.
BLIND_SPREAD = 1.5
SHARPEST = 4.0  # Perturbed selves also mix their actions less.
KIND_OF_ACTION = [0, 1, 2, 2, 2]  # Under the default rules.
BIAS_NOISE = 0.5  # The part of a bias that differs between raise sizes, and before and after the flop.


class League:
    """One agent that is a different opponent at each table."""

    reads = True

    def __init__(
        self,
        config: LeagueConfig,
        tables: int,
        first: Network,
        live: dict[int, Agent],
        rng: np.random.Generator,
        rules: Rules = DEFAULT_RULES,
    ) -> None:
        actions = len(rules.actions)
        self._kinds = np.minimum(range(actions), FIRST_SIZE)  # Folding, calling or raising.
        self.config, self.live, self.rng = config, live, rng
        self.selves = [first]
        shares = config.shares
        selves = shares.past, shares.perturbed, shares.perturbed_passive, shares.mirror
        weights = np.array([*[shares.bots / 4] * 4, *selves, shares.best_response_learner])  # As in GROUPS.
        self.group = np.searchsorted(weights.cumsum() / weights.sum(), (np.arange(tables) + 0.5) / tables)
        self.past_self = np.zeros(tables, np.int64)
        self.offset = np.zeros((tables, 2, actions), np.float32)  # Before the flop and after it.
        self.slope = np.zeros((tables, actions), np.float32)
        self.sharpness = np.ones((tables, 1), np.float32)
        self.reseat(np.arange(tables))
        self._seating = Fields(self, "past_self", "offset", "slope", "sharpness")

    @property
    def tilt(self) -> np.ndarray:
        """The released name of `offset`."""
        return self.offset

    def state_dict(self) -> dict[str, Any]:
        return self._seating.state_dict() | {"selves": [network.parameters for network in self.selves]}

    def load_state_dict(self, saved: dict[str, Any]) -> None:
        self._seating.load_state_dict(saved)
        self.selves = [Network(self.selves[0].sizes, parameters) for parameters in saved["selves"]]

    def reseat(self, rows: np.ndarray) -> None:
        """Draw new opponents for these tables, each of its table's group."""
        group = self.group[rows]
        self.past_self[rows] = self.rng.integers(len(self.selves), size=len(rows))
        # For folding, calling and raising: a bias and a slope.
        bias, slope = self.rng.normal(size=(2, len(rows), 3))
        passive = group == PERTURBED_PASSIVE
        bias[passive, -1] = -np.abs(bias[passive, -1])
        slope[passive] = np.abs(slope[passive]) * (-1, 0, 1)
        spread = np.isin(group, (PERTURBED, PERTURBED_PASSIVE)) * self.rng.uniform(
            0, self.config.perturbation, len(rows)
        )
        self.slope[rows] = spread[:, None] * slope[:, self._kinds]
        offset = bias[:, None, self._kinds] + BIAS_NOISE * self.rng.normal(
            size=(len(rows), 2, len(self._kinds))
        )
        offset *= np.where(group == BLIND, BLIND_SPREAD, spread)[:, None, None]
        offset[np.isin(group, (CALLER, SHOVER)), :, CALL] = CERTAIN
        offset[group == SHOVER, :, -1] = 2 * CERTAIN
        self.offset[rows] = offset
        self.sharpness[rows, 0] = np.where(spread > 0, self.rng.uniform(1, SHARPEST, len(rows)), 1)

    def probabilities(self, view: View) -> np.ndarray:
        group = self.group[view.table]
        logits = self.offset[view.table, (view.betting["street"] != PREFLOP).astype(np.intp)]
        rows = np.flatnonzero(np.isin(group, (PAST, PERTURBED, PERTURBED_PASSIVE)))
        if len(rows):
            inputs, chosen = features(view.take(rows)), self.past_self[view.table[rows]]
            logits[rows] += self.slope[view.table[rows]] * inputs[:, [STRENGTH]]
            inputs[group[rows] != PAST, READ_START:] = 0  # A fixed style does not adapt.
            for index in np.unique(chosen):
                logits[rows[chosen == index]] += self.selves[index](inputs[chosen == index])
        chances = masked_softmax(logits * self.sharpness[view.table], view.legal)
        for kind, agent in self.live.items():
            rows = np.flatnonzero(group == kind)
            if len(rows):
                chances[rows] = agent.probabilities(view.take(rows))
        return chances
