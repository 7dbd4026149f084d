"""`adaptive`: keeps a belief about the opponent, and best-responds to it."""

import numpy as np
from numba import njit

from soulread.agents.adaptive.belief import forget, new_belief, observe
from soulread.agents.adaptive.changes import HAZARD, find_changes, new_challengers
from soulread.agents.adaptive.outlook import outlook
from soulread.agents.adaptive.prior import prior_for
from soulread.agents.adaptive.refit import refit
from soulread.agents.adaptive.view import their_sequences, view_from
from soulread.agents.readers import greedy_plans
from soulread.games.exact import terminal_probabilities
from soulread.games.sequence_form import SEATS, Floats, Ints, realization_plan, uniform_policy
from soulread.games.visible import lookalikes
from soulread.opponents.population import Population

KNOWN_SHARE = 0.5  # The prior chance that the opponent is one of the population.
CURIOSITY = 0.35  # What information is worth, in typical pots.
REDRAWS = 24  # After each hand, it guesses again at the hidden cards of this many hands.
SMOOTHING = 0.5  # It averages its beliefs over this many hands, times the root of the hands that count.
# Early hands teach most, so it refits and replans more often in them.
REFIT_EVERY, REPLAN_EVERY, EARLY_HANDS = 8, 2, 16


class Seat:
    """What all matches in one seat share."""

    def __init__(self, population: Population, number: int) -> None:
        game, form = population.game, population.game.form
        theirs, uniform = their_sequences(game, number), uniform_policy(form)
        self.number, self.form, self.equilibrium = number, form, population.gto
        self.view = view = view_from(game, number)
        self.theirs = theirs
        self.observations = lookalikes(game, number)
        self.prior = prior_for(game, population.gto, number)
        self.newcomer = (population.gto + uniform)[theirs] / 2
        self.known = np.array([realization_plan(form, o.policy)[theirs] for o in population.opponents])
        chances = view.chance[:, None] * self.known.T[view.theirs]
        self.likelihoods = np.add.reduceat(chances, view.terminal_start[:-1])  # [observation, opponent]
        self.weights = np.append(KNOWN_SHARE * population.weights, 1 - KNOWN_SHARE)
        self.pot = float(terminal_probabilities(form, uniform, uniform, 0) @ np.abs(form.payoff)) or 1.0

    def respond(self, worth: Floats) -> Floats:
        """[match, sequence]: the plans that are worth most."""
        return greedy_plans(self.form, worth.copy(), self.equilibrium, self.number)


class Learner:
    """A `Planner`."""

    def __init__(self, seat: Seat, matches: int, rng: np.random.Generator) -> None:
        self.seat, self.hands, self._rng, self._matches = seat, 0, rng, np.arange(matches)
        self._belief = new_belief(seat.view, seat.prior.weight.size, matches)
        self._challengers = new_challengers(seat.view, matches)
        self._weights = np.tile(seat.weights, (matches, 1))
        refit(seat.view.action_start, seat.prior, self._belief, self._matches)
        self._policies = self._belief.mean.copy()
        self._plans: Floats | None = None

    def outlook(self) -> tuple[Floats, Floats]:
        """For each match, the opponent's expected plan in the seat's `View`, and our sequences' worth."""
        seat, curiosity, size = self.seat, CURIOSITY * self.seat.pot, self.seat.equilibrium.size
        return outlook(seat.view, self._belief, self._policies, seat.known, self._weights, curiosity, size)

    def opponent_plans(self) -> Floats:
        """[match, sequence]: the opponent's expected realization plan. Our own sequences are 0."""
        plans = np.zeros((self._matches.size, self.seat.equilibrium.size))
        plans[:, self.seat.theirs] = self.outlook()[0]
        return plans

    def is_due(self, every: int) -> bool:
        return self.hands % min(every, 1 + self.hands // EARLY_HANDS) == 0

    def plans(self) -> Floats:
        if self._plans is None:
            self._plans = self.seat.respond(self.outlook()[1])
        return self._plans

    def observe(self, hands: Ints) -> None:
        seat, belief, seen = self.seat, self._belief, self.seat.observations[hands]
        predicted = observe(seat.view, belief, self.hands, seen, self._rng.random((seen.size, 2 + REDRAWS)))
        changes = find_changes(seat.view, self._challengers, seat.newcomer, self.hands, seen, predicted)
        weights = self._weights * np.column_stack([seat.likelihoods[seen], predicted])
        self._weights = (1 - HAZARD) * weights / weights.sum(axis=1, keepdims=True) + HAZARD * seat.weights
        self.hands += 1
        changed = np.flatnonzero(changes)
        for match in changed.tolist():
            forget(seat.view, belief, match, changes[match], self.hands)
        stale = self._matches if self.is_due(REFIT_EVERY) else changed
        if stale.size:
            refit(seat.view.action_start, seat.prior, belief, stale)
        # One guess at the hidden cards is noisy, and the mean of the latest guesses much less so.
        span = 1 + SMOOTHING * np.sqrt(self.hands - belief.since)
        _approach(self._policies, belief.mean, span)
        if self.is_due(REPLAN_EVERY):
            self._plans = None


@njit(cache=True, error_model="numpy")
def _approach(policies: Floats, target: Floats, span: Floats) -> None:
    for m in range(len(policies)):
        for s in range(policies.shape[1]):
            policies[m, s] += (target[m, s] - policies[m, s]) / span[m]


class Adaptive:
    """Learns any opponent's strategy during a match, and best-responds to it. It takes any risk.

    Args:
        population: The game, its equilibrium and the known opponents. For poker, pass `population.suitless`.

    Example:
        player = Adaptive(population.suitless).start(seat=0, matches=8, rng=np.random.default_rng(1))
        plans = player.plans()  # [match, sequence]
    """

    def __init__(self, population: Population) -> None:
        self._seats = [Seat(population, seat) for seat in SEATS]

    def start(self, seat: int, matches: int, rng: np.random.Generator) -> Learner:
        return Learner(self._seats[seat], matches, rng)
