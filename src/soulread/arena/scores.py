"""An agent's results against a list of opponents."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from soulread.agents.protocol import NamedAgent
from soulread.core.stats import mean_ci95
from soulread.games.exact import chips_per_hand, terminal_probabilities, win_rate
from soulread.games.game import Game
from soulread.games.sequence_form import SEATS, Floats, Policy
from soulread.opponents.population import Opponent


@dataclass(frozen=True)
class Scores:
    """Arrays are [seat, opponent, match]. Exact results have a single match."""

    chips: Floats
    wins: Floats
    # [seat, opponent, match, stretch]: chips a hand in each stretch of the match. None for exact results.
    by_hand: Floats | None = None
    # [seat, opponent, match, sequence]: the share of hands in which each was the agent's last, if tallied.
    last_actions: Floats | None = None

    def rows(self, agent: str, opponents: Sequence[Opponent | NamedAgent]) -> list[dict[str, Any]]:
        return [
            {"agent": agent, "opponent": opponent.name, "style": opponent.style, "seat": seat}
            | _summary(self.chips[seat, index], self.wins[seat, index])
            for index, opponent in enumerate(opponents)
            for seat in SEATS
        ]

    def average(self, weights: Floats, seats: Sequence[int]) -> dict[str, float]:
        """Over opponents and seats. The nth matches of all cells make one independent sample of it."""
        chips, wins = (np.average(x[list(seats)].mean(axis=0), 0, weights) for x in (self.chips, self.wins))
        return _summary(chips, wins)


def _summary(chips: Floats, wins: Floats) -> dict[str, float]:
    mean, ci95 = mean_ci95(chips) if chips.size > 1 else (float(chips[0]), 0.0)
    return {"chips_per_hand": mean, "ci95": ci95, "win_rate": float(wins.mean())}


def exact_scores(
    game: Game, opponents: Sequence[Opponent], agent: Callable[[Opponent], Policy], tally: bool = False
) -> Scores:
    """`agent` gives the policy that is played against each opponent."""
    pairs = [(agent(opponent), opponent.policy) for opponent in opponents]
    chips, wins = (
        np.array([[[measure(game.form, *pair, seat)] for pair in pairs] for seat in SEATS])
        for measure in (chips_per_hand, win_rate)
    )
    if not tally:
        return Scores(chips, wins)
    return Scores(chips, wins, None, np.array([[[_last_actions(game, *p, s)] for p in pairs] for s in SEATS]))


def _last_actions(game: Game, agent: Policy, opponent: Policy, seat: int) -> Floats:
    chances = terminal_probabilities(game.form, agent, opponent, seat)
    return np.bincount(game.form.last[seat], chances, agent.size).astype(float)
