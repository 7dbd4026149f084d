"""From a player's heads-up hands to their estimated strategy."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from soulread.agents.holdem.tables.table import Table
from soulread.core.seeds import generator
from soulread.scouting.holdem.heads_up.evidence import SLIP, gather, weigh
from soulread.scouting.holdem.heads_up.habits import BANDS, Habit, Spots
from soulread.scouting.holdem.heads_up.hands import HeadsUpHand
from soulread.scouting.holdem.heads_up.lines import follow
from soulread.scouting.holdem.heads_up.search import find_habits
from soulread.scouting.holdem.heads_up.sentences import describe


class Estimate:
    """The blueprint, with the habits that the hands show.

    Attributes:
        rates: Each habit's rate. A rate r moves a share 1 - exp(-r) of the blueprint's probability.
    """

    def __init__(self, blueprint: Table, hands: Sequence[HeadsUpHand]) -> None:
        self.blueprint, self.spots = blueprint, Spots(blueprint)
        self.lines = follow(blueprint.layout.tree, hands, generator(0, "bet sizes"))
        self.evidence = gather(self.spots, hands, self.lines.taken) if any(self.lines.taken) else None
        self.rates = find_habits(self.spots, self.evidence) if self.evidence else {}

    def player(self, table: Table, without: Habit | None = None) -> Table:
        """`table` with the habits. It has the blueprint's rules, and any buckets."""
        return Spots(table).player({habit: rate for habit, rate in self.rates.items() if habit != without})

    def fit(self) -> dict[str, Any]:
        """How much of the log lay on the blueprint's tree."""
        lines = self.lines
        return {
            "hands": len(lines.taken),
            "blueprint_big_blinds": self.blueprint.rules.depth,
            "decisions": lines.decisions,
            "fitted_decisions": sum(map(len, lines.taken)),
            "bets": lines.bets,
            "near_bets": lines.near_bets,
        }

    def leaks(self) -> dict[Habit, dict[str, Any]]:
        """Each habit's sentence and advice. A count by hand strength is inferred if cards are hidden."""
        spots, evidence = self.spots, self.evidence
        if evidence is None:
            return {}
        transfers, rows = spots.transfers(self.rates), {}
        # [decision, band, source]: the chance that the player held such a hand and set out from that action.
        slopes = weigh(evidence, transfers)[1]
        cause = slopes * (transfers[evidence.spot, :, :, evidence.action] + SLIP)
        for habit in self.rates:
            is_touched = spots.touched(habit)[evidence.spot]
            held, targets = (
                cause[is_touched][:, habit.bands],
                spots.landing[evidence.spot[is_touched], habit.target],
            )
            is_taken, planned = evidence.action[is_touched] == targets, held[np.arange(len(held)), :, targets]
            moved = held[is_taken][:, :, [own for own in habit.sources if own != habit.target]].sum(
                axis=(0, 2)
            )
            strength = float(np.average(habit.bands, weights=moved + 1e-9) + 0.5) / BANDS
            is_exact = len(habit.bands) == BANDS or len(evidence.holdings) == len(evidence.first_path) - 1
            taken, usual, decisions = (float(part.sum()) for part in (held[is_taken], planned, held))
            if taken > usual:  # Otherwise it only makes up for another habit.
                rows[habit] = describe(spots, habit, taken, usual, decisions, strength, is_exact)
        return rows
