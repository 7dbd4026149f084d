"""How exploitable the strategies are that an agent really plays in a match."""

import numpy as np

from soulread.agents.protocol import Agent, Planner, Player
from soulread.games.game import Game
from soulread.games.sequence_form import SEATS, Floats, Ints, best_values

CHECKS = 10


class Audited:
    """An agent whose plans meet an exact best response at evenly spaced hands. It plays as it would alone."""

    def __init__(self, game: Game, agent: Agent, hands: int) -> None:
        self.form, self.losses = game.suitless.form, [list[Floats]() for _ in SEATS]
        self.checked = set(((np.arange(CHECKS) + 0.5) * hands / CHECKS).astype(int).tolist())
        self._agent = agent

    def start(self, seat: int, matches: int, rng: np.random.Generator) -> Player:
        player = self._agent.start(seat, matches, rng)
        return _Watched(self, seat, player) if isinstance(player, Planner) else player

    def exploitability(self, weights: Floats) -> float | None:
        """The mean over hands, seats and opponents. None for an agent that states no plans."""
        if not all(self.losses):
            return None
        # Batches come in the opponents' order, and the game's value cancels between the seats.
        by_batch = [np.reshape(losses, (-1, len(self.checked), losses[0].size)) for losses in self.losses]
        return max(
            0.0, float(weights @ np.mean(by_batch, axis=(0, 2)).reshape(weights.size, -1).mean(axis=1))
        )


class _Watched:
    def __init__(self, audit: Audited, seat: int, player: Planner) -> None:
        self._audit, self._seat, self._player, self._hand = audit, seat, player, 0

    def plans(self) -> Floats:
        audit, plans = self._audit, self._player.plans()
        if self._hand in audit.checked:
            losses = [best_values(audit.form, plan, 1 - self._seat)[0] for plan in plans]
            audit.losses[self._seat].append(np.array(losses))
        return plans

    def observe(self, hands: Ints, /) -> None:
        self._player.observe(hands)
        self._hand += 1
