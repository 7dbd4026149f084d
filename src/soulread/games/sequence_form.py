"""A two-player zero-sum game as arrays, and the passes over them that everything else is built from.

A *sequence* is one action at one information set. Both seats share one numbering, in which 0 stands for
"no action yet". A *policy* gives each sequence the chance of its action; a *realization plan* (`plan`)
gives it the product of those chances along the seat's own path. A *terminal history* (`terminal`) is one
way that a hand can go, from the deal to its end.
"""

from typing import Any, NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from soulread.games.description import Situation

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Policy = Floats

SEATS = (0, 1)


class SequenceForm(NamedTuple):
    """Information sets are ordered by seat, and within a seat parents come before children."""

    seat_start: Ints  # Seat p owns the information sets seat_start[p] to seat_start[p + 1].
    action_start: Ints  # Information set i owns the sequences action_start[i] to action_start[i + 1].
    parent: Ints  # The seat's own sequence that leads to each information set.
    last: Ints  # [seat, terminal]: each seat's last sequence before each way that a hand can end.
    chance: Floats  # The probability of each terminal history's cards.
    payoff: Floats  # Seat 0's chips at each terminal history.


def layout(
    situations: tuple[Situation, ...], parent: Any, last: Any, chance: Any, payoff: Any
) -> SequenceForm:
    return SequenceForm(
        seat_start=np.searchsorted([situation.seat for situation in situations], [0, 1, 2]),
        action_start=np.cumsum([1, *(len(situation.legal) for situation in situations)]),
        parent=np.array(parent, dtype=np.int64),
        last=np.ascontiguousarray(last, dtype=np.int64),
        chance=np.array(chance, dtype=np.float64),
        payoff=np.array(payoff, dtype=np.float64),
    )


def merged(form: SequenceForm) -> tuple[SequenceForm, Ints, Ints]:
    """Join the terminal histories that differ only in chance, which changes no expected payoff.

    Also returns the first of those that each new one stands for, and the new number of each old one.
    """
    _, first, new = np.unique(
        form.last[0] * form.action_start[-1] + form.last[1], return_index=True, return_inverse=True
    )
    chance, payoff = np.bincount(new, form.chance), form.payoff[first]
    excess = np.bincount(new, form.chance * (form.payoff - payoff[new]))
    payoff = np.where(excess == 0, payoff, payoff + excess / np.where(chance > 0, chance, 1))
    last = np.ascontiguousarray(form.last[:, first])
    return form._replace(last=last, chance=chance.astype(float), payoff=payoff), first, new


@njit(cache=True)
def fill_plan(form: SequenceForm, policy: Policy, seat: int, plan: Floats) -> None:
    plan[0] = 1.0
    for infoset in range(form.seat_start[seat], form.seat_start[seat + 1]):
        reach = plan[form.parent[infoset]]
        for sequence in range(form.action_start[infoset], form.action_start[infoset + 1]):
            plan[sequence] = reach * policy[sequence]


@njit(cache=True)
def fill_payoffs(form: SequenceForm, opponent_plan: Floats, seat: int, values: Floats) -> None:
    """The seat's chips from hands that end right after each sequence, weighted by cards and opponent."""
    values[:] = 0.0
    sign = 1.0 if seat == 0 else -1.0
    own, other = form.last[seat], form.last[1 - seat]
    for terminal in range(form.payoff.size):
        values[own[terminal]] += (
            sign * form.chance[terminal] * form.payoff[terminal] * opponent_plan[other[terminal]]
        )


@njit(cache=True)
def best_values(form: SequenceForm, opponent_plan: Floats, seat: int) -> Floats:
    """Each sequence's counterfactual value under best play after it. Entry 0 is the best response's value."""
    values = np.empty_like(opponent_plan)
    fill_payoffs(form, opponent_plan, seat, values)
    for infoset in range(form.seat_start[seat + 1] - 1, form.seat_start[seat] - 1, -1):
        best = -np.inf
        for sequence in range(form.action_start[infoset], form.action_start[infoset + 1]):
            best = max(best, values[sequence])
        values[form.parent[infoset]] += best
    return values


def realization_plan(form: SequenceForm, policy: Policy) -> Floats:
    plan = np.empty_like(policy)
    for seat in SEATS:
        fill_plan(form, policy, seat, plan)
    return plan


def normalised(form: SequenceForm, weights: Floats, otherwise: Policy | None = None) -> Policy:
    """Scale weights to sum to 1 at each information set. Where all are 0, play `otherwise` or uniformly."""
    sizes = np.diff(form.action_start)
    totals = np.repeat(np.add.reduceat(weights, form.action_start[:-1]), sizes)
    policy = np.concatenate([[1.0], 1 / np.repeat(sizes, sizes)]) if otherwise is None else otherwise.copy()
    np.divide(weights[1:], totals, out=policy[1:], where=totals > 0)
    return policy


def uniform_policy(form: SequenceForm) -> Policy:
    return normalised(form, np.zeros(form.action_start[-1]))
