"""A posterior over all strategies of the opponent, for many matches at once.

In each situation the opponent's probabilities come from a mixture of Dirichlet priors. Hidden cards are
guessed, and the guesses are redrawn as evidence comes in (collapsed Gibbs sampling).
"""

from typing import NamedTuple

import numpy as np
from numba import njit

from soulread.agents.adaptive.view import View
from soulread.games.sequence_form import Floats, Ints

REMEMBERED = 2048  # Older hands stay counted, but their hidden cards are not guessed again.


class Belief(NamedTuple):
    counts: Floats  # [match, sequence]: with the hidden cards as now guessed.
    pseudo: Floats  # [match, sequence, component]
    mass: Floats  # [match, information set, component]: the pseudo-counts and counts of all its actions.
    share: Floats  # [match, information set, component]: the posterior chance of each component.
    mean: Floats  # [match, sequence]: the chance of each action.
    log: Ints  # [match, hand % REMEMBERED, 2]: the observation, and the opponent's guessed last sequence.
    since: Ints  # [match]: the first hand that counts.


def new_belief(view: View, components: int, matches: int) -> Belief:
    """`refit` must follow."""
    sequences, infosets = view.owner.size, view.action_start.size - 1
    return Belief(
        counts=np.zeros((matches, sequences)),
        pseudo=np.zeros((matches, sequences, components)),
        mass=np.zeros((matches, infosets, components)),
        share=np.zeros((matches, infosets, components)),
        mean=np.ones((matches, sequences)),
        log=np.zeros((matches, REMEMBERED, 2), np.int64),
        since=np.zeros(matches, np.int64),
    )


@njit(inline="always")
def _count(view: View, belief: Belief, m: int, s: int, step: float) -> None:
    """Add (1) or take back (-1) one play of sequence `s` and of those that lead to it."""
    action_start, owner, before, _, _, _, _, _ = view
    counts, pseudo, mass, share, mean, _, _ = belief
    while s:
        i, total = owner[s], 0.0
        for c in range(share.shape[2]):
            # The component's chance of this action, before it is added or after it is taken back.
            p = (pseudo[m, s, c] + (counts[m, s] + min(step, 0.0))) / (mass[m, i, c] + min(step, 0.0))
            share[m, i, c] = max(share[m, i, c] * (p if step > 0 else 1 / p), 1e-200)
            total += share[m, i, c]
            mass[m, i, c] += step
        counts[m, s] += step
        for c in range(share.shape[2]):
            share[m, i, c] /= total
        for a in range(action_start[i], action_start[i + 1]):
            p = 0.0
            for c in range(share.shape[2]):
                p += share[m, i, c] / mass[m, i, c] * (pseudo[m, a, c] + counts[m, a])
            mean[m, a] = p
        s = before[s]


@njit(cache=True, error_model="numpy", fastmath=True)
def observe(view: View, belief: Belief, hand: int, seen: Ints, draws: Floats) -> Floats:
    """Count a hand, then guess again at a stretch of earlier ones.

    `seen` is [match], and `draws` [match, 2 + hands in the stretch] is uniform. Returns the chance that each
    belief gave its observation, leaving out our own choices.
    """
    _, _, before, terminal_start, theirs, _, chance, _ = view
    mean, log, since = belief.mean, belief.log, belief.since
    predicted, running = np.zeros(seen.size), np.empty(theirs.size)
    for m in range(seen.size):
        log[m, hand % REMEMBERED, 0], log[m, hand % REMEMBERED, 1] = seen[m], 0
        kept = min(hand + 1 - since[m], REMEMBERED)
        for turn in range(draws.shape[1] - 1):
            slot = (hand - (int(draws[m, -1] * kept + turn) % kept if turn else 0)) % REMEMBERED
            first, stop = terminal_start[log[m, slot, 0]], terminal_start[log[m, slot, 0] + 1]
            if turn and stop - first == 1:
                continue
            _count(view, belief, m, log[m, slot, 1], -1.0)
            total = 0.0
            for z in range(first, stop):
                p, s = chance[z], theirs[z]
                while s:
                    p, s = p * mean[m, s], before[s]
                total += p
                running[z] = total
            z = first
            while z < stop - 1 and running[z] < draws[m, turn] * total:
                z += 1
            log[m, slot, 1] = theirs[z]
            _count(view, belief, m, theirs[z], 1.0)
            if turn == 0:
                predicted[m] = total
    return predicted


@njit(cache=True)
def forget(view: View, belief: Belief, match: int, since: int, hands: int) -> None:
    """Of the `hands` played, count only those from `since` on. `refit` must follow."""
    belief.since[match] = max(since, hands - REMEMBERED)
    belief.counts[match] = 0.0
    for hand in range(belief.since[match], hands):
        s = belief.log[match, hand % REMEMBERED, 1]
        while s:
            belief.counts[match, s] += 1
            s = view.before[s]
