"""Where a number for each node, bucket and action lies in one flat array."""

from typing import NamedTuple

import numpy as np
from numba import njit

from soulread.core.errors import SoulreadError
from soulread.holdem.abstraction.tree import Tree
from soulread.holdem.engine import CALL

MAX_ENTRIES = 10**9  # Training takes 13 bytes for each.


class Layout(NamedTuple):
    """A node's block is [texture, branch, cluster], so one board reads one unbroken piece of it."""

    tree: Tree
    shape: np.ndarray  # [street, (textures, clusters)]
    starts: np.ndarray  # Of each node's block, and last the size of the whole.

    @classmethod
    def of(cls, tree: Tree, shape: np.ndarray) -> "Layout":
        sizes = tree.branches * shape.prod(axis=1)[tree.street]
        if sizes.sum() > MAX_ENTRIES:
            raise SoulreadError(
                f"These rules and buckets need a table of {sizes.sum():,} entries, and the limit is "
                f"{MAX_ENTRIES:,}. Choose fewer clusters, textures or bet sizes."
            )
        return cls(tree, shape.astype(np.int64), np.concatenate([[0], sizes.cumsum()]))

    @property
    def size(self) -> int:
        return int(self.starts[-1])

    def block(self, values: np.ndarray, node: int) -> np.ndarray:
        """A view of one node's numbers."""
        textures, clusters = self.shape[self.tree.street[node]]
        return values[self.starts[node] : self.starts[node + 1]].reshape(textures, -1, clusters)


@njit(cache=True)
def normalised(layout: Layout, weights: np.ndarray, floor: float) -> np.ndarray:
    """Probabilities in proportion to the positive weights, less those under `floor`.

    A bucket with no weight checks or calls.
    """
    tree, chances = layout.tree, np.zeros(len(weights), np.float32)
    for node in range(len(tree.branches)):
        branches, clusters = tree.branches[node], layout.shape[tree.street[node], 1]
        call = int(tree.committed[node, 0] != tree.committed[node, 1])
        for block in range(layout.starts[node], layout.starts[node + 1], max(1, branches * clusters)):
            for start in range(block, block + clusters):
                places = range(start, start + branches * clusters, clusters)
                total = kept = 0.0
                for place in places:
                    total += max(weights[place], 0)
                for place in places:
                    kept += weights[place] * (weights[place] > floor * total)
                if kept > 0:
                    for place in places:
                        chances[place] = weights[place] * (weights[place] > floor * total) / kept
                else:
                    chances[start + call * clusters] = 1
    return chances


@njit(cache=True)
def in_steps(layout: Layout, chances: np.ndarray, steps: int) -> np.ndarray:
    """Probabilities as whole numbers that sum to `steps` in every bucket."""
    tree, whole = layout.tree, np.empty(len(chances), np.uint8)
    for node in range(len(tree.branches)):
        branches, clusters = tree.branches[node], layout.shape[tree.street[node], 1]
        for block in range(layout.starts[node], layout.starts[node + 1], max(1, branches * clusters)):
            for start in range(block, block + clusters):
                total, given = 0.0, 0
                for place in range(start, start + branches * clusters, clusters):
                    total += chances[place]
                    whole[place] = int(total * steps + 0.5) - given
                    given += whole[place]
    return whole


@njit(cache=True)
def toggle_implied(layout: Layout, weights: np.ndarray, steps: int) -> None:
    """Blank each bucket's first weight, which the others imply, for a smaller file. Or undo that."""
    tree = layout.tree
    for node in range(len(tree.branches)):
        branches, clusters = tree.branches[node], layout.shape[tree.street[node], 1]
        for block in range(layout.starts[node], layout.starts[node + 1], max(1, branches * clusters)):
            for start in range(block, block + clusters):
                rest = steps
                for place in range(start, start + branches * clusters, clusters):
                    rest -= weights[place]
                weights[start] = rest % 256


@njit(cache=True, error_model="numpy")
def look_up_among(
    layout: Layout,
    tables: np.ndarray,
    chosen: np.ndarray,
    nodes: np.ndarray,
    textures: np.ndarray,
    clusters: np.ndarray,
    actions: int,
) -> np.ndarray:
    """As `look_up`, where each row has `chosen` its weights among `tables`."""
    tree, chances = layout.tree, np.zeros((len(nodes), actions), np.float32)
    for row, node in enumerate(nodes):
        branches, width = tree.branches[node], layout.shape[tree.street[node], 1]
        start, total = layout.starts[node] + textures[row] * branches * width + clusters[row], 0.0
        for branch in range(branches):
            total += tables[chosen[row], start + branch * width]
        if total == 0:
            chances[row, CALL] = 1
            continue
        for branch in range(branches):
            weight = tables[chosen[row], start + branch * width]
            chances[row, tree.action[tree.first[node] + branch]] = weight / total
    return chances


def look_up(
    layout: Layout,
    weights: np.ndarray,
    nodes: np.ndarray,
    textures: np.ndarray,
    clusters: np.ndarray,
    actions: int,
) -> np.ndarray:
    """[rows, actions]: each row's weights, scaled to sum to 1. A row with none checks or calls."""
    return look_up_among(
        layout, weights[None], np.zeros(len(nodes), np.int64), nodes, textures, clusters, actions
    )
