"""A strategy for every betting node and bucket, as an agent."""

import bz2

import numpy as np

from soulread.agents.holdem.storage import Saved, write_agent
from soulread.core.files import StrPath
from soulread.holdem.abstraction.buckets import STREETS, Abstraction
from soulread.holdem.abstraction.layout import Layout, in_steps, look_up, normalised, toggle_implied
from soulread.holdem.abstraction.tree import betting_tree, paths
from soulread.holdem.rules import Rules
from soulread.holdem.view import View, memoryless

# Probabilities are kept in whole steps. Finer ones would store mostly the solver's noise.
STEPS = 20


@memoryless
class Table:
    """`weights` is a byte for each entry of the layout, in proportion to the action's probability."""

    KIND = "table"
    reads = False

    def __init__(self, rules: Rules, abstraction: Abstraction, weights: np.ndarray) -> None:
        self.rules, self.abstraction, self.weights = rules, abstraction, weights
        self.layout = Layout.of(betting_tree(rules), abstraction.shape)
        if weights.shape != (self.layout.size,):
            raise ValueError(
                f"its table has {weights.size:,} entries, and its rules need {self.layout.size:,}"
            )

    @classmethod
    def of(cls, rules: Rules, abstraction: Abstraction, weights: np.ndarray, steps: int = STEPS) -> "Table":
        """From any numbers in proportion to the probabilities."""
        layout = Layout.of(betting_tree(rules), abstraction.shape)
        chances = normalised(layout, weights.astype(np.float32, copy=False), 0.5 / steps)
        return cls(rules, abstraction, in_steps(layout, chances, steps))

    def playing(self, chances: np.ndarray, steps: int = STEPS) -> "Table":
        """Another strategy with the same rules and buckets."""
        return Table.of(self.rules, self.abstraction, chances, steps)

    def chances(self) -> np.ndarray:
        return normalised(self.layout, self.weights.astype(np.float32), 0.0)

    def locate(self, view: View) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each row's node, texture and cluster."""
        nodes = np.ascontiguousarray(paths(self.layout.tree, view.betting)[:, -1])
        return nodes, *self.abstraction.find(view.hole, view.board, view.betting["street"])

    def probabilities(self, view: View) -> np.ndarray:
        return look_up(self.layout, self.weights, *self.locate(view), len(self.rules.actions))

    def packed(self) -> np.ndarray:
        weights = self.weights.copy()
        toggle_implied(self.layout, weights, STEPS)
        return np.frombuffer(bz2.compress(weights.tobytes()), np.uint8)

    @classmethod
    def unpacked(cls, rules: Rules, abstraction: Abstraction, packed: np.ndarray) -> "Table":
        size = Layout.of(betting_tree(rules), abstraction.shape).size
        try:
            weights = bz2.BZ2Decompressor().decompress(packed.tobytes(), max_length=size + 1)
        except OSError as error:
            raise ValueError(f"its table cannot be unpacked ({error})") from None
        table = cls(rules, abstraction, np.frombuffer(weights, np.uint8).copy())
        toggle_implied(table.layout, table.weights, STEPS)
        return table

    def tensors(self, prefix: str = "") -> dict[str, np.ndarray]:
        centres, strengths = enumerate(self.abstraction.centres, 1), enumerate(self.abstraction.strengths)
        return {
            f"{prefix}table": self.packed(),
            **{f"{prefix}centres {street}": values for street, values in centres},
            **{f"{prefix}strengths {street}": values for street, values in strengths},
        }

    def save(self, folder: StrPath) -> None:
        write_agent(folder, self.KIND, self.rules, Saved({}, self.tensors()))

    @classmethod
    def load(cls, saved: Saved, prefix: str = "") -> "Table":
        centres = [saved.tensors[f"{prefix}centres {street}"] for street in range(1, STREETS)]
        strengths = [saved.tensors[f"{prefix}strengths {street}"] for street in range(STREETS)]
        return cls.unpacked(saved.rules, Abstraction(centres, strengths), saved.tensors[f"{prefix}table"])
