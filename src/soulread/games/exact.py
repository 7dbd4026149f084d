"""Exact values, win rates, best responses and exploitability."""

from collections.abc import Sequence

import numpy as np
from numba import njit

from soulread.games.sequence_form import (
    SEATS,
    Floats,
    Policy,
    SequenceForm,
    best_values,
    fill_payoffs,
    normalised,
    realization_plan,
)

# Action values closer than this share of their size differ by rounding alone.
TIE = 1e-9


def terminal_probabilities(form: SequenceForm, agent: Policy, opponent: Policy, seat: int) -> Floats:
    """The chance of each terminal history when the agent sits in `seat`."""
    return (
        form.chance
        * realization_plan(form, agent)[form.last[seat]]
        * realization_plan(form, opponent)[form.last[1 - seat]]
    )


def chips_at_terminals(form: SequenceForm, seat: int) -> Floats:
    return form.payoff if seat == 0 else -form.payoff


def chips_per_hand(form: SequenceForm, agent: Policy, opponent: Policy, seat: int) -> float:
    return float(terminal_probabilities(form, agent, opponent, seat) @ chips_at_terminals(form, seat))


def win_rate(form: SequenceForm, agent: Policy, opponent: Policy, seat: int) -> float:
    """The share of hands in which the agent gains chips. A split pot is not a win."""
    return float(terminal_probabilities(form, agent, opponent, seat) @ (chips_at_terminals(form, seat) > 0))


def seat_averaged_chips(form: SequenceForm, agent: Policy, opponent: Policy) -> float:
    return sum(chips_per_hand(form, agent, opponent, seat) for seat in SEATS) / 2


def best_response_chips(form: SequenceForm, opponent: Policy, seat: int) -> float:
    return float(best_values(form, realization_plan(form, opponent), seat)[0])


def exploitability(form: SequenceForm, policy: Policy) -> float:
    """What a best response wins a hand, averaged over seats: half of NashConv, as in OpenSpiel."""
    return max(0.0, sum(best_response_chips(form, policy, seat) for seat in SEATS) / 2)


def mix(form: SequenceForm, policies: Sequence[Policy], weights: Floats | None = None) -> Policy:
    """The policy that plays like drawing one of `policies` before each hand.

    A plain average would not do: a member counts only as often as it gets to a situation.
    """
    plans = np.average([realization_plan(form, policy) for policy in policies], axis=0, weights=weights)
    return normalised(form, plans, otherwise=np.average(policies, axis=0, weights=weights))


def likeliest(form: SequenceForm, scores: Floats) -> Policy:
    """The pure policy that takes the highest-scoring action everywhere, the first of equals."""
    sizes = np.diff(form.action_start)
    order = np.lexsort((-scores[1:], np.repeat(np.arange(sizes.size), sizes))) + 1
    policy = np.zeros_like(scores)
    policy[0] = policy[order[form.action_start[:-1] - 1]] = 1.0
    return policy


@njit(cache=True)
def choose_best(form: SequenceForm, values: Floats, equilibrium: Policy, seat: int, policy: Policy) -> None:
    """Write a seat's pure best response into `policy`, given its `fill_payoffs`, which are used up."""
    for infoset in range(form.seat_start[seat + 1] - 1, form.seat_start[seat] - 1, -1):
        start, stop = form.action_start[infoset], form.action_start[infoset + 1]
        best = start
        for sequence in range(start + 1, stop):
            gain = values[sequence] - values[best]
            is_tie = abs(gain) <= TIE * abs(values[best])
            if equilibrium[sequence] > equilibrium[best] if is_tie else gain > 0:
                best = sequence
        for sequence in range(start, stop):
            policy[sequence] = sequence == best
        values[form.parent[infoset]] += values[best]


def best_response(form: SequenceForm, opponent: Policy, equilibrium: Policy) -> Policy:
    """A pure best response for both seats.

    Among equally good actions, and where it never gets to, it takes the equilibrium's likeliest action.
    """
    response, values = np.ones_like(opponent), np.empty_like(opponent)
    for seat in SEATS:
        fill_payoffs(form, realization_plan(form, opponent), seat, values)
        choose_best(form, values, equilibrium, seat, response)
    reached = np.repeat(realization_plan(form, response)[form.parent] > 0, np.diff(form.action_start))
    return np.where([True, *reached], response, likeliest(form, equilibrium))


def by_seat(form: SequenceForm, first: Policy, second: Policy) -> Policy:
    """Play `first` in seat 0 and `second` in seat 1."""
    boundary = form.action_start[form.seat_start[1]]
    return np.concatenate([first[:boundary], second[boundary:]])
