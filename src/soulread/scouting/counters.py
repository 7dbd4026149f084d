"""Counter-strategies to an estimated player, and what each stands to win."""

import numpy as np

from soulread.agents.safe import SafeResponder
from soulread.formats.match_logs.match_log import PlayerLog
from soulread.games.exact import exploitability, seat_averaged_chips
from soulread.games.sequence_form import SEATS, Policy, fill_payoffs, realization_plan
from soulread.games.sums import realization_plans
from soulread.opponents.population import Population
from soulread.scouting.estimate import Estimate
from soulread.scouting.suits import estimate_by_suit


class Counters:
    """Strategies go in and out in the full game. The suitless one does the work where it can."""

    def __init__(self, population: Population, log: PlayerLog, pooled: Estimate) -> None:
        by_suit = estimate_by_suit(population, log, pooled)
        self.uses_suits, self._full, self._found = by_suit is not None, population.game, by_suit or pooled
        self._arena = population if by_suit else population.suitless
        self._responder = SafeResponder(self._arena.game.form, self._arena.gto)
        self._drawn_plans = realization_plans(self._arena.game, self._found.draws)

    def within(self, budget: float) -> Policy:
        response = self._responder.respond(self._found.policy, budget)
        return response if self.uses_suits else response[self._full.pooled]

    def prospects(self, policy: Policy) -> dict[str, float]:
        """A strategy's exact risk, and what it should win here, with the interval of its gain over `gto`."""
        form, gto, risk = self._arena.game.form, self._arena.gto, exploitability(self._full.form, policy)
        policy = policy if self.uses_suits else self._full.without_suits(policy)
        edge, payoffs = (
            realization_plan(form, policy) - realization_plan(form, gto),
            np.empty((len(SEATS), policy.size)),
        )
        for seat in SEATS:
            fill_payoffs(form, edge, seat, payoffs[seat])
        low, high = np.quantile(self._drawn_plans @ -payoffs.mean(axis=0), [0.025, 0.975]).tolist()
        chips, baseline = (seat_averaged_chips(form, own, self._found.policy) for own in (policy, gto))
        return {
            "exploitability": risk,
            "chips_per_hand": chips,
            "gain": chips - baseline,
            "low": low,
            "high": high,
        }
