"""Everything that a Kuhn or Leduc log says about one player."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from soulread.agents.safe import SafeResponder
from soulread.formats.match_logs.hands import HIDDEN
from soulread.formats.match_logs.match_log import MatchLog, PlayerLog
from soulread.games.sequence_form import Policy
from soulread.games.sums import spread, totals
from soulread.opponents.population import Population
from soulread.scouting.aivat import corrected_chips
from soulread.scouting.counters import Counters
from soulread.scouting.estimate import Estimate, estimate
from soulread.scouting.leaks import find_leaks, rejected_equilibrium
from soulread.scouting.results import ci95_within, mean_and_ci95, seat_results

# A default budget is about a twenty-fifth of what random play risks.
DEFAULT_BUDGETS = {"kuhn_poker": 0.02, "leduc_poker": 0.1}
CURVE_BUDGETS = np.array([0, 0.25, 1, 2.5, 5, 10, 20])  # Times the default.
# Luck averages out. A correction this many intervals from 0 means that the known strategy is wrong.
SUSPECT_INTERVALS = 2.5


@dataclass(frozen=True, eq=False)
class Dossier:
    """The player is described with suits pooled. Counter-strategies are in the full game."""

    match: MatchLog
    player: str
    population: Population
    budget: float

    @cached_property
    def log(self) -> PlayerLog:
        return self.match.of(self.player)

    @cached_property
    def found(self) -> Estimate:
        return estimate(self.population.suitless, self.log.sightings())

    @cached_property
    def counters(self) -> Counters:
        return Counters(self.population, self.log, self.found)

    @cached_property
    def counter(self) -> Policy:
        return self.counters.within(self.budget)

    @cached_property
    def reference(self) -> Policy:
        """The suitless equilibrium that the player is nearest to."""
        pooled = self.population.suitless
        return SafeResponder(pooled.game.form, pooled.gto).nearest_equilibrium(self.found.policy)

    @cached_property
    def leaks(self) -> list[dict[str, Any]]:
        pooled, ranks = self.population.suitless, self.match.ranks
        if (likeliest := rejected_equilibrium(self.population, self.log, ranks)) is None:
            return []
        best = pooled.counter(self.found.policy)
        return find_leaks(pooled.game, self.found, self.reference, best, ranks, likeliest)

    def summary(self) -> dict[str, Any]:
        is_hidden = np.array([hand.ranks[:2] for hand in self.log.different]) == HIDDEN
        pooled, budget = self.population.suitless, self.budget if math.isfinite(self.budget) else None
        return {
            "game": pooled.game.name,
            "player": self.player,
            "hands": self.log.hands.size,
            "hidden_hands": int(is_hidden[self.log.hands, self.log.seats].sum()),
            "skipped": self.match.skipped.count,
            "first_skipped": self.match.skipped.first,
            "results": seat_results(self.log.chips, self.log.seats),
            "style": self._style(),
            "leaks": self.leaks,
            "suits_matter": self.counters.uses_suits,
            "counter": {"budget": budget} | self.counters.prospects(self.counter),
            "best_response": self.counters.prospects(self.counters.within(math.inf)),
            "strategy": self._strategy(),
        }

    def curve(self) -> list[dict[str, float]]:
        """The best gain at each risk, up to a best response's."""
        counters = self.counters
        best = counters.prospects(counters.within(math.inf))
        budgets = {*(CURVE_BUDGETS * DEFAULT_BUDGETS[self.match.game.name]), self.budget}
        below = sorted(budget for budget in budgets if budget < best["exploitability"])
        return [*(counters.prospects(counters.within(budget)) for budget in below), best]

    def aivat(self, owner: str, known: Policy) -> dict[str, Any]:
        """The player's chips a hand beside `owner`, whose strategy in the full game is known."""
        log = self.match.of(owner, beside=self.player)
        values, is_full = corrected_chips(log, known, self.population)
        luck, luck_ci95 = mean_and_ci95(log.chips - values)
        before, after = ci95_within(log.chips, log.seats), ci95_within(values, log.seats)
        return {
            "known": owner,
            "method": "AIVAT" if is_full else "own luck only",
            "hands": values.size,
            "chips_per_hand": float(values.mean()) * (1 if owner == self.player else -1),
            "ci95": after,
            "deviation_cut": 1 - after / before if before and after is not None else None,
            "strategy_fits": values.size < 30 or abs(luck) <= SUSPECT_INTERVALS * (luck_ci95 or 0) + 1e-9,
        }

    def _style(self) -> dict[str, Any]:
        """`probability` assumes one of the known styles; `difference` shows whether it is a good likeness."""
        population, found, form = self.population.suitless, self.found, self.match.game.suitless.form
        styles = np.array([opponent.style for opponent in population.opponents])
        chances = {style: float(found.likeness[styles == style].sum()) for style in population.styles}
        style = max(chances, key=chances.__getitem__)
        nearest = population.opponents[np.where(styles == style, found.likeness, -1).argmax()]
        gaps = totals(form, np.abs(found.policy - nearest.policy)) / 2
        return {
            "name": style,
            "probability": min(chances[style], 1.0),
            "nearest_opponent": nearest.name,
            "difference": float(np.average(gaps, weights=totals(form, found.counts))),
        }

    def _strategy(self) -> list[dict[str, Any]]:
        game, found = self.match.game.suitless, self.found
        letters = str.maketrans("".join(dict.fromkeys(game.spec.ranks)), self.match.ranks)
        low, high = np.quantile(found.draws, [0.025, 0.975], axis=0)
        visits = spread(game.form, totals(game.form, found.counts))
        return [
            {
                "situation": situation.key,
                "cards_in_log": (situation.card + situation.board).translate(letters),
                "seat": situation.seat,
                "visits": round(float(visits[sequence]), 1),
                "action": action,
                "probability": float(found.policy[sequence]),
                "low": float(min(low[sequence], found.policy[sequence])),
                "high": float(max(high[sequence], found.policy[sequence])),
            }
            for sequence, (situation, action) in enumerate(game.moves, start=1)
        ]
