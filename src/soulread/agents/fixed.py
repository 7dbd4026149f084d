"""A policy as an agent: it plays the same table in every hand."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from soulread.agents.protocol import NamedAgent
from soulread.games.game import Game
from soulread.games.sequence_form import Floats, Ints, Policy, realization_plan
from soulread.opponents.population import Opponent


class Fixed:
    """`game` is the one that `policy` is written for: a full game, or its suitless form."""

    def __init__(self, game: Game, policy: Policy) -> None:
        self.game, self.policy = game, policy

    def policy_in(self, game: Game) -> Policy:
        if game is self.game:
            return self.policy
        return self.policy[game.pooled] if game is game.full else self.game.without_suits(self.policy)

    def start(self, seat: int, matches: int, rng: np.random.Generator) -> "FixedPlayer":
        return seat_together([self], matches)

    @cached_property
    def minds_suits(self) -> bool:
        full = self.game.full
        return not np.allclose(self.policy_in(full), self.policy_in(full.suitless)[full.pooled], 0, 1e-12)


def seat_together(agents: Sequence[Fixed], matches: int) -> "FixedPlayer":
    """One player for `matches` matches with each policy in turn."""
    return (_WithSuits if any(agent.minds_suits for agent in agents) else FixedPlayer)(agents, matches)


class FixedPlayer:
    def __init__(self, agents: Sequence[Fixed], matches: int) -> None:
        self._agents, self._matches, self._game = agents, matches, agents[0].game.full

    @cached_property
    def _plans(self) -> Floats:
        game = self._game.suitless
        return np.repeat(
            [realization_plan(game.form, a.policy_in(game)) for a in self._agents], self._matches, axis=0
        )

    def plans(self) -> Floats:
        return self._plans

    def observe(self, hands: Ints) -> None:
        pass


class _WithSuits(FixedPlayer):
    """Against an agent that may see suits too, it is asked at each decision and so keeps its own."""

    @cached_property
    def _policies(self) -> Floats:
        return np.array([agent.policy_in(self._game) for agent in self._agents])

    def act(self, matches: Ints, infosets: Ints) -> Floats:
        starts, stops = self._game.form.action_start[[infosets, infosets + 1]]
        sequences = starts[:, None] + np.arange((stops - starts).max())
        is_legal = sequences < stops[:, None]
        return self._policies[matches[:, None] // self._matches, sequences * is_legal] * is_legal


def as_agents(game: Game, opponents: Sequence[Opponent]) -> list[NamedAgent]:
    return [NamedAgent(o.name, o.style, Fixed(game, o.policy)) for o in opponents]
