"""Every sequence of actions that the rules allow."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numba import njit

from soulread.core.errors import SoulreadError
from soulread.holdem.engine import act, post_blinds
from soulread.holdem.rules import Rules

MAX_NODES = 2_000_000


class Tree(NamedTuple):
    """One entry a node, level by level. A node's children lie side by side, in the order of their actions."""

    first: np.ndarray  # Its first child.
    branches: np.ndarray  # Its children. None where the hand is over.
    parent: np.ndarray
    action: np.ndarray  # That led to it.
    depth: np.ndarray
    seat: np.ndarray  # To act.
    street: np.ndarray
    committed: np.ndarray  # [nodes, seat]
    folded: np.ndarray  # The seat, or -1.

    @property
    def facing(self) -> np.ndarray:
        """Whether there is something to call."""
        return self.committed[:, 0] != self.committed[:, 1]

    def children(self, node: int) -> range:
        return range(self.first[node], self.first[node] + self.branches[node])


def link(parent: np.ndarray, **columns: np.ndarray) -> Tree:
    """A tree from its nodes' parents, in rising order with -1 for the root, and its other columns."""
    branches = np.bincount(parent[1:], minlength=len(parent))
    first = 1 + branches.cumsum() - branches
    whole = {"first": first, "branches": branches, "parent": parent, **columns}
    return Tree(**{name: np.ascontiguousarray(column, np.int32) for name, column in whole.items()})


@lru_cache(maxsize=4)
def betting_tree(rules: Rules) -> Tree:
    level, start = post_blinds(1, rules=rules), 0
    parents, actions, levels = [np.array([-1])], [np.array([-1])], []
    while len(level):
        levels.append(
            {name: level[name].copy() for name in ("seat", "street", "committed", "folded", "turn")}
        )
        rows, taken = np.nonzero(level["legal"] * ~level["over"][:, None])
        parents.append(start + rows)
        actions.append(taken)
        start += len(level)
        if start + len(rows) > MAX_NODES:
            raise SoulreadError(
                f"These rules allow more than {MAX_NODES:,} betting sequences, the most that a table "
                "holds. Choose fewer or larger bet sizes, or a shorter stack."
            )
        level = level[rows]
        act(level, np.arange(len(rows)), taken)
    columns = {name: np.concatenate([level[name] for level in levels]) for name in levels[0]}
    return link(np.concatenate(parents), action=np.concatenate(actions), depth=columns.pop("turn"), **columns)


@njit(cache=True, nogil=True)
def nodes_below(tree: Tree, root: int) -> int:
    """How many nodes its subtree has, with itself. Those of one level lie side by side."""
    low, high, count = root, root + 1, 0
    while low < high:
        count += high - low
        low, high = tree.first[low], tree.first[high - 1] + tree.branches[high - 1]
    return count


@njit(cache=True, nogil=True, forceinline=True)
def stake_at(tree: Tree, node: int, seat: int) -> int:
    """What the winner of a finished hand takes, which is negative if `seat` folded."""
    stake = min(tree.committed[node, 0], tree.committed[node, 1])
    return -stake if tree.folded[node] == seat else stake


@njit(cache=True)
def paths(tree: Tree, betting: np.ndarray) -> np.ndarray:
    """[hands, turns + 1]: the node at which each turn opened. The last node fills the rest of a row."""
    nodes = np.zeros((len(betting), betting["turn"].max() + 1 if len(betting) else 1), np.int32)
    for row in range(len(betting)):
        hand, node = betting[row], 0
        for turn in range(nodes.shape[1] - 1):
            if turn < hand.turn:
                node, end = tree.first[node], tree.first[node] + tree.branches[node]
                while node < end and tree.action[node] != hand.turn_action[turn]:
                    node += 1
                if node == end:
                    raise ValueError("This betting is not in the agent's tree.")
            nodes[row, turn + 1] = node
    return nodes
