"""Gain against risk over a whole population, for agents that are told their opponent's style."""

import math
from collections.abc import Callable, Mapping, Sequence

import numpy as np
import pandas as pd

from soulread.agents.safe import SafeResponder
from soulread.games.exact import exploitability, seat_averaged_chips
from soulread.games.sequence_form import Policy
from soulread.opponents.population import Population

FRONTIER = "safe response"


def gain_and_risk(
    population: Population, agents: Mapping[str, Callable[[str], Policy]], budgets: Sequence[float]
) -> pd.DataFrame:
    """Exact means over the styles: for the safe response at each budget, then for each agent's tables."""
    form, responder = population.game.form, SafeResponder(population.game.form, population.gto)
    styles = np.array([opponent.style for opponent in population.opponents])
    weights = [population.weights[styles == style].sum() for style in population.styles]
    blends = {style: population.blend(population.weights * (styles == style)) for style in population.styles}

    def point(name: str, policies: list[Policy]) -> tuple[str, float, float]:
        gains = [
            seat_averaged_chips(form, policy, blend) - seat_averaged_chips(form, population.gto, blend)
            for policy, blend in zip(policies, blends.values(), strict=True)
        ]
        return (
            name,
            np.dot(weights, [exploitability(form, policy) for policy in policies]),
            np.dot(weights, gains),
        )

    rows = [
        point(FRONTIER, [responder.respond(blend, budget) for blend in blends.values()])
        for budget in (*sorted(budgets), math.inf)
    ]
    rows += [point(name, list(map(told, population.styles))) for name, told in agents.items()]
    return pd.DataFrame(rows, columns=["agent", "exploitability", "gain"])
