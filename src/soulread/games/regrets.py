"""The inner loop of discounted CFR.

CFR amplifies rounding: reorder one sum, and it ends at another equilibrium. So this does the textbook's
arithmetic in the textbook's order, and gains its speed from the layout alone. Indices are unsigned, which
spares numba a test for negative ones, and each step is one flat loop over a seat's sequences.
"""

from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from soulread.games.sequence_form import (
    SEATS,
    Floats,
    Policy,
    SequenceForm,
    normalised,
    realization_plan,
    uniform_policy,
)

Indices = NDArray[np.uint32]


class _Seat(NamedTuple):
    start: int  # The seat's first sequence. `owner` and `parent` count from it.
    owner: Indices  # [sequence]: its information set, counted within the seat.
    parent: Indices  # [sequence]: the sequence before it.
    bounds: Indices  # Information set i owns the sequences bounds[i] to bounds[i + 1].
    own: Indices  # [terminal]: the seat's last sequence.
    other: Indices  # [terminal]: the opponent's.
    stake: Floats  # [terminal]: the seat's chips, times the chance of the cards.


def _arrange(form: SequenceForm, seat: int) -> _Seat:
    infosets = slice(form.seat_start[seat], form.seat_start[seat + 1])
    bounds = form.action_start[infosets.start : infosets.stop + 1]
    owner = np.repeat(np.arange(bounds.size - 1), np.diff(bounds))
    # Every sequence's first terminal, then every second one: no addition waits for the one before it.
    grouped = np.argsort(form.last[seat], kind="stable")
    own = form.last[seat, grouped]
    order = grouped[np.argsort(np.arange(own.size) - np.searchsorted(own, own), kind="stable")]
    return _Seat(
        start=int(bounds[0]),
        owner=owner.astype(np.uint32),
        parent=form.parent[infosets][owner].astype(np.uint32),
        bounds=bounds.astype(np.uint32),
        own=form.last[seat, order].astype(np.uint32),
        other=form.last[1 - seat, order].astype(np.uint32),
        stake=((1 - 2 * seat) * form.chance * form.payoff)[order],
    )


@njit(cache=True)
def _discount(iteration: int, exponent: float) -> float:
    if np.isinf(exponent):
        return 1.0 if exponent > 0 else 0.0
    scale = float(iteration) ** exponent
    return scale / (scale + 1.0)


@njit(cache=True, error_model="numpy")
def _iterate(
    seats: tuple[_Seat, ...], exponents: tuple[float, float, float], state: Floats, first: int, last: int
) -> None:
    alpha, beta, gamma = exponents
    uniform, policy, plan, regrets, plan_sum = state[0], state[1], state[2], state[3], state[4]
    values, spread, by_infoset = np.empty_like(policy), np.empty_like(policy), np.empty_like(policy)
    for iteration in range(first, last + 1):
        keep_positive, keep_negative = _discount(iteration, alpha), _discount(iteration, beta)
        weight = float(iteration) ** gamma
        for start, owner, parent, bounds, own, other, stake in seats:
            base, count = np.uint64(start), np.uint64(owner.size)
            values[:] = 0.0
            for terminal in range(stake.size):
                values[own[terminal]] += stake[terminal] * plan[other[terminal]]
            for back in range(bounds.size - 1):
                infoset = np.uint32(bounds.size - 2 - back)
                value = 0.0
                for sequence in range(np.uint64(bounds[infoset]), np.uint64(bounds[infoset + 1])):
                    value += policy[sequence] * values[sequence]
                values[parent[bounds[infoset] - base]] += value
                by_infoset[infoset] = value
            for index in range(count):
                spread[index] = by_infoset[owner[index]]
            for index in range(count):
                plan_sum[base + index] += weight * plan[base + index]
            for index in range(count):
                regret = regrets[base + index] + values[base + index] - spread[index]
                regrets[base + index] = regret * (keep_positive if regret > 0 else keep_negative)
            by_infoset[: bounds.size] = 0.0
            for index in range(count):
                regret = regrets[base + index]
                by_infoset[owner[index]] += regret if regret > 0 else 0.0
            for index in range(count):
                spread[index] = by_infoset[owner[index]]
            for index in range(count):
                regret, total, even = regrets[base + index], spread[index], uniform[base + index]
                share = (regret if regret > 0 else 0.0) / total
                policy[base + index] = share if total > 0 else even
            for index in range(count):
                plan[base + index] = plan[parent[index]] * policy[base + index]


class RegretMinimiser:
    """Alternating updates from the uniform policy. `exponents` are alpha, beta and gamma."""

    def __init__(self, form: SequenceForm, exponents: tuple[float, float, float]) -> None:
        self._form, self._exponents, self._done = form, exponents, 0
        self._seats = tuple(_arrange(form, seat) for seat in SEATS)
        uniform = uniform_policy(form)
        self._state = np.array([uniform, uniform, realization_plan(form, uniform), 0 * uniform, 0 * uniform])

    def average_after(self, iterations: int) -> Policy:
        """Go on until this many iterations are done in all."""
        _iterate(self._seats, self._exponents, self._state, self._done + 1, iterations)
        self._done = iterations
        return normalised(self._form, self._state[-1])
