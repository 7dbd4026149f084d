"""A street before the river: the target's range goes down it, and the attacker's values come back."""

from typing import NamedTuple

import numpy as np
from numba import njit

from soulread.holdem.abstraction.equities import HOLDINGS
from soulread.holdem.abstraction.layout import Layout
from soulread.holdem.cards import DECK

ALL = len(HOLDINGS)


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
    tree, width = layout.tree, layout.shape[street, 1]
    most = len(roots) + tree.branches[tree.street == street].sum()
    nodes, parents, rows = np.empty(most, np.int64), np.full(most, -1), np.arange(most)
    ranges, is_leaf = np.empty((most, ALL), np.float32), np.zeros(most, np.bool_)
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
                for holding in range(ALL):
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
def opposing(reach: np.ndarray) -> np.ndarray:
    """For each holding, the sum of `reach` over those that share no card with it."""
    with_card, total, sums = np.zeros(DECK), 0.0, np.empty(ALL, np.float32)
    for holding in range(ALL):
        if reach[holding]:
            total += reach[holding]
            with_card[HOLDINGS[holding, 0]] += reach[holding]
            with_card[HOLDINGS[holding, 1]] += reach[holding]
    for holding in range(ALL):
        sums[holding] = (
            total - with_card[HOLDINGS[holding, 0]] - with_card[HOLDINGS[holding, 1]] + reach[holding]
        )
    return sums


@njit(cache=True, nogil=True)
def gather(layout: Layout, seat: int, lines: Lines, roots: int, leaf_values: np.ndarray) -> np.ndarray:
    """[root, holding]: the attacker's values when it takes the best action with every holding."""
    tree, values = layout.tree, np.empty((len(lines.nodes), ALL), np.float32)
    started = np.zeros(len(lines.nodes), np.bool_)
    for index, place in enumerate(lines.leaves):
        for holding in range(ALL):
            values[place, holding] = leaf_values[index, holding]
        started[place] = True
    for place in range(len(lines.nodes) - 1, -1, -1):
        node, parent, own = lines.nodes[place], lines.parents[place], values[place]
        if tree.folded[node] >= 0:
            stake = np.float32(tree.committed[node].min() * (-1 if tree.folded[node] == seat else 1))
            for holding, mass in enumerate(opposing(lines.ranges[lines.rows[place]])):
                own[holding] = stake * mass
        elif not started[place]:
            own[:] = 0
        if parent >= 0:
            above, is_first, is_choice = (
                values[parent],
                not started[parent],
                tree.seat[lines.nodes[parent]] == seat,
            )
            for holding in range(ALL):
                merged = max(above[holding], own[holding]) if is_choice else above[holding] + own[holding]
                above[holding] = own[holding] if is_first else merged
            started[parent] = True
    return values[:roots].copy()
