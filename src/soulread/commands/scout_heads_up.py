"""The heads-up part of `soulread scout`: a player's leaks by their cost, and a counter-strategy."""

import math
from collections.abc import Sequence
from statistics import median
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from soulread.agents.holdem.loading import DEEP_RULES, named_blueprint
from soulread.agents.holdem.tables.table import Table
from soulread.arena.holdem.table_matches import board_values
from soulread.core.stats import mean_ci95
from soulread.holdem.rules import DEFAULT_RULES
from soulread.scouting.holdem.heads_up.estimate import Estimate
from soulread.scouting.holdem.heads_up.hands import HeadsUpHand
from soulread.training.blueprint.responses import abstract_best_response
from soulread.training.counter import Effort, attack, counter_strategy

DEFAULT_BUDGET = 500.0  # mbb a hand.
EFFORT = Effort()
LEAST_GAIN = 40.0  # About what a response's coarser buckets cost, beside the blueprint's.
MOST_LEAKS = 8
SEED = 0


def nearest_blueprint(hands: Sequence[HeadsUpHand]) -> tuple[Table, Table]:
    """The blueprint nearest to the hands' stacks, and the table that responses start from."""
    is_deep = median(hand.depth for hand in hands) >= math.sqrt(DEFAULT_RULES.depth * DEEP_RULES.depth)
    return named_blueprint(DEEP_RULES if is_deep else DEFAULT_RULES)


@threadpool_limits.wrap(limits=1)
def study(hands: Sequence[HeadsUpHand], budget: float | None) -> tuple[dict[str, Any], Table]:
    """The summary's `heads_up`, and the table to play. With no `budget`, that is the blueprint."""
    blueprint, start = nearest_blueprint(hands)
    estimate = Estimate(blueprint, hands)
    summary: dict[str, Any] = estimate.fit() | {"leaks": []}
    table, risks = blueprint, None
    if estimate.rates:
        opponent = estimate.player(start)
        best = abstract_best_response(opponent, EFFORT.attack_boards, SEED)
        won, usual = _values(best, opponent), _values(start, opponent)
        summary["leaks"] = _by_cost(estimate, start, best, won)
        stake = float((won - usual).mean())
        if budget is not None and (found := counter_strategy(start, opponent, stake, budget, EFFORT, SEED)):
            gains = _values(found[0], opponent) - usual
            table, risks = found if gains.mean() > LEAST_GAIN else (table, risks)
    if budget is not None:
        gain, ci95 = (0.0, 0.0) if table is blueprint else mean_ci95(gains)
        summary["counter"] = {
            "budget": budget if math.isfinite(budget) else None,
            "is_blueprint": table is blueprint,
            "gain": gain,
            "ci95": ci95,
            "risks": [risk._asdict() for risk in risks or attack(table, EFFORT, SEED + 1)],
        }
    return summary, table


def _values(first: Table, second: Table) -> np.ndarray:
    return board_values(first, second, EFFORT.test_boards, SEED)


def _by_cost(estimate: Estimate, start: Table, best: Table, won: np.ndarray) -> list[dict[str, Any]]:
    """A leak costs what the best response would no longer win without it."""
    rows = []
    for habit, row in estimate.leaks().items():
        cost, ci95 = mean_ci95(won - _values(best, estimate.player(start, without=habit)))
        if cost > 0:
            rows.append(row | {"mbb_per_hand": cost, "ci95": ci95})
    return sorted(rows, key=lambda row: -row["mbb_per_hand"])[:MOST_LEAKS]
