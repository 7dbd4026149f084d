"""Matches between named agents, on deals that no training run uses."""

from collections.abc import Mapping
from itertools import combinations

import pandas as pd

from soulread.agents.holdem.bots import BENCHMARKS
from soulread.arena.holdem.matches import play_match
from soulread.core.seeds import derive_seed
from soulread.holdem.rules import Rules
from soulread.holdem.view import Agent

COLUMNS = ["agent", "opponent", "mbb_per_hand", "ci95", "hands"]


def against_bots(
    agents: Mapping[str, Agent], hands: int, seed: int, rules: Rules | None = None
) -> pd.DataFrame:
    """All agents get the same deals against a given bot."""
    return pd.DataFrame(
        {"agent": name, "opponent": opponent}
        | play_match(
            agent, bot, hands, derive_seed(seed, "benchmark", opponent), label=opponent, rules=rules
        )._asdict()
        for name, agent in agents.items()
        for opponent, bot in BENCHMARKS.items()
    )


def cross_play(
    agents: Mapping[str, Agent],
    hands: int,
    seed: int,
    rules: Rules | None = None,
    played: pd.DataFrame | None = None,
) -> pd.DataFrame:
    """Each pair plays one match, listed from both sides. A pair in `played` keeps its result from there."""
    results = {}
    for agent, opponent, mbb, ci95, length in [] if played is None else played[COLUMNS].to_numpy():
        results[agent, opponent], results[opponent, agent] = (mbb, ci95, length), (0.0 - mbb, ci95, length)
    rows = []
    for first, second in combinations(agents, 2):
        if (first, second) not in results:
            deals = derive_seed(seed, "cross-play", first, second)
            result = play_match(agents[first], agents[second], hands, deals, rules=rules)
            results[first, second] = result.mbb_per_hand, result.ci95, hands
        mbb, *rest = results[first, second]
        rows += [(first, second, mbb, *rest), (second, first, 0.0 - mbb, *rest)]
    return pd.DataFrame(rows, columns=COLUMNS)
