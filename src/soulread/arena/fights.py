"""Matches against opponents that fight back, and how each agent comes through them."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from soulread.agents.adaptive_opponents import KINDS, EveryKind, turn_of
from soulread.agents.config import FightConfig
from soulread.agents.fixed import Fixed
from soulread.agents.protocol import Agent
from soulread.arena.matches import draws_from, play_hands
from soulread.core.seeds import generator
from soulread.core.stats import mean_ci95
from soulread.games.sequence_form import SEATS, Floats
from soulread.opponents.population import Population

CURVE_POINTS = 60
RESAMPLES = 200
RECOVERED_SHARE = 0.8
# An agent that is still falling behind in this last share of the hands has not recovered.
LAST_STRETCH = 0.1


def play_fights(population: Population, agent: Agent, config: FightConfig, seed: int) -> Floats:
    """[kind, match, hand]: chips, averaged over a match in each seat. Every agent meets the same draws."""
    game, matches = population.game.full, len(KINDS) * config.matches
    chips, baseline = (
        np.zeros((matches, config.hands)),
        Fixed(population.game, population.gto).policy_in(game),
    )
    for seat in SEATS:
        rng = generator(seed, "fights", seat)
        players = (
            agent.start(seat, matches, generator(seed, "fights", "agent", seat)),
            EveryKind(population, config, 1 - seat, rng),
        )
        for hand, outcome in enumerate(
            play_hands(game, seat, *players, draws_from([rng], matches, config.hands), baseline)
        ):
            chips[:, hand] += outcome.chips / len(SEATS)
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
