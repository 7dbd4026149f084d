"""`adaptive-safe`: learns as `adaptive` does, but risks only what it has won.

The guarantee: against any opponent, over any number of hands, its expected chips a hand are at least the
game's value less the budget.

Proof. A bank starts at 0. Before each hand the agent fixes a plan and a table of credits that is sound for it
(credit.py). After it the bank gains the budget and the credit of what was seen, and may be cut to a cap.
  1. The agent plays only plans whose least possible credit is covered by the bank and the budget. The
     equilibrium always qualifies. So the bank is never below 0, and after n hands the credits sum to at least
     -n * budget, whatever happened.
  2. Whatever the opponent knows of earlier hands, even our next plan, it plays some strategy in the next
     hand. By soundness that hand's expected chips are at least the value plus the expected credit.
Sum 2 over the hands and use 1. The belief only chooses among such plans, so it may be wrong at no cost to the
guarantee. After "risk what you have won" (Ganzfried and Sandholm, 2015).
"""

import numpy as np

from soulread.agents.adaptive.credit import Wagers, choose
from soulread.agents.adaptive.hedge import Hedges, improve
from soulread.agents.adaptive.learner import Adaptive, Learner
from soulread.agents.adaptive.view import unsigned
from soulread.agents.config import BudgetedConfig
from soulread.games.cfr import solve
from soulread.games.config import SolverConfig
from soulread.games.exact import best_response_chips, exploitability
from soulread.games.sequence_form import Floats, Ints, Policy, SequenceForm, realization_plan
from soulread.opponents.population import Population

STAKE = 0.7  # The share of the bank that a new plan may lose in one hand.
REPLAN_EVERY = 4
# A chip in the bank is worth PRICE / (bank + CUSHION) chips won now, with the bank in typical pots.
PRICE, CUSHION = 20.0, 0.1
FIRST_REGRET = 4.0  # In typical pots, over all sequences. It keeps the hedge's first steps short.


class Banker:
    """A `Planner`. `bank` is [match]: the chips that it may still put at risk."""

    def __init__(self, learner: Learner, equilibrium: Policy, config: BudgetedConfig, matches: int) -> None:
        seat = learner.seat
        self.bank = np.zeros(matches)
        self._learner, self._budget, self._matches = learner, config.budget, np.arange(matches)
        # No less than the game's value, which keeps credits sound with an inexact equilibrium.
        self._value = best_response_chips(seat.form, equilibrium, seat.number)
        self._worst_loss = max(self._value - seat.view.chips.min(), 0.0)
        # Savings beyond this are put away, so a long feint cannot buy a long punishment.
        self._cap = config.pace * self._worst_loss
        self._equilibria = np.tile(realization_plan(seat.form, equilibrium), (matches, 1))
        policies, credits = np.tile(equilibrium, (matches, 1)), np.zeros((matches, len(seat.likelihoods)))
        regrets = policies * FIRST_REGRET * seat.pot / equilibrium.size
        self._hedges = Hedges(regrets, policies, self._equilibria.copy())
        self._wagers = Wagers(self._equilibria.copy(), credits, np.zeros(matches))
        self._form = SequenceForm(*map(unsigned, seat.form))
        self._replan(self._matches)

    def plans(self) -> Floats:
        return self._wagers.plans

    def observe(self, hands: Ints) -> None:
        credits = self._wagers.credits[self._matches, self._learner.seat.observations[hands]]
        self.bank = np.minimum(self.bank + self._budget + credits, self._cap)
        self._learner.observe(hands)
        is_uncovered = self.bank + self._budget + self._wagers.floors < 0
        due = np.flatnonzero(is_uncovered | self._learner.is_due(REPLAN_EVERY))
        if due.size:
            self._replan(due)

    def _replan(self, due: Ints) -> None:
        seat, (believed, worth) = self._learner.seat, self._learner.outlook()
        stakes, prices = self._budget + STAKE * self.bank, PRICE / (self.bank / seat.pot + CUSHION)
        improve(self._form, seat.number, self._hedges, worth, due[stakes[due] < self._worst_loss])
        routes = self._equilibria, self._hedges.plan, seat.respond(worth)
        # A new array, since the caller may still hold the last hand's plans.
        self._wagers = self._wagers._replace(plans=self._wagers.plans.copy())
        choose(seat.view, self._value, routes, believed, worth, stakes, prices, due, self._wagers)


class SafeAdaptive:
    """Learns any opponent's strategy, and loses at most `config.budget` a hand below the game's value.

    Args:
        population: As for `Adaptive`.
        config: It saves at most `pace` times the worst loss of one hand. `risks` is not used.

    Example:
        agent = SafeAdaptive(population.suitless, BudgetedConfig(budget=0.02, risks=[], pace=10))
        player = agent.start(seat=0, matches=8, rng=np.random.default_rng(1))
    """

    def __init__(self, population: Population, config: BudgetedConfig) -> None:
        self._adaptive, self._config, self._equilibrium = Adaptive(population), config, population.gto
        # Its own play then uses twice its exploitability: at most half of the budget.
        target = config.budget / 4
        if exploitability(population.game.form, population.gto) > target:
            solver = SolverConfig(algorithm="dcfr", target=target, max_iterations=3_000_000)
            self._equilibrium = solve(population.game, solver).policy

    def start(self, seat: int, matches: int, rng: np.random.Generator) -> Banker:
        return Banker(self._adaptive.start(seat, matches, rng), self._equilibrium, self._config, matches)
