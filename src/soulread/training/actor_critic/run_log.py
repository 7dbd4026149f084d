"""A run's log while it grows."""

from typing import Any

import numpy as np
import pandas as pd

from soulread.agents.holdem.actor_critic.config import TIERS
from soulread.holdem.engine import blank_betting
from soulread.holdem.hands import Hands, join
from soulread.holdem.rules import DEFAULT_RULES, Rules
from soulread.holdem.style import percent, style, style_counts
from soulread.training.actor_critic.log import PREDICTION_COLUMNS, Columns, hand_columns

HANDS_A_POINT = 100


def _joined(parts: list[Columns]) -> Columns:
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


class RunLog:
    """`curve` gains a point for about every hundred hands."""

    def __init__(self, rules: Rules = DEFAULT_RULES) -> None:
        self._rules = rules
        self._rounds: list[Hands] = []
        self._columns: list[Columns] = []
        self._undrawn: list[Columns] = []
        self._played = 0
        self.curve: list[dict[str, float]] = []

    def add(
        self,
        hands: Hands,
        chips: np.ndarray,
        tier: str,
        bluffs: np.ndarray,
        rewards: np.ndarray,
        predictions: Columns,
    ) -> None:
        count = len(hands.seat)
        known = {
            "tier": np.full(count, tier),
            "bluffs": bluffs.sum(axis=1),
            "reward": rewards.sum(axis=1, dtype=float),
        }
        self._rounds.append(hands)
        self._columns.append(known | dict.fromkeys(PREDICTION_COLUMNS, np.zeros(count)) | predictions)
        self._undrawn.append(self._columns[-1] | {"chips": chips})
        self._played += count
        if count * len(self._undrawn) >= HANDS_A_POINT:
            self.end_point()

    def end_point(self) -> None:
        """Put the hands since the curve's last point on it."""
        if not self._undrawn:
            return
        recent, self._undrawn = _joined(self._undrawn), []
        self.curve.append(
            {
                "hands": self._played,
                "tier": TIERS.index(recent["tier"][-1]),
                "mbb_per_hand": float(recent["chips"].mean()) * self._rules.mbb_per_chip,
                "win_rate": 100 * float((recent["chips"] > 0).mean()),
                "reward": float(recent["reward"].mean()),
                "bluffs_per_hand": float(recent["bluffs"].mean()),
                "model_accuracy": percent(recent["model_right"].sum(), recent["predicted"].sum()),
            }
        )

    @property
    def last_tier(self) -> str:
        return str(self._columns[-1]["tier"][-1])

    def styles(self, window: int, newest: Hands) -> tuple[dict[str, float], dict[str, float]]:
        """The agent's and the opponent's, over the last `window` hands, `newest` included."""
        recent = Hands(*(field[-window:] for field in join([*self._rounds[-window:], newest])))
        return style(style_counts(recent)), style(style_counts(recent.swapped()))

    def frame(self) -> pd.DataFrame:
        played = hand_columns(join(self._rounds))
        return pd.DataFrame({"hand": np.arange(self._played), **played, **_joined(self._columns)})

    def state_dict(self) -> dict[str, Any]:
        # One array for each column writes far faster than one for each round.
        played = {"hands": join(self._rounds), "columns": _joined(self._columns)}
        return played | {"undrawn": self._undrawn, "curve": self.curve}

    def load_state_dict(self, saved: dict[str, Any]) -> None:
        stored, cards, seat = saved["hands"]
        betting = blank_betting(self._rules).repeat(len(stored))
        for field in stored.dtype.names:  # By name, since an earlier release stored fewer fields.
            betting[field] = stored[field]
        self._rounds, self._columns = [Hands(betting, cards, seat)], [saved["columns"]]
        self._undrawn, self._played, self.curve = saved["undrawn"], len(seat), saved["curve"]
