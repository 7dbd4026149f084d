"""Learn a belief's prior from its own counts (empirical Bayes).

Each situation's prior is learned from the other situations alone, so that no evidence counts twice.
"""

from math import exp, lgamma

import numpy as np
from numba import njit

from soulread.agents.adaptive.belief import Belief
from soulread.agents.adaptive.prior import Prior
from soulread.games.sequence_form import Floats, Ints

MOST_VISITS = (
    5.0  # However often a situation comes up, it is one example of its kind, worth this many visits.
)
SHRINKAGE = 3.0  # A group's tilt leaves the coarser group's after about this many actions.
SWEEPS = 6
FEW_VISITS = 40  # Up to here, a product of chances is faster than log-gammas, and cannot underflow.


@njit(cache=True, error_model="numpy", fastmath=True)
def _tilt(action_start: Ints, kinds: Ints, counts: Floats, visits: Floats, policy: Floats) -> None:
    """Scale each action by how much more often than `policy` says its kind was taken in other situations."""
    taken, due, ratio = np.zeros(policy.size), np.zeros(policy.size), np.ones(policy.size)
    for i in range(visits.size):
        worth = MOST_VISITS / (MOST_VISITS - 1 + visits[i])
        for s in range(action_start[i], action_start[i + 1]):
            taken[s], due[s] = worth * counts[s], worth * visits[i] * policy[s]
    for level in range(len(kinds)):
        all_taken, all_due = np.zeros(policy.size), np.zeros(policy.size)
        for s in range(1, policy.size):
            all_taken[kinds[level, s]] += taken[s]
            all_due[kinds[level, s]] += due[s]
        for s in range(1, policy.size):
            kind = kinds[level, s]
            ratio[s] *= (all_taken[kind] - taken[s] + SHRINKAGE) / (
                ratio[s] * (all_due[kind] - due[s]) + SHRINKAGE
            )
    for i in range(visits.size):
        total = 0.0
        for s in range(action_start[i], action_start[i + 1]):
            total += policy[s] * ratio[s]
        for s in range(action_start[i], action_start[i + 1]):
            policy[s] *= ratio[s] / total


@njit(cache=True, error_model="numpy", fastmath=True)
def _weigh(weight: Floats, likelihood: Floats, visits: Floats, share: Floats) -> None:
    """A situation's prior chance of a component grows with the other situations that follow it."""
    followers, share[:] = weight.copy(), 0.0
    for sweep in range(SWEEPS, -1, -1):
        for i in range(visits.size):
            if visits[i] or not sweep:
                total = 0.0
                for c in range(weight.size):
                    followers[c] -= share[i, c]
                    share[i, c] = followers[c] * likelihood[i, c]
                    total += share[i, c]
                for c in range(weight.size):
                    share[i, c] /= total
                    followers[c] += share[i, c] if visits[i] else 0.0


@njit(cache=True, error_model="numpy", fastmath=True)
def refit(action_start: Ints, prior: Prior, belief: Belief, matches: Ints) -> None:
    counts, pseudo, mass, share, mean, _, _ = belief
    _, kinds, base_of, concentration, weight = prior
    infosets, components = share.shape[1:]
    likelihood, visits = np.empty((infosets, components)), np.empty(infosets)
    for m in matches:
        bases = prior.bases.copy()
        for i in range(infosets):
            visits[i] = 0.0
            for s in range(action_start[i], action_start[i + 1]):
                visits[i] += counts[m, s]
        for base in range(len(kinds)):
            _tilt(action_start, kinds[base], counts[m], visits, bases[base])
        for i in range(infosets):
            first, stop = action_start[i], action_start[i + 1]
            for c in range(components):
                likelihood[i, c], mass[m, i, c] = 1.0, (stop - first) * concentration[c]
                for s in range(first, stop):
                    pseudo[m, s, c] = mass[m, i, c] * bases[base_of[c], s]
            if visits[i] <= FEW_VISITS:
                for s in range(first, stop):
                    for earlier in range(int(counts[m, s])):
                        for c in range(components):
                            likelihood[i, c] *= (pseudo[m, s, c] + earlier) / mass[m, i, c]
                            mass[m, i, c] += 1
                continue
            most = -1e300
            for c in range(components):
                log = lgamma(mass[m, i, c]) - lgamma(mass[m, i, c] + visits[i])
                for s in range(first, stop):
                    log += lgamma(pseudo[m, s, c] + counts[m, s]) - lgamma(pseudo[m, s, c])
                likelihood[i, c], most = log, max(most, log)
                mass[m, i, c] += visits[i]
            for c in range(components):
                likelihood[i, c] = exp(likelihood[i, c] - most)
        _weigh(weight, likelihood, visits, share[m])
        for i in range(infosets):
            for s in range(action_start[i], action_start[i + 1]):
                total = 0.0
                for c in range(components):
                    total += share[m, i, c] / mass[m, i, c] * (pseudo[m, s, c] + counts[m, s])
                mean[m, s] = total
