"""A game's tree as arrays, for playing a hand one move at a time."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from soulread.games.description import Situation
from soulread.games.sequence_form import SequenceForm

CHANCE = -1
TERMINAL = -2

Nodes = NDArray[np.int32]


class Tree(NamedTuple):
    """Arrays over nodes. The root is 0, and parents come before children.

    A node's children are contiguous, in the order of its situation's `legal`.
    """

    player: Nodes  # 0, 1, CHANCE or TERMINAL.
    index: Nodes  # type: ignore[assignment]  # The information set or the terminal history; -1 at chance.
    first_child: Nodes
    children: Nodes  # How many.
    probability: NDArray[np.float64]  # Of the chance edge into the node; 1 for any other edge.
    action: Nodes  # OpenSpiel's number for the edge into the node; -1 at the root.


class Walked(NamedTuple):
    """All that one walk of a game finds."""

    form: SequenceForm
    infosets: tuple[str, ...]
    situations: tuple[Situation, ...]
    tree: Tree
    # [seat, terminal]: a number for the seat's last information state, last sequence and payoff together.
    views: Nodes


class Routes(NamedTuple):
    """The ways into a tree and back up it."""

    parent: Nodes  # [node]; -1 at the root.
    of_infoset: Nodes  # One node of each information set.
    of_terminal: Nodes

    def down_to(self, node: int) -> list[int]:
        """The nodes from the root to this one."""
        nodes = [int(node)]
        while nodes[-1]:
            nodes.append(int(self.parent[nodes[-1]]))
        return nodes[::-1]


def routes_of(tree: Tree) -> Routes:
    inner = np.flatnonzero(tree.children)
    inner = inner[np.argsort(tree.first_child[inner])]
    parent = np.concatenate([[-1], np.repeat(inner, tree.children[inner])])
    of_infoset, of_terminal = (
        nodes[np.unique(tree.index[nodes], return_index=True)[1]].astype(np.int32)
        for nodes in map(np.flatnonzero, (tree.player >= 0, tree.player == TERMINAL))
    )
    return Routes(parent.astype(np.int32), of_infoset, of_terminal)
