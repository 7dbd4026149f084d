"""An agent that exploits its read, but risks only what it can pay for.

Each hand it is given its budget, pays its strategy's exploitability, and banks the chips that the opponent's
actions gave up against a best response to that strategy. In expectation those gifts less that payment are
what it wins above the game's value; and the bank is never overdrawn. So no opponent, however it adapts, wins
more than the budget a hand from it. After "risk what you have won" (Ganzfried and Sandholm, 2015).
"""

from typing import NamedTuple

import numpy as np

from soulread.agents.config import BudgetedConfig
from soulread.agents.readers import Window
from soulread.agents.safe import SafeResponder
from soulread.games.exact import chips_at_terminals
from soulread.games.sequence_form import SEATS, Floats, Ints, realization_plan
from soulread.games.sums import gains_on_the_way
from soulread.games.visible import lookalikes
from soulread.opponents.population import Population
from soulread.opponents.posterior import log_likelihoods, opponent_posterior


class Repertoire(NamedTuple):
    """The strategies that it chooses from. Arrays start with the seat, except `plans`."""

    plans: Floats  # [strategy, sequence]
    risks: Floats  # [seat, strategy]
    chips: Floats  # [seat, opponent, strategy]
    gifts: Floats  # [seat, strategy, terminal]


def build_repertoire(population: Population, config: BudgetedConfig) -> Repertoire:
    """The equilibrium, and the best counter to each style at each risk. `population` is suitless."""
    game, form = population.game, population.game.form
    responder = SafeResponder(form, population.gto)
    policies = [responder.exact_equilibrium] + [
        responder.respond(population.policy(style), risk, each_seat=True)
        for style in population.styles
        for risk in (config.budget, *config.risks)
    ]
    plans = np.array([realization_plan(form, policy) for policy in policies])
    others = np.array([realization_plan(form, opponent.policy) for opponent in population.opponents])
    chips, gifts = [], []
    for seat in SEATS:
        weights = form.chance * chips_at_terminals(form, seat)
        chips.append((others[:, form.last[1 - seat]] * weights) @ plans[:, form.last[seat]].T)
        # Where the opponent's card stays hidden, it counts the card that would have made the least gift.
        classes = lookalikes(game, seat)
        least = np.full((classes.max() + 1, len(policies)), np.inf)
        np.minimum.at(
            least, classes, -np.array([gains_on_the_way(game, None, p, 1 - seat) for p in policies]).T
        )
        gifts.append(least[classes].T)
    risks = np.array([responder.seat_risks(policy) for policy in policies]).T
    return Repertoire(plans, risks, np.array(chips), np.array(gifts))


class Budgeted:
    def __init__(
        self,
        population: Population,
        known: Repertoire,
        config: BudgetedConfig,
        length: int,
        seat: int,
        matches: int,
    ) -> None:
        self.bank = np.zeros(matches)
        self._population, self._known, self._config, self._seat = population, known, config, seat
        self._window = Window(log_likelihoods(population, seat), length, matches)
        self._chosen = np.zeros(matches, np.int64)

    def plans(self) -> Floats:
        config, known = self._config, self._known
        chips = opponent_posterior(self._population, self._window.memory) @ known.chips[self._seat]
        is_affordable = known.risks[self._seat] <= config.budget + self.bank[:, None] / config.pace
        self._chosen = np.where(is_affordable, chips, -np.inf).argmax(axis=1)
        return known.plans[self._chosen]

    def observe(self, endings: Ints) -> None:
        config, known, chosen = self._config, self._known, self._chosen
        self._window.observe(endings)
        self.bank += (
            config.budget - known.risks[self._seat, chosen] + known.gifts[self._seat, chosen, endings]
        )
        # Savings beyond what it can use are put away, so a long feint cannot buy a long punishment.
        self.bank = np.minimum(self.bank, config.pace * max(config.risks, default=0))


class BudgetedAgent:
    """`population` is suitless, and it reads the last `length` hands."""

    def __init__(self, population: Population, config: BudgetedConfig, length: int) -> None:
        self._settings = population, build_repertoire(population, config), config, length

    def start(self, seat: int, matches: int, rng: np.random.Generator) -> Budgeted:
        return Budgeted(*self._settings, seat, matches)
