"""Notices when the opponent has become another player (Bayesian online change-point detection, pruned).

A few challengers each suppose that the change came at a certain hand, and learn from that hand on. Each holds
the odds that it is right, against the belief that nothing changed. Now and then the weakest starts again.
"""

from typing import NamedTuple

import numpy as np
from numba import njit

from soulread.agents.adaptive.view import View
from soulread.games.sequence_form import Floats, Ints

CHALLENGERS = 4
RESTART_EVERY = 8
HAZARD = 1e-3  # The prior chance that the opponent changes before any one hand.
FIRST_VISITS = 2.0  # A challenger trusts its first policy as much as this many visits to each situation.
ALARM = 30.0  # The odds at which a change is believed.


class Challengers(NamedTuple):
    counts: Floats  # [match, challenger, sequence]
    visits: Floats  # [match, challenger, information set]
    odds: Floats  # [match, challenger]
    since: Ints  # [match, challenger]


def new_challengers(view: View, matches: int) -> Challengers:
    shape = matches, CHALLENGERS
    counts, visits = np.ones((*shape, view.owner.size)), np.ones((*shape, view.action_start.size - 1))
    return Challengers(counts, visits, np.zeros(shape), np.zeros(shape, np.int64))


@njit(cache=True, error_model="numpy")
def find_changes(
    view: View, challengers: Challengers, start: Floats, hand: int, seen: Ints, predicted: Floats
) -> Ints:
    """[match]: the hand at which the opponent changed, or 0.

    `start` is a challenger's first policy, and `predicted` the chance that the belief gave each observation.
    """
    _, owner, before, terminal_start, theirs, _, chance, _ = view
    counts, visits, odds, since = challengers
    changes, weights = np.zeros(seen.size, np.int64), np.empty(theirs.size)
    for m in range(seen.size):
        if hand and hand % RESTART_EVERY == 0:
            k = odds[m].argmin()
            odds[m, k], since[m, k], visits[m, k] = RESTART_EVERY * HAZARD, hand, FIRST_VISITS
            for s in range(start.size):
                counts[m, k, s] = FIRST_VISITS * start[s]
        first, stop = terminal_start[seen[m]], terminal_start[seen[m] + 1]
        best, summed = 0, 0.0
        for k in range(CHALLENGERS):
            total = 0.0
            for z in range(first, stop):
                p, s = chance[z], theirs[z]
                while s:
                    p, s = p * counts[m, k, s] / visits[m, k, owner[s]], before[s]
                weights[z] = p
                total += p
            for z in range(first, stop):
                s = theirs[z]
                while s:
                    counts[m, k, s] += weights[z] / total
                    visits[m, k, owner[s]] += weights[z] / total
                    s = before[s]
            odds[m, k] *= total / predicted[m]
            summed += odds[m, k]
            best = k if odds[m, k] > odds[m, best] else best
        if summed > ALARM:
            changes[m], odds[m] = since[m, best], 0.0
    return changes
