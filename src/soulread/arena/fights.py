"""Matches against opponents that fight back, and how each agent comes through them.

As in the matrix, sampled hands decide only what both sides see: each is scored at its exact expectation.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from numba import njit

from soulread.agents.config import FightConfig
from soulread.agents.contenders import Entrant
from soulread.agents.rivals import KINDS, Rivals, turn_of
from soulread.core.seeds import generator
from soulread.core.stats import mean_ci95
from soulread.games.exact import chips_at_terminals
from soulread.games.sequence_form import SEATS, Floats, Ints
from soulread.opponents.population import Population

CURVE_POINTS = 60
RESAMPLES = 200
RECOVERED_SHARE = 0.8
# An agent that is still falling behind in this last share of the hands has not recovered.
LAST_STRETCH = 0.1


@njit(cache=True)
def play_hand(
    plans: Floats, others: Floats, own: Ints, other: Ints, chance: Floats, payoff: Floats, draws: Floats
) -> tuple[Floats, Ints]:
    """Each match's expected chips, and the ending that it drew."""
    chips, endings = np.zeros(draws.size), np.zeros(draws.size, np.int64)
    for match in range(draws.size):
        total = expected = 0.0
        for ending in range(payoff.size):
            reach = chance[ending] * plans[match, own[ending]] * others[match, other[ending]]
            if reach > 0 and total <= draws[match]:
                endings[match] = ending
            total += reach
            expected += reach * payoff[ending]
        chips[match] = expected
    return chips, endings


def fight(population: Population, entrant: Entrant, config: FightConfig, seed: int) -> Floats:
    """[kind, match, hand]: chips, averaged over a match in each seat. Every agent meets the same draws."""
    form, matches = population.game.form, len(KINDS) * config.matches
    chips = np.zeros((matches, config.hands))
    for seat in SEATS:
        rng = generator(seed, "fights", seat)
        agent, rivals = entrant(seat, matches), Rivals(population, config, 1 - seat, rng)
        rules = form.last[seat], form.last[1 - seat], form.chance, chips_at_terminals(form, seat)
        for hand in range(config.hands):
            plans = agent.plans()
            won, endings = play_hand(plans, rivals.plans(), *rules, rng.random(matches))
            chips[:, hand] += won / len(SEATS)
            agent.observe(endings)
            rivals.observe(endings, plans)
    return chips.reshape(len(KINDS), config.matches, config.hands)


def hands_to_recover(edge: Floats, slack: float) -> Floats:
    """From the chips above the equilibrium's in each hand since the turn, [..., hand]. Infinite for never.

    An agent should earn most of the edge that it ends with, or failing one as much as the equilibrium. It has
    recovered when its summed shortfall from that stops growing, which needs no smoothing.
    """
    settled = edge[..., edge.shape[-1] // 2 :].mean(axis=-1, keepdims=True)
    summed = np.cumsum(RECOVERED_SHARE * np.maximum(settled, 0) - slack - edge, axis=-1)
    worst = np.where(summed.max(axis=-1) > 1e-9, summed.argmax(axis=-1) + 1, 0)
    return np.where(worst > (1 - LAST_STRETCH) * edge.shape[-1], np.inf, worst)


def summary(results: Mapping[str, Floats], config: FightConfig, seed: int) -> pd.DataFrame:
    """`results` must hold `gto`. Falling short by no more than the budget does not count."""
    counts = generator(seed, "recovery").multinomial(
        config.matches, [1 / config.matches] * config.matches, RESAMPLES
    )
    rows: list[dict[str, Any]] = []
    for place, kind in enumerate(KINDS):
        turn = turn_of(kind, config.hands)
        for agent, chips in results.items():
            row: dict[str, Any] = {"opponent": kind, "agent": agent}
            for name, part in {"chips_per_hand": slice(None), "after_turn": slice(turn, None)}.items():
                row[name], row[f"{name}_ci95"] = mean_ci95(chips[place, :, part].mean(axis=1))
            edge, slack = (chips - results["gto"])[place, :, turn:], config.budgeted.budget
            resampled = hands_to_recover(counts @ edge / config.matches, slack)
            low, high = np.quantile(resampled, [0.025, 0.975], method="nearest")
            hands = float(hands_to_recover(edge.mean(axis=0), slack))
            rows.append(row | {"hands_to_recover": hands, "recover_low": low, "recover_high": high})
    return pd.DataFrame(rows)


def curves(results: Mapping[str, Floats]) -> pd.DataFrame:
    """Chips so far, at evenly spaced hands."""
    rows = []
    for agent, chips in results.items():
        so_far = np.cumsum(chips, axis=2)
        for hand in np.unique(np.linspace(0, chips.shape[2], CURVE_POINTS + 1).astype(int))[1:]:
            rows += [(kind, agent, hand, *mean_ci95(so_far[n, :, hand - 1])) for n, kind in enumerate(KINDS)]
    return pd.DataFrame(rows, columns=["opponent", "agent", "hand", "chips", "ci95"])
