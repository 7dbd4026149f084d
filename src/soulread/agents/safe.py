"""The strategy that wins most from an opponent among those with a bounded exploitability.

It is one linear program in sequence form (McCracken and Bowling, 2004). Its variables are our plan and, for
each information set, a bound on what a best response wins from there on.
"""

from collections.abc import Sequence

import numpy as np
from scipy import sparse
from scipy.optimize import linprog

from soulread.core.errors import SoulreadError
from soulread.games.exact import (
    best_response,
    best_response_chips,
    chips_per_hand,
    exploitability,
    mix,
)
from soulread.games.sequence_form import SEATS, Floats, Policy, SequenceForm, normalised, realization_plan
from soulread.games.sums import owners

# The solver aims this far below a budget, and a budget of 0 is met to within this.
ROUNDING = 1e-9
# Of two strategies that gain the same, this makes the less exploitable one win.
RISK_PRICE = 1e-5
TOLERANCES = {"primal_feasibility_tolerance": 1e-10, "dual_feasibility_tolerance": 1e-9}


class SafeResponder:
    def __init__(self, form: SequenceForm, equilibrium: Policy) -> None:
        """`equilibrium` fills the situations that a response never reaches."""
        self.form, self.equilibrium = form, equilibrium
        size, infosets = int(form.action_start[-1]), form.parent.size
        first_seat = sparse.csr_array((form.chance * form.payoff, tuple(form.last)), (size, size))
        self._payoffs = first_seat - first_seat.T  # [own sequence, other's sequence]
        members = sparse.csr_array((np.ones(size - 1), (owners(form), np.arange(1, size))), (infosets, size))
        parents = sparse.csr_array((np.ones(infosets), (np.arange(infosets), form.parent)), (infosets, size))
        self._flow = sparse.hstack([members - parents, sparse.csr_array((infosets, infosets))])
        self._bounded = sparse.hstack([self._payoffs, (parents - members).T], format="csr")[1:]
        seats = np.searchsorted(form.seat_start, np.arange(infosets), "right") - 1
        self._lost = np.array(  # [our seat, variable]: what a best response wins from it.
            [np.concatenate([np.zeros(size), (form.parent == 0) & (seats != seat)]) for seat in SEATS]
        )
        self._limits = [(1, 1)] + [(0, None)] * (size - 1) + [(None, None)] * infosets
        self._exact: Policy | None = None

    @property
    def exact_equilibrium(self) -> Policy:
        if self._exact is None:
            self._exact = self._solve(self._lost.sum(axis=0), self._lost[:0], [])
        return self._exact

    def seat_risks(self, policy: Policy) -> Floats:
        """How far below the game's value each seat can be pushed. Their mean is the exploitability."""
        return np.array([best_response_chips(self.form, policy, 1 - seat) for seat in SEATS]) + self._values()

    def respond(self, opponent: Policy, budget: float, each_seat: bool = False) -> Policy:
        """The seats share the budget as it pays best, unless it must hold for `each_seat`."""
        if not budget >= 0:
            raise SoulreadError(f"The exploitability budget must be 0 or more, not {budget}.")

        def risk(policy: Policy) -> float:
            return float(self.seat_risks(policy).max()) if each_seat else exploitability(self.form, policy)

        response = best_response(self.form, opponent, self.equilibrium)
        if risk(response) <= budget:
            return response
        aim = max(budget - ROUNDING, 0.0)
        gain = np.pad(self._payoffs @ realization_plan(self.form, opponent), (0, self.form.parent.size))
        rows, most = (self._lost, aim - self._values()) if each_seat else (self._lost.mean(0)[None], [aim])
        response = self._solve(RISK_PRICE * self._lost.sum(axis=0) - gain, rows, most)
        # The guarantee rests on this exact check, not on the solver. Risk is convex, so mixing restores it.
        if (found := risk(response)) > max(budget, ROUNDING):
            weights = np.array([aim, found - aim])
            response = mix(self.form, [response, self.exact_equilibrium], weights)
        if risk(response) > max(budget, ROUNDING):
            raise SoulreadError(f"No strategy within exploitability {budget:g} passed the exact check.")
        return response

    def nearest_equilibrium(self, policy: Policy) -> Policy:
        """Of the game's many equilibria, the one whose plan differs least from this policy's."""
        size, width = policy.size, self._lost.shape[1]
        plan, pick, gap = (
            realization_plan(self.form, policy),
            sparse.eye_array(size, width),
            -sparse.eye_array(size),
        )
        rows = sparse.block_array([[self._lost.mean(0)[None], None], [pick, gap], [-pick, gap]])
        return self._solve(np.pad(np.ones(size), (width, 0)), rows, [ROUNDING, *plan, *-plan])

    def constraints(self, budget: float) -> tuple[sparse.csr_array, Floats, sparse.csr_array, list]:
        """The strategies within a budget: `rows @ v <= most`, `flow @ v == 0`, and each variable's limits."""
        rows = sparse.vstack([self._bounded, sparse.csr_array(self._lost.mean(0)[None])], format="csr")
        return rows, np.append(np.zeros(self._bounded.shape[0]), budget), self._flow, self._limits

    def _values(self) -> Floats:
        value = chips_per_hand(self.form, self.exact_equilibrium, self.exact_equilibrium, 0)
        return np.array([value, -value])

    def _solve(self, cost: Floats, rows: Floats, most: Sequence[float] | Floats) -> Policy:
        """Minimise `cost` with `rows @ variables <= most`. A longer cost adds variables, all 0 or more."""
        extra = cost.size - len(self._limits)
        flow, bounded = (
            sparse.hstack([part, sparse.csr_array((part.shape[0], extra))])
            for part in (self._flow, self._bounded)
        )
        result = linprog(
            cost,
            sparse.vstack([bounded, sparse.csr_array(rows)]),
            np.concatenate([np.zeros(bounded.shape[0]), most]),
            flow,
            np.zeros(flow.shape[0]),
            self._limits + [(0, None)] * extra,
            options=TOLERANCES,
        )
        if not result.success:
            raise SoulreadError(f"The linear program for a safe strategy failed: {result.message}")
        plan = result.x[: self.equilibrium.size]
        return normalised(self.form, np.where(plan > 1e-13, plan, 0.0), otherwise=self.equilibrium)
