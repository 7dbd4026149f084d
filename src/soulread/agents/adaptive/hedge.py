"""A restricted Nash response (Johanson, Zinkevich and Bowling, 2007) that follows a changing belief.

It is our side of an equilibrium against an opponent who plays as believed with some chance, and otherwise
freely. It wins much of what a best response wins, at a small part of the risk. A few iterations of CFR+ at a
time keep it near that equilibrium. No guarantee rests on how near.
"""

from typing import NamedTuple

import numpy as np
from numba import njit

from soulread.games.sequence_form import Floats, Ints, SequenceForm, fill_payoffs, fill_plan

TRUST = 0.5  # The chance that the opponent plays as believed.
ITERATIONS = 4
NEWEST_WEIGHT = 0.05


class Hedges(NamedTuple):
    """Each is [match, sequence]."""

    regrets: Floats
    policy: Floats  # The latest iterate, for both seats.
    plan: Floats  # A running mean of our iterates' realization plans.


@njit(cache=True, error_model="numpy")
def improve(form: SequenceForm, seat: int, hedges: Hedges, worth: Floats, matches: Ints) -> None:
    """`worth` is [match, sequence]: what hands that end after each sequence pay against the belief."""
    seat_start, action_start, parent, _, _, _ = form
    regrets, policy, average = hedges
    plan, values = np.zeros(worth.shape[1]), np.empty(worth.shape[1])
    for m in matches:
        fill_plan(form, policy[m], seat, plan)
        for _ in range(ITERATIONS):
            for player in (1 - seat, seat):
                fill_payoffs(form, plan, player, values)
                if player == seat:
                    for s in range(values.size):
                        values[s] += TRUST * (worth[m, s] - values[s])
                for i in range(seat_start[player + 1] - 1, seat_start[player] - 1, -1):
                    value = total = 0.0
                    for s in range(action_start[i], action_start[i + 1]):
                        value += policy[m, s] * values[s]
                    values[parent[i]] += value
                    for s in range(action_start[i], action_start[i + 1]):
                        regrets[m, s] = max(regrets[m, s] + values[s] - value, 0.0)
                        total += regrets[m, s]
                    if total > 0:
                        for s in range(action_start[i], action_start[i + 1]):
                            policy[m, s] = regrets[m, s] / total
                fill_plan(form, policy[m], player, plan)
            for s in range(action_start[seat_start[seat]], action_start[seat_start[seat + 1]]):
                average[m, s] += NEWEST_WEIGHT * (plan[s] - average[m, s])
