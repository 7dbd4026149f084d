"""A street before the river: the target's range goes down it, and the attacker's values come back."""

from typing import NamedTuple

import numpy as np
from numba import njit

from soulread.arena.holdem.best_response.sides import Sides, opposing
from soulread.holdem.abstraction.layout import Layout
from soulread.holdem.abstraction.tree import nodes_below, stake_at


class Lines(NamedTuple):
    """The nodes that the target may reach, the roots first and every node after its parent."""

    nodes: np.ndarray
    parents: np.ndarray  # Places in `nodes`.
    rows: np.ndarray  # Of `ranges`. The attacker's actions leave the target's range as it is.
    ranges: np.ndarray  # [row, holding]
    leaves: np.ndarray  # The places where more cards must be dealt.


@njit(cache=True, nogil=True)
def spread(
    layout: Layout,
    chances: np.ndarray,
    seat: int,
    street: int,
    texture: int,
    clusters: np.ndarray,
    roots: np.ndarray,
    reach: np.ndarray,
) -> Lines:
    """`clusters` and `reach` have a column for each of the target's holdings."""
    tree, width, most = layout.tree, layout.shape[street, 1], 0
    for root in roots:
        most += nodes_below(tree, root)
    nodes, parents, rows = np.empty(most, np.int64), np.full(most, -1), np.arange(most)
    ranges, is_leaf = np.empty((most, len(clusters)), np.float32), np.zeros(most, np.bool_)
    place, found, used = 0, len(roots), len(roots)
    nodes[:found], ranges[:found] = roots, reach
    while place < found:
        node = nodes[place]
        branches = tree.branches[node] if tree.street[node] == street else 0
        is_leaf[place] = branches == 0 and tree.folded[node] < 0
        for branch in range(branches):
            nodes[found], parents[found], rows[found] = tree.first[node] + branch, place, rows[place]
            if tree.seat[node] != seat:
                start = layout.starts[node] + (texture * branches + branch) * width
                chance, before, after = chances[start : start + width], ranges[rows[place]], ranges[used]
                possible = False
                for holding in range(len(clusters)):
                    after[holding] = before[holding] * chance[clusters[holding]]
                    possible |= after[holding] > 0
                if not possible:
                    continue
                rows[found] = used
                used += 1
            found += 1
        place += 1
    return Lines(nodes[:found], parents[:found], rows[:found], ranges[:used], np.flatnonzero(is_leaf))


@njit(cache=True, nogil=True)
def gather(
    layout: Layout, seat: int, sides: Sides, lines: Lines, roots: int, leaf_values: np.ndarray
) -> np.ndarray:
    """[root, holding]: the attacker's values when it takes the best action with every holding."""
    tree, holdings = layout.tree, len(sides.attacker)
    values, started = np.empty((len(lines.nodes), holdings), np.float32), np.zeros(len(lines.nodes), np.bool_)
    for index, place in enumerate(lines.leaves):
        for holding in range(holdings):
            values[place, holding] = leaf_values[index, holding]
        started[place] = True
    for place in range(len(lines.nodes) - 1, -1, -1):
        node, parent, own = lines.nodes[place], lines.parents[place], values[place]
        if tree.folded[node] >= 0:
            opposing(sides, lines.ranges[lines.rows[place]], stake_at(tree, node, seat), own)
        elif not started[place]:
            own[:] = 0
        if parent >= 0:
            above, is_first, is_choice = (
                values[parent],
                not started[parent],
                tree.seat[lines.nodes[parent]] == seat,
            )
            for holding in range(holdings):
                merged = max(above[holding], own[holding]) if is_choice else above[holding] + own[holding]
                above[holding] = own[holding] if is_first else merged
            started[parent] = True
    return values[:roots].copy()
