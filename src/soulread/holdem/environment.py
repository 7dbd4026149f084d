"""The engine as a PettingZoo environment: one hand an episode, with `texas_holdem_no_limit_v6`'s spaces."""

from typing import Any, ClassVar

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv
from pettingzoo.utils.wrappers import OrderEnforcingWrapper

from soulread.core.errors import SoulreadError
from soulread.holdem.cards import DECK
from soulread.holdem.engine import act, deal, post_blinds
from soulread.holdem.hands import Hands
from soulread.holdem.observation import observation
from soulread.holdem.rules import DEFAULT_RULES, Rules
from soulread.holdem.view import visible_board


class HoldemEnv(AECEnv):
    """The button moves every hand. Rewards are chips."""

    metadata: ClassVar = {"name": "soulread_holdem_v0", "render_modes": [], "is_parallelizable": False}

    def __init__(self, rules: Rules = DEFAULT_RULES) -> None:
        super().__init__()
        self.rules, actions = rules, len(rules.actions)
        self.possible_agents = ["player_0", "player_1"]
        highest = np.array([1] * DECK + [rules.stack] * 2, np.float32)
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(np.zeros_like(highest), highest),
                action_mask=spaces.Box(0, 1, (actions,), np.int8),
            )
            for agent in self.possible_agents
        }
        self.action_spaces = {agent: spaces.Discrete(actions) for agent in self.possible_agents}
        self._rng = np.random.default_rng()
        self._by_seat = self.possible_agents[::-1]

    def observation_space(self, agent: str) -> spaces.Space:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        self._by_seat = self._by_seat[::-1]
        if seed is not None:
            self._rng, self._by_seat = np.random.default_rng(seed), self.possible_agents
        self._betting, self._cards = post_blinds(1, rules=self.rules), deal(1, self._rng)
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self.agent_selection = self._by_seat[0]

    def _side(self, agent: str) -> Hands:
        return Hands(self._betting, self._cards, np.array([self._by_seat.index(agent)]))

    def observe(self, agent: str) -> dict[str, np.ndarray]:
        side, hand = self._side(agent), self._betting[0]
        board = visible_board(side.board, self._betting["street"])
        to_act = not hand["over"] and hand["seat"] == side.seat[0]
        return {
            "observation": observation(side.hole, board, self._betting["committed"], side.seat)[0],
            "action_mask": (hand["legal"] * to_act).astype(np.int8),
        }

    def step(self, action: int | None) -> None:
        if self.terminations[self.agent_selection]:
            self._was_dead_step(action)
            return
        legal = np.flatnonzero(self._betting["legal"][0]).tolist()
        if action not in legal:
            raise SoulreadError(f"Action {action} is not legal here. The legal actions are {legal}.")
        act(self._betting, np.array([0]), np.array([action], np.int64))
        self.agent_selection = self._by_seat[self._betting["seat"][0]]
        if self._betting["over"][0]:
            self.rewards = {agent: float(self._side(agent).chips()[0]) for agent in self.agents}
            self.terminations = dict.fromkeys(self.agents, True)
            self._accumulate_rewards()


def env(rules: Rules = DEFAULT_RULES) -> AECEnv:
    return OrderEnforcingWrapper(HoldemEnv(rules))
