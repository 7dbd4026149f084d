"""The river, where nearly all the work is. Pots of one size have one tree, so sixteen are played at once."""

from typing import Any, NamedTuple

import numpy as np
from numba import njit

from soulread.core.simd import multiply_add, where
from soulread.holdem.abstraction.equities import HOLDINGS
from soulread.holdem.abstraction.layout import Layout
from soulread.holdem.cards import DECK
from soulread.holdem.lanes import LANES, inlined, larger, load, splat, store, zero_rows

F, U = np.float32, np.uint64
ALL = len(HOLDINGS)
# How a node's values join those that are there already.
REPLACE, ADD, CHOOSE = range(3)
SHOWN, FOLDED, PATH = range(3)  # The rows that each level has for every cluster.


class Rivers(NamedTuple):
    """Each river card of one turn. A holding's place is in the order of rank, weakest first."""

    holdings: np.ndarray  # [river, place]
    textures: np.ndarray
    clusters: np.ndarray  # [river, place]
    ends: np.ndarray  # [river, place]: where its run of ties ends.


@inlined
def _joined(how: int, rows: np.ndarray, row: int, values: Any) -> Any:
    if how == REPLACE:
        return values
    return larger(load(rows, row), values) if how == CHOOSE else load(rows, row) + values


@inlined
def _card_totals(
    by_card: np.ndarray, width: int, weights: np.ndarray, start: int, out: np.ndarray, scale: float
) -> Any:
    """The weight of the holdings with each card. Returns that of all."""
    total = splat(0)
    for card in range(DECK):
        summed = splat(0)
        for k in range(width):
            summed = multiply_add(load(by_card, card * width + k), load(weights, start + k), summed)
        store(out, card, summed * scale)
        total = total + summed
    return total * (scale / 2)  # Each holding has two cards.


@njit(cache=True, nogil=True, error_model="numpy")
def _settle(
    places: np.ndarray,
    reach: np.ndarray,
    by_card: np.ndarray,
    weights: np.ndarray,
    width: int,
    value: np.ndarray,
    level: int,
    fold: int,
    own: int,
    parent: int,
    scratch: tuple,
) -> None:
    """Finish a node that can end the hand, and pass its values up.

    A showdown's wins less losses are the weight below a holding, and that below or level, less all. Holdings
    that share a card with it do not count, so each sum is also kept by card. `fold`, `own` and `parent` say
    how the fold, the node's other children and its siblings join in. A fold of REPLACE is none.
    """
    running, folding, before = scratch
    shown, folded = (3 * level + SHOWN) * width, (3 * level + FOLDED) * width
    mass, low = _card_totals(by_card, width, weights, shown, running, -0.5), U(0)
    folders = _card_totals(by_card, width, weights, folded, folding, 1.0) if fold != REPLACE else splat(0)
    while low < U(len(places)):
        high, below = U(places[low, 4]), mass
        for h in range(low, high):
            store(before, h - low, below - load(running, places[h, 2]) - load(running, places[h, 3]))
        for h in range(low, high):
            weight = load(reach, places[h, 0]) * load(weights, shown + places[h, 1])
            store(running, places[h, 2], load(running, places[h, 2]) + weight)
            store(running, places[h, 3], load(running, places[h, 3]) + weight)
            mass = mass + weight
        for h in range(low, high):
            holding, cluster, first, second = places[h, 0], places[h, 1], places[h, 2], places[h, 3]
            won = load(before, h - low) + (mass - load(running, first) - load(running, second))
            if fold != REPLACE:
                others = folders - load(folding, first) - load(folding, second)
                taken = multiply_add(load(reach, holding), load(weights, folded + cluster), others)
                won = larger(won, taken) if fold == CHOOSE else won + taken
            won = _joined(own, value, (level + 1) * ALL + holding, won)
            store(value, level * ALL + holding, _joined(parent, value, level * ALL + holding, won))
        low = high


@njit(cache=True, nogil=True, error_model="numpy")
def _play(
    layout: Layout,
    chances: np.ndarray,
    seat: int,
    textures: np.ndarray,
    places: np.ndarray,
    roots: np.ndarray,
    rows: np.ndarray,
    ranges: np.ndarray,
    out: np.ndarray,
) -> None:
    """Sum the attacker's values over the rivers, for LANES roots with one tree, from and to these `rows`."""
    tree, starts = layout.tree, layout.starts
    width, levels = layout.shape[3, 1], tree.depth[-1] + 2 - tree.depth[roots[0]]
    nodes, branch_at = np.empty((levels, LANES), np.int64), np.empty(levels, np.int64)
    has_child, has_ending = np.empty(levels, np.bool_), np.empty((levels, 2), np.bool_)
    # By level: the target's chance of playing this way with each cluster, and of each ending times its stake.
    weights, by_card = zero_rows(3 * levels * width), zero_rows(DECK * width)
    # The attacker's values, by level and holding. Before the first level comes their sum over the rivers.
    reach, value = zero_rows(ALL), zero_rows((levels + 1) * ALL)
    scratch = zero_rows(DECK), zero_rows(DECK), zero_rows(ALL)
    for lane in range(LANES):
        nodes[0, lane] = roots[lane]
        for holding in range(ALL):
            reach[holding, lane] = ranges[rows[lane], holding]

    for river in range(len(places)):
        ranked = places[river]
        for row in range(DECK * width):
            store(by_card, row, splat(0))
        for h in range(len(ranked)):
            for column in range(2, 4):
                row = ranked[h, column] * width + ranked[h, 1]
                store(by_card, row, load(by_card, row) + load(reach, ranked[h, 0]))
        for k in range(width):
            held = splat(0)
            for card in range(DECK):
                held = held + load(by_card, card * width + k)
            store(weights, PATH * width + k, where(held > 0, splat(1), 0))
        level, branch_at[0] = 0, 0
        while level >= 0:
            node, branch, path = nodes[level, 0], branch_at[level], (3 * level + PATH) * width
            is_choice = tree.seat[node] == seat
            if branch == 0:
                has_child[level] = has_ending[level, SHOWN] = has_ending[level, FOLDED] = False
                for k in range(width):  # An all-in before the river is a showdown at once.
                    stake = 0 if tree.branches[node] else tree.committed[node, 0]
                    store(weights, (3 * level + SHOWN) * width + k, load(weights, path + k) * stake)
            if branch < tree.branches[node]:
                branch_at[level] += 1
                child, onward, possible = tree.first[node] + branch, path + 3 * width, is_choice
                for k in range(width):
                    store(weights, onward + k, load(weights, path + k))
                for lane in range(LANES):
                    nodes[level + 1, lane] = tree.first[nodes[level, lane]] + branch
                    row = (
                        starts[nodes[level, lane]] + (textures[river] * tree.branches[node] + branch) * width
                    )
                    for k in range(0 if is_choice else width):
                        weights[U(onward + k), lane] *= chances[U(row + k)]
                        possible |= weights[U(onward + k), lane] > 0
                if possible and tree.branches[child]:
                    level += 1
                    branch_at[level] = 0
                elif possible:
                    ending = FOLDED if tree.folded[child] >= 0 else SHOWN
                    stake = min(tree.committed[child, 0], tree.committed[child, 1])
                    stake = -stake if tree.folded[child] == seat else stake
                    has_ending[level, ending] = True
                    for k in range(width):
                        store(weights, (3 * level + ending) * width + k, load(weights, onward + k) * stake)
                continue

            # This node is done. The attacker takes its best action, and the target's actions add up.
            how, parent = CHOOSE if is_choice else ADD, ADD
            if level:
                parent = CHOOSE if tree.seat[nodes[level - 1, 0]] == seat else ADD
                parent = parent if has_child[level - 1] else REPLACE
                has_child[level - 1] = True
            if has_ending[level, SHOWN] or has_ending[level, FOLDED] or not has_child[level]:
                fold, own = (
                    how if has_ending[level, FOLDED] else REPLACE,
                    how if has_child[level] else REPLACE,
                )
                _settle(ranked, reach, by_card, weights, width, value, level, fold, own, parent, scratch)
            else:
                for h in range(len(ranked)):
                    row = level * ALL + ranked[h, 0]
                    store(value, row, _joined(parent, value, row, load(value, row + ALL)))
            level -= 1
    for lane in range(LANES):
        for holding in range(ALL):
            out[rows[lane], holding] = value[holding, lane]


def river_values(
    layout: Layout, chances: np.ndarray, seat: int, rivers: Rivers, roots: np.ndarray, reach: np.ndarray
) -> np.ndarray:
    """[root, holding]: the sum over the rivers. A root is the river's first turn, or an earlier all-in."""
    tree, values = layout.tree, np.empty((len(roots), ALL), F)
    # [river, place, (holding, cluster, first card, second card, end of its ties)]
    places = np.dstack([rivers.holdings, rivers.clusters, HOLDINGS[rivers.holdings], rivers.ends])
    kinds = 2 * tree.committed[roots, 0] + (tree.branches[roots] > 0)
    for kind in np.unique(kinds):
        alike = np.flatnonzero(kinds == kind)
        for start in range(0, len(alike), LANES):
            rows = alike.take(range(start, start + LANES), mode="clip")
            _play(layout, chances, seat, rivers.textures, places, roots[rows], rows, reach, values)
    return values
