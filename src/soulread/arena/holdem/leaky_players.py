"""Sittings against strong players with a leak."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from soulread.agents.holdem.tables.families import held_out_players
from soulread.agents.holdem.tables.leaks import Leak, leaky
from soulread.agents.holdem.tables.table import Table
from soulread.arena.holdem.config import LeaksConfig
from soulread.arena.holdem.sittings import play_without_luck, summarise
from soulread.core.progress import progress
from soulread.core.seeds import derive_seed
from soulread.holdem.abstraction.layout import look_up_among
from soulread.holdem.reads import SITTING
from soulread.holdem.view import Agent, View

DECOYS = 8
ALL_FAMILIES = "all"


class Lineup:
    """Leaky copies of one table, who take the sittings in turn. `seated` is each table's player."""

    reads = False

    def __init__(self, base: Table, leaks: Sequence[Leak]) -> None:
        self.base, self.rules = base, base.rules
        self._weights = np.empty((len(leaks), base.layout.size), np.uint8)
        for number, leak in enumerate(progress(leaks, "Leaky players")):
            self._weights[number] = leaky(base, leak).weights
        self.players = [Table(base.rules, base.abstraction, weights) for weights in self._weights]
        self.restart()

    def restart(self) -> None:
        self.seated, self._started = np.zeros(0, np.int64), 0

    def start_sittings(self, tables: np.ndarray, seats: np.ndarray, rng: np.random.Generator) -> None:
        self.seated = np.pad(self.seated, (0, max(0, tables.max() + 1 - len(self.seated))))
        self.seated[tables] = (self._started + np.arange(len(tables))) % len(self.players)
        self._started += len(tables)

    def probabilities(self, view: View) -> np.ndarray:
        base, seated = self.base, self.seated[view.table]
        return look_up_among(base.layout, self._weights, seated, *base.locate(view), view.legal.shape[1])

    def meet(self, agent: Agent, sittings: int, seed: int, label: str, length: int = SITTING) -> np.ndarray:
        """[players, hands]: the agent's mbb over `sittings` with each, on deals that `seed` fixes."""
        self.restart()
        hands = len(self.players) * sittings * length
        won = play_without_luck(agent, self, hands, seed, self.rules, DECOYS, label, length)
        return won.reshape(sittings, len(self.players), length).swapaxes(0, 1).reshape(len(self.players), -1)


def against_leaks(
    agents: Mapping[str, Agent], blueprint: Table, config: LeaksConfig, seed: int
) -> pd.DataFrame:
    """What each agent wins from each held-out family, and its `gain` over `blueprint` on the same deals."""
    families, leaks = zip(*held_out_players(config.players, derive_seed(seed, "held out")), strict=True)
    lineup, deals = Lineup(blueprint, leaks), derive_seed(seed, "leaks")
    won = {
        name: lineup.meet(agent, config.sittings, deals, name, config.length)
        for name, agent in {"blueprint": blueprint, **agents}.items()
    }
    members = {family: np.array(families) == family for family in families}
    rows = []
    for name, mbb in won.items():
        for family, chosen in {**members, ALL_FAMILIES: np.ones(len(families), bool)}.items():
            gain, gain_ci95 = summarise((mbb - won["blueprint"])[chosen].ravel(), lineup.rules).values()
            rows.append(
                {"agent": name, "family": family, **summarise(mbb[chosen].ravel(), lineup.rules)}
                | {"gain": gain, "gain_ci95": gain_ci95, "hands": mbb[chosen].size}
            )
    return pd.DataFrame(rows)
