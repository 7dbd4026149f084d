"""From a belief to what each of our sequences is worth: in chips, and in what it would teach."""

import numpy as np
from numba import njit

from soulread.agents.adaptive.belief import Belief
from soulread.agents.adaptive.view import View
from soulread.games.sequence_form import Floats


@njit(cache=True, error_model="numpy", fastmath=True)
def outlook(
    view: View, belief: Belief, policies: Floats, known: Floats, weights: Floats, curiosity: float, size: int
) -> tuple[Floats, Floats]:
    """The opponent's expected realization plan, and what hands that end after each of our sequences pay.

    The opponent is one of the `known` plans [opponent, sequence] or else plays `policies` [match, sequence],
    with the chances `weights` [match, opponent + 1]. On top of its chips, an observation pays `curiosity`
    times the information in it: the variance of its chance, over its chance. We have `size` sequences.
    """
    _, owner, before, terminal_start, theirs, ours, chance, chips = view
    counts, pseudo, mass, share, mean, _, _ = belief
    plans, worth, doubt = np.ones_like(policies), np.zeros((len(mean), size)), np.zeros(before.size)
    for m in range(len(mean)):
        for s in range(1, before.size):
            i, square = owner[s], 0.0
            for c in range(share.shape[2]):
                count = pseudo[m, s, c] + counts[m, s]
                square += share[m, i, c] * count * (count + 1) / (mass[m, i, c] * (mass[m, i, c] + 1))
            variance, earlier = max(square - mean[m, s] ** 2, 0.0), plans[m, before[s]]
            plans[m, s] = earlier * policies[m, s]
            doubt[s] = doubt[before[s]] * policies[m, s] ** 2 + variance * earlier**2
        for o in range(terminal_start.size - 1):
            reach, variance = 1e-300, 0.0
            for z in range(terminal_start[o], terminal_start[o + 1]):
                reach += chance[z] * plans[m, theirs[z]]
                variance += chance[z] ** 2 * doubt[theirs[z]]
            worth[m, ours[terminal_start[o]]] += curiosity * weights[m, -1] * variance / reach
        for s in range(before.size):
            plans[m, s] *= weights[m, -1]
        for k in range(len(known)):
            for s in range(before.size):
                plans[m, s] += weights[m, k] * known[k, s]
        for z in range(theirs.size):
            worth[m, ours[z]] += chance[z] * chips[z] * plans[m, theirs[z]]
    return plans, worth
