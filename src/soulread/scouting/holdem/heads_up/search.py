"""Finding the few habits that explain a log.

A habit is kept only if it makes the log likelier by more than it takes to describe it, and by a factor of 20
beyond that. So a player who follows the blueprint is seldom given any.
"""

from itertools import combinations, product
from math import log

import numpy as np
from numba import njit
from scipy.optimize import minimize

from soulread.core.progress import progress
from soulread.holdem.engine import FIRST_SIZE
from soulread.scouting.holdem.heads_up.evidence import Evidence, weigh
from soulread.scouting.holdem.heads_up.habits import (
    BANDS,
    BIG_BET,
    RERAISE,
    SMALL_BET,
    UNOPENED,
    Habit,
    Scope,
    Spots,
    rate_gradient,
    transfers_at,
)

FALSE_HABIT_RATE = 0.05
MOST_HABITS = 16
SHARES = np.array([0.05, 0.15, 0.3, 0.5, 0.75, 0.97])  # Tried for each new habit.
HIGHEST_RATE = 6.0  # A share of 99.8%.
TRIED = 3  # Of the habits that look best, before the search ends.

# The prior of each part of a habit. A plainer habit needs less evidence.
STREETS = {tuple(range(first, end)): 0.1 for first, end in combinations(range(5), 2)}
SEATS = {(0, 1): 0.7, (0,): 0.15, (1,): 0.15}
FACING = {
    (UNOPENED, SMALL_BET, BIG_BET, RERAISE): 0.3,
    (UNOPENED,): 0.2,
    (SMALL_BET, BIG_BET, RERAISE): 0.2,
    **dict.fromkeys([(SMALL_BET,), (BIG_BET,), (RERAISE,), (SMALL_BET, BIG_BET)], 0.075),
}
RANGES = {
    range(low, high): (0.2 / 36, 0.5 / 18, 0.3)[(low == 0) + (high == BANDS)]
    for low, high in combinations(range(BANDS + 1), 2)
}
Rates = dict[Habit, float]


def find_habits(spots: Spots, evidence: Evidence) -> Rates:
    """Habits are added one at a time. Then each is chosen again, now that the others are known."""
    search = _Search(spots, evidence)
    rates, score = search.fit({})
    for _ in progress(range(MOST_HABITS), "Habits"):
        more, higher = search.extend(rates, score)
        if higher <= score:
            break
        rates, score = more, higher
    for habit in progress(list(rates) if len(rates) > 1 else [], "Habits, again"):
        fewer = search.fit({other: rate for other, rate in rates.items() if other != habit})
        rates, score = max((rates, score), search.extend(*fewer), key=lambda fit: fit[1])
    return rates


class _Search:
    def __init__(self, spots: Spots, evidence: Evidence) -> None:
        self.spots, self.evidence, actions = spots, evidence, range(spots.shape[-1])
        sources = [*((action,) for action in actions), tuple(actions[FIRST_SIZE:]), tuple(actions)]
        self.moves = [(own, target) for own in sources for target in actions if own != (target,)]
        self.scopes = [Scope(*parts) for parts in product(STREETS, SEATS, FACING)]
        self.within = np.array([spots.within(scope) for scope in self.scopes], float)
        self.order = np.argsort(evidence.spot, kind="stable")

    def fit(self, rates: Rates) -> tuple[Rates, float]:
        """The likeliest rates of these habits, and the log-likelihood less their description."""
        spots, evidence = self.spots, self.evidence
        if not rates:
            return {}, weigh(evidence, spots.transfers({}))[0]
        moves = np.array([spots.moves(habit) for habit in rates])

        def loss(values: np.ndarray) -> tuple[float, np.ndarray]:
            summed = np.tensordot(values, moves, 1)
            likelihood, by_decision = weigh(evidence, transfers_at(summed))
            gradient = _by_spot(by_decision, evidence.spot, evidence.action, len(summed))
            return -likelihood, -np.tensordot(moves, rate_gradient(summed, gradient), 4)

        bounds, options = [(0, HIGHEST_RATE)] * len(rates), {"maxfun": 25, "ftol": 3e-6}
        best = minimize(
            loss, list(rates.values()), jac=True, method="L-BFGS-B", bounds=bounds, options=options
        )
        return dict(zip(rates, best.x.tolist(), strict=True)), -best.fun - sum(map(self._description, rates))

    def extend(self, rates: Rates, score: float) -> tuple[Rates, float]:
        """With one habit more, if that raises the score.

        Habits are first ranked as if the decisions in a hand were independent.
        """
        spots, evidence, transfers = self.spots, self.evidence, self.spots.transfers(rates)
        kept = np.einsum("...ii->...i", transfers)[evidence.spot]
        sources = np.array([np.isin(range(spots.shape[-1]), own) for own, _ in self.moves])
        targets = spots.landing[:, [target for _, target in self.moves]]
        ends = np.array([(bands.start, bands.stop) for bands in RANGES])
        slopes = weigh(evidence, transfers)[1] * kept
        gains = _gains(slopes, self.order, evidence.spot, evidence.action, sources, targets, ends, SHARES)
        gains = np.tensordot(self.within, gains, 1)  # [scope, move, range, share]
        gains += np.log([_prior(scope) for scope in self.scopes])[:, None, None, None]
        gains += np.log(list(RANGES.values()))[:, None]
        by_move = gains.swapaxes(0, 1)
        for move in np.argsort(-by_move.max(axis=(1, 2, 3)))[:TRIED]:
            scope, bands, share = np.unravel_index(by_move[move].argmax(), by_move[move].shape)
            origins, target = self.moves[move]
            habit = Habit(self.scopes[scope], origins, target, list(RANGES)[bands])
            if by_move[move].max() > 0 and habit not in rates:
                more, higher = self.fit(rates | {habit: -log(1 - SHARES[share])})
                if higher > score:
                    return more, higher
        return rates, score

    def _description(self, habit: Habit) -> float:
        return -log(
            FALSE_HABIT_RATE * _prior(habit.scope) * RANGES[habit.bands] / len(self.moves) / len(SHARES)
        )


def _prior(scope: Scope) -> float:
    return STREETS[scope.streets] * SEATS[scope.seats] * FACING[scope.facing]


@njit(cache=True)
def _by_spot(by_decision: np.ndarray, spot: np.ndarray, action: np.ndarray, spots: int) -> np.ndarray:
    _, bands, actions = by_decision.shape
    sums = np.zeros((spots, bands, actions, actions))
    for decision, band, source in np.ndindex(by_decision.shape):
        sums[spot[decision], band, source, action[decision]] += by_decision[decision, band, source]
    return sums


@njit(cache=True, fastmath=True)
def _gains(
    slopes: np.ndarray,
    order: np.ndarray,
    spot: np.ndarray,
    action: np.ndarray,
    sources: np.ndarray,
    targets: np.ndarray,
    ends: np.ndarray,
    shares: np.ndarray,
) -> np.ndarray:
    """[spot, move, range, share]: the gain in log-likelihood. Each ratio is linear in the share."""
    gains = np.zeros((len(targets), len(sources), len(ends), len(shares)))
    below, ratios = np.zeros(slopes.shape[1] + 1), np.ones(gains.shape[2:])
    for move in range(len(sources)):
        pending = 0
        for place, decision in enumerate(order):
            own, taken = spot[decision], action[decision]
            is_target = targets[own, move] == taken
            if is_target or sources[move, taken]:
                for band in range(len(below) - 1):
                    slope = -slopes[decision, band, taken] * sources[move, taken]
                    for source in range(slopes.shape[2] * is_target):
                        slope += slopes[decision, band, source] * sources[move, source]
                    below[band + 1] = below[band] + slope
                for index in range(len(ends)):
                    slope = below[ends[index, 1]] - below[ends[index, 0]]
                    for step in range(len(shares)):
                        ratios[index, step] *= 1 + shares[step] * slope
                pending += 1
            # A logarithm is slow, so ratios are multiplied for as long as they cannot overflow.
            if pending == 64 or place + 1 == len(order) or spot[order[place + 1]] != own:
                for index, step in np.ndindex(ratios.shape):
                    gains[own, move, index, step] += np.log(ratios[index, step])
                    ratios[index, step] = 1
                pending = 0
    return gains
