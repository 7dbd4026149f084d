"""Credits: what each observation proves that a plan has won above the game's value.

A table of credits is *sound* for a plan if, against every opponent, the expected credit is at most the plan's
expected chips less the game's value. The chips themselves, less the value, are sound but can be far below 0.
`settle` makes any table sound, and `choose` looks for a plan with a sound table that a bank can cover.
"""

from typing import NamedTuple

import numpy as np
from numba import njit

from soulread.agents.adaptive.view import View
from soulread.games.sequence_form import Floats, Ints

SETTLEMENTS = 6  # Each one's table credits more on average, and has a lower floor.


class Wagers(NamedTuple):
    """What each match plays next."""

    plans: Floats  # [match, sequence]
    credits: Floats  # [match, observation]: sound for that plan.
    floors: Floats  # [match]: the least credit that the plan can meet.


@njit(cache=True, error_model="numpy")
def settle(
    view: View, plan: Floats, believed: Floats, value: float, guess: Floats, sound: Floats
) -> tuple[float, float]:
    """Write a sound table into `sound`, from any table `guess`. Returns its least credit and its mean.

    Take the game that pays chips less `guess`. Against any opponent, the plan wins there its worst case plus
    the opponent's gifts: what each of its actions gave up against the best one. So `guess`, plus that worst
    case, plus the gifts, less `value`, is exact on average. Where hidden cards leave the gifts in doubt, the
    sound table takes the least. `guess` becomes the table that takes their mean under the `believed` plan of
    the opponent, and settling that one loses less to hidden cards.
    """
    action_start, owner, before, terminal_start, theirs, ours, chance, chips = view
    gifts, reach = np.zeros(owner.size), np.zeros(owner.size)
    for o in range(guess.size):
        own = plan[ours[terminal_start[o]]]
        if own > 0:
            for z in range(terminal_start[o], terminal_start[o + 1]):
                gifts[theirs[z]] += own * chance[z] * (chips[z] - guess[o])
                reach[theirs[z]] += own * chance[z]
    for i in range(action_start.size - 2, -1, -1):
        first, stop = action_start[i], action_start[i + 1]
        weight = reach[first]
        if weight > 0:
            worst = np.inf
            for s in range(first, stop):
                worst = min(worst, gifts[s])
            gifts[before[first]] += worst
            reach[before[first]] += weight
            for s in range(first, stop):
                gifts[s] = (gifts[s] - worst) / weight
    gifts[0] -= value
    for s in range(1, owner.size):
        gifts[s] += gifts[before[s]]
    floor, mean = np.inf, 0.0
    for o in range(guess.size):
        own = plan[ours[terminal_start[o]]]
        if own > 0:
            least, summed, total = np.inf, 0.0, 1e-300
            for z in range(terminal_start[o], terminal_start[o + 1]):
                weight = chance[z] * believed[theirs[z]]
                least = min(least, gifts[theirs[z]])
                summed, total = summed + weight * gifts[theirs[z]], total + weight
            sound[o] = guess[o] + least
            guess[o] += summed / total
            floor, mean = min(floor, sound[o]), mean + own * total * sound[o]
    return floor, mean


@njit(cache=True)
def _copy(source: Floats, target: Floats) -> None:
    """numba's own assignment of arrays takes seconds to compile, and is slower."""
    for i in range(source.size):
        target[i] = source[i]


@njit(cache=True, error_model="numpy")
def choose(
    view: View,
    value: float,
    routes: tuple[Floats, Floats, Floats],
    believed: Floats,
    worth: Floats,
    stakes: Floats,
    prices: Floats,
    matches: Ints,
    wagers: Wagers,
) -> None:
    """For each of `matches`, write the best wager whose floor is no lower than minus its stake.

    The candidates are mixtures along `routes`: three plans [match, sequence] of rising risk, of which the
    first is the equilibrium. A wager scores its plan's `worth`, plus its mean credit times the match's price.
    """
    plans, credits, floors = wagers
    size, worst = credits.shape[1], np.inf
    winnings, guess, sound, plan = np.zeros(size), np.zeros(size), np.zeros(size), np.zeros(plans.shape[1])
    for o in range(size):
        winnings[o] = view.chips[view.terminal_start[o]] - value
        worst = min(worst, winnings[o])
    for m in matches:
        stake = stakes[m]
        if worst >= -stake:
            _copy(routes[-1][m], plans[m])
            _copy(winnings, credits[m])
            floors[m] = worst
            continue
        best, low, low_risk = -np.inf, routes[0][m], 0.0
        for leg in range(len(routes)):
            high, guess[:] = routes[leg][m], 0.0
            risk = -settle(view, high, believed[m], value, guess, sound)[0]
            # Risk is convex in the plan, so a mixture risks no more than its parts' mean.
            most = 1.0 if risk <= stake else (stake - low_risk) / (risk - low_risk)
            for halvings in range(2 if leg else 1):
                share, gain, guess[:] = most / 2**halvings, 0.0, 0.0
                for s in range(plan.size):
                    plan[s] = (1 - share) * low[s] + share * high[s]
                    gain += worth[m, s] * plan[s]
                for _ in range(SETTLEMENTS):
                    floor, mean = settle(view, plan, believed[m], value, guess, sound)
                    if floor < -stake:
                        break
                    if gain + prices[m] * mean > best:
                        best, floors[m] = gain + prices[m] * mean, floor
                        _copy(plan, plans[m])
                        _copy(sound, credits[m])
            if risk >= stake:
                break
            low, low_risk = high, risk
