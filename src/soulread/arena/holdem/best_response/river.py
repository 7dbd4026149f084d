"""The river, where nearly all the work is. Pots of one size have one tree, so sixteen are played at once."""

from typing import NamedTuple

import numpy as np
from numba import njit

from soulread.arena.holdem.best_response.lanes import LANES, larger, load, splat, store
from soulread.holdem.abstraction.equities import HOLDINGS
from soulread.holdem.abstraction.layout import Layout
from soulread.holdem.cards import DECK

F = np.float32
ALL = len(HOLDINGS)


class Rivers(NamedTuple):
    """Each river card of one turn, with its holdings in order of rank."""

    holdings: np.ndarray  # [river, holding]
    ends: np.ndarray  # [river, holding]: where its run of ties ends.
    textures: np.ndarray
    clusters: np.ndarray  # [river, holding]


@njit("f4[:, ::1](i8)", cache=True)
def _rows(count: int) -> np.ndarray:
    """[count, LANES] zeros, each row within one cache line."""
    flat = np.zeros((count + 1) * LANES, F)
    skip = (-np.int64(flat.ctypes.data)) % (4 * LANES) // 4
    return flat[skip : skip + count * LANES].reshape(count, LANES)


@njit(cache=True, nogil=True)
def _play(
    layout: Layout, chances: np.ndarray, seat: int, rivers: Rivers, roots: np.ndarray, rows: np.ndarray, ranges: np.ndarray, out: np.ndarray
) -> None:
    """Sum the attacker's values over the rivers, for LANES roots with one tree, from and to these `rows`."""
    tree, ends, clusters = layout.tree, rivers.ends, rivers.clusters
    count, width, levels = ends.shape[1], layout.shape[3, 1], tree.depth[-1] + 1
    nodes, branch_at = np.empty((levels, LANES), np.int64), np.empty(levels, np.int64)
    # By level: the target's chance of playing this way with each cluster, and the attacker's values.
    path, value = _rows(levels * width), _rows(levels * count)
    held, shown, with_card = _rows(count), _rows(count), _rows(DECK)
    low, high = np.empty(count, np.uint8), np.empty(count, np.uint8)
    reach, values = _rows(ALL), _rows(ALL)
    for lane in range(LANES):
        nodes[0, lane] = roots[lane]
        for holding in range(ALL):
            reach[holding, lane] = ranges[rows[lane], holding]
    for k in range(width):
        store(path, k, splat(1))

    for river in range(len(ends)):
        for h in range(count):
            holding = rivers.holdings[river, h]
            low[h], high[h] = HOLDINGS[holding, 0], HOLDINGS[holding, 1]
            store(held, h, load(reach, holding))
            store(value, h, splat(-np.inf if tree.branches[roots[0]] and tree.seat[roots[0]] == seat else 0))
        level, branch_at[0] = 0, 0
        while level >= 0:
            node, branch = nodes[level, 0], branch_at[level]
            if branch < tree.branches[node]:
                branch_at[level] += 1
                possible = tree.seat[node] == seat
                for lane in range(LANES):
                    nodes[level + 1, lane] = tree.first[nodes[level, lane]] + branch
                for k in range(width):
                    store(path, (level + 1) * width + k, load(path, level * width + k))
                if not possible:
                    for lane in range(LANES):
                        row = layout.starts[nodes[level, lane]]
                        row += (rivers.textures[river] * tree.branches[node] + branch) * width
                        for k in range(width):
                            path[(level + 1) * width + k, lane] *= chances[row + k]
                            possible |= path[(level + 1) * width + k, lane] > 0
                if possible:
                    level += 1
                    branch_at[level] = 0
                    if tree.branches[nodes[level, 0]]:
                        nothing = splat(-np.inf if tree.seat[nodes[level, 0]] == seat else 0)
                        for h in range(count):
                            store(value, level * count + h, nothing)
                continue

            # This node is done. Its values go to its parent: the best of the attacker's, or the target's sum.
            into, is_choice = max(level - 1, 0) * count, level > 0 and tree.seat[nodes[level - 1, 0]] == seat
            if branch > 0:
                for h in range(count if level else 0):
                    old, new = load(value, into + h), load(value, level * count + h)
                    store(value, into + h, larger(old, new) if is_choice else old + new)
            else:
                chips, mass = min(tree.committed[node, 0], tree.committed[node, 1]), splat(0)
                for card in range(DECK):
                    store(with_card, card, mass)
                if tree.folded[node] >= 0:
                    stake = splat(-chips if tree.folded[node] == seat else chips)
                    for h in range(count):
                        weight = load(held, h) * load(path, level * width + clusters[river, h])
                        mass = mass + weight
                        store(with_card, low[h], load(with_card, low[h]) + weight)
                        store(with_card, high[h], load(with_card, high[h]) + weight)
                        store(shown, h, weight)
                else:
                    # Wins less losses are those below, and those below or level, less all.
                    stake, start = splat(chips), np.uint64(0)
                    while start < np.uint64(count):
                        end = np.uint64(ends[river, start])
                        for h in range(start, end):
                            store(shown, h, mass - load(with_card, low[h]) - load(with_card, high[h]))
                        for h in range(start, end):
                            weight = load(held, h) * load(path, level * width + clusters[river, h])
                            mass = mass + weight
                            store(with_card, low[h], load(with_card, low[h]) + weight)
                            store(with_card, high[h], load(with_card, high[h]) + weight)
                        for h in range(start, end):
                            store(shown, h, load(shown, h) + mass - load(with_card, low[h]) - load(with_card, high[h]))
                        start = end
                sign = splat(1 if tree.folded[node] >= 0 else -1)
                for h in range(count):
                    opposing = mass - load(with_card, low[h]) - load(with_card, high[h])
                    old, new = load(value, into + h), stake * (load(shown, h) + sign * opposing)
                    store(value, into + h, larger(old, new) if is_choice else old + new)
            level -= 1
        for h in range(count):
            holding = rivers.holdings[river, h]
            store(values, holding, load(values, holding) + load(value, h))
    for lane in range(LANES):
        for holding in range(ALL):
            out[rows[lane], holding] = values[holding, lane]


def river_values(
    layout: Layout, chances: np.ndarray, seat: int, rivers: Rivers, roots: np.ndarray, reach: np.ndarray
) -> np.ndarray:
    """[root, holding]: the sum over the rivers. A root is the river's first turn, or an earlier all-in."""
    tree, values = layout.tree, np.empty((len(roots), ALL), F)
    kinds = 2 * tree.committed[roots, 0] + (tree.branches[roots] > 0)
    for kind in np.unique(kinds):
        alike = np.flatnonzero(kinds == kind)
        for start in range(0, len(alike), LANES):
            rows = alike.take(range(start, start + LANES), mode="clip")
            _play(layout, chances, seat, rivers, roots[rows], rows, reach, values)
    return values
