"""A strategy for every betting node and bucket, as an agent."""

import lzma

import numpy as np

from soulread.agents.holdem.storage import Saved
from soulread.core.files import StrPath
from soulread.holdem.abstraction.buckets import STREETS, Abstraction
from soulread.holdem.abstraction.layout import Layout, look_up, normalised
from soulread.holdem.abstraction.tree import betting_tree, paths
from soulread.holdem.rules import Rules
from soulread.holdem.view import View, memoryless

# Probabilities are kept in whole steps. Finer ones would store mostly the solver's noise.
STEPS = 24


@memoryless
class Table:
    """`weights` is a byte for each entry of the layout, in proportion to the action's probability."""

    KIND = "table"
    reads = False

    def __init__(self, rules: Rules, abstraction: Abstraction, weights: np.ndarray) -> None:
        self.rules, self.abstraction, self.weights = rules, abstraction, weights
        self.layout = Layout.of(betting_tree(rules), abstraction.shape)
        if weights.shape != (self.layout.size,):
            raise ValueError(f"its table has {weights.size:,} entries, and its rules need {self.layout.size:,}")

    @classmethod
    def of(cls, rules: Rules, abstraction: Abstraction, weights: np.ndarray, steps: int = STEPS) -> "Table":
        """From any numbers in proportion to the probabilities."""
        chances = normalised(Layout.of(betting_tree(rules), abstraction.shape), weights, 0.5 / steps)
        chances *= steps
        return cls(rules, abstraction, np.rint(chances, out=chances).astype(np.uint8))

    def playing(self, chances: np.ndarray, steps: int = STEPS) -> "Table":
        """Another strategy with the same rules and buckets."""
        return Table.of(self.rules, self.abstraction, chances, steps)

    def chances(self) -> np.ndarray:
        return normalised(self.layout, self.weights, 0.0)

    def locate(self, view: View) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each row's node, texture and cluster."""
        nodes = np.ascontiguousarray(paths(self.layout.tree, view.betting)[:, -1])
        return nodes, *self.abstraction.find(view.hole, view.board, view.betting["street"])

    def probabilities(self, view: View) -> np.ndarray:
        return look_up(self.layout, self.weights, *self.locate(view), len(self.rules.actions))

    def tensors(self) -> dict[str, np.ndarray]:
        return {
            "table": pack(self.weights),
            **{f"centres {street + 1}": centres for street, centres in enumerate(self.abstraction.centres)},
            **{f"strengths {street}": shares for street, shares in enumerate(self.abstraction.strengths)},
        }

    def save(self, folder: StrPath) -> None:
        write_agent(folder, self.KIND, self.rules, Saved({}, self.tensors()))

    @classmethod
    def load(cls, saved: Saved) -> "Table":
        centres = [saved.tensors[f"centres {street}"] for street in range(1, STREETS)]
        strengths = [saved.tensors[f"strengths {street}"] for street in range(STREETS)]
        abstraction = Abstraction(centres, strengths)
        layout = Layout.of(betting_tree(saved.rules), abstraction.shape)
        return cls(saved.rules, abstraction, unpack(saved.tensors["table"], layout))


def pack(weights: np.ndarray) -> np.ndarray:
    return np.frombuffer(lzma.compress(weights.tobytes(), preset=3), np.uint8)


def unpack(packed: np.ndarray, layout: Layout) -> np.ndarray:
    try:
        weights = lzma.LZMADecompressor().decompress(packed.tobytes(), max_length=layout.size + 1)
    except lzma.LZMAError as error:
        raise ValueError(f"its table cannot be unpacked ({error})") from None
    if len(weights) != layout.size:
        raise ValueError("its table does not fit its rules and buckets")
    return np.frombuffer(weights, np.uint8).copy()
