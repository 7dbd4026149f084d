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
    """Each river card of one turn. A holding's place is in the order of rank, weakest first.

    A range is summed as it runs: once over all places, and for each card over the places that have it.
    """

    holdings: np.ndarray  # [river, place]
    textures: np.ndarray
    clusters: np.ndarray  # [river, place]
    by_card: np.ndarray  # [river, card, holdings with it]: places.
    cards: np.ndarray  # [river, place, 2]
    bounds: (
        np.ndarray
    )  # [river, place, 6]: where its ties start and end, in the sum over all and in its cards'.


def index_places(holdings: np.ndarray, ends: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """`by_card`, `cards` and `bounds` for one river."""
    count = len(holdings)
    present, cards = np.unique(HOLDINGS[holdings], return_inverse=True)
    keys = np.sort((cards * count + np.arange(count)[:, None]).ravel())
    ties = np.stack([np.searchsorted(ends, ends), ends], axis=1)
    in_cards = np.searchsorted(keys, cards[:, :, None] * count + ties[:, None]) + cards[:, :, None]
    bounds = np.hstack([ties, in_cards.reshape(count, 4)])
    return (
        (keys % count).reshape(len(present), -1).astype(np.uint16),
        cards.astype(np.uint8),
        bounds.astype(np.uint16),
    )


@njit("f4[:, ::1](i8)", cache=True)
def _rows(count: int) -> np.ndarray:
    """[count, LANES] zeros, each row within one cache line."""
    flat = np.zeros((count + 1) * LANES, F)
    skip = (-np.int64(flat.ctypes.data)) % (4 * LANES) // 4
    return flat[skip : skip + count * LANES].reshape(count, LANES)


@njit(cache=True, nogil=True)
def _play(
    layout: Layout,
    chances: np.ndarray,
    seat: int,
    rivers: Rivers,
    roots: np.ndarray,
    rows: np.ndarray,
    ranges: np.ndarray,
    out: np.ndarray,
) -> None:
    """Sum the attacker's values over the rivers, for LANES roots with one tree, from and to these `rows`."""
    tree, clusters, by_card, cards, bounds = (
        layout.tree,
        rivers.clusters,
        rivers.by_card,
        rivers.cards,
        rivers.bounds,
    )
    count, width, levels = clusters.shape[1], layout.shape[3, 1], tree.depth[-1] + 1
    nodes, branch_at = np.empty((levels, LANES), np.int64), np.empty(levels, np.int64)
    # By level: the target's chance of playing this way with each cluster, and the attacker's values.
    path, value = _rows(levels * width), _rows(levels * count)
    held, shown, with_card = _rows(count), _rows(count), _rows(DECK)
    below, below_by_card = _rows(count + 1), _rows(2 * count + DECK)
    reach, values = _rows(ALL), _rows(ALL)
    for lane in range(LANES):
        nodes[0, lane] = roots[lane]
        for holding in range(ALL):
            reach[holding, lane] = ranges[rows[lane], holding]
    for k in range(width):
        store(path, k, splat(1))

    for river in range(len(clusters)):
        for h in range(count):
            store(held, h, load(reach, rivers.holdings[river, h]))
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
                is_shown, stake = tree.folded[node] < 0, splat(-chips if tree.folded[node] == seat else chips)
                for h in range(count):
                    weight = load(held, h) * load(path, level * width + clusters[river, h])
                    store(shown, h, weight)
                    mass = mass + weight
                    if is_shown:
                        store(below, h + 1, mass)
                for card in range(by_card.shape[1]):
                    running = splat(0)
                    for index in range(by_card.shape[2]):
                        running = running + load(shown, by_card[river, card, index])
                        if is_shown:
                            store(below_by_card, card * (by_card.shape[2] + 1) + index + 1, running)
                    store(with_card, card, running)
                for h in range(count):
                    opposing = (
                        mass - load(with_card, cards[river, h, 0]) - load(with_card, cards[river, h, 1])
                    )
                    if is_shown:  # Wins less losses are those below, and those below or level, less all.
                        won = load(below, bounds[river, h, 0]) + load(below, bounds[river, h, 1]) - opposing
                        for bound in range(2, 6):
                            won = won - load(below_by_card, bounds[river, h, bound])
                    else:
                        won = opposing + load(shown, h)
                    old, new = load(value, into + h), stake * won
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
