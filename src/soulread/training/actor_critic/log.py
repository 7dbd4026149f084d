"""The log of a run: one row a hand, from the agent's side."""

from typing import TYPE_CHECKING

import numpy as np

from soulread.holdem.cards import card_names
from soulread.holdem.style import COUNTS, style_counts

if TYPE_CHECKING:
    from soulread.holdem.hands import Hands

Columns = dict[str, np.ndarray]

# `test` is against the reference run's agent, and `rival` against the strong opponent of that run.
PHASES = ("train", "test", "rival")
PREDICTION_COLUMNS = ("predicted", "model_right", "model_loss", "baseline_right", "baseline_loss")
HAND_TYPES = {
    **dict.fromkeys(("run", "phase", "tier", "hole", "shown"), "object"),
    **dict.fromkeys(("hand", "seat", "chips", "turns", "decisions", "bluffs"), "int64"),
    **dict.fromkeys((*COUNTS, *(f"opponent_{name}" for name in COUNTS)), "int64"),
    **dict.fromkeys(("reward", *PREDICTION_COLUMNS), "float64"),
}
ADVICE_TYPES = {
    **dict.fromkeys(("run", "kind", "source", "key", "prompt", "reply"), "object"),
    "hand": "int64",
    "scored": "bool",
    "score": "float64",
}
MATCH_TYPES = {
    **dict.fromkeys(("run", "opponent"), "object"),
    **dict.fromkeys(("mbb_per_hand", "ci95", "win_rate"), "float64"),
    "hands": "int64",
}


def hand_columns(hands: "Hands") -> Columns:
    """What follows from the hands alone. `shown` is the opponent's holding, only after a showdown."""
    opponent = hands.swapped()
    return {
        "hole": np.array([card_names(hole) for hole in hands.hole.tolist()]),
        "shown": np.where(hands.showdown, [card_names(hole) for hole in opponent.hole.tolist()], ""),
        "seat": hands.seat,
        "chips": hands.chips(),
        "turns": hands.betting["turn"].astype(np.int64),
        "decisions": hands.turns.sum(axis=1),
        **style_counts(hands),
        **{f"opponent_{name}": counts for name, counts in style_counts(opponent).items()},
    }
