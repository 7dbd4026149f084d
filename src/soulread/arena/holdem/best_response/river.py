"""The river, where nearly all the work is.

The target plays alike with all holdings of a cluster. So for each root and card, what the attacker's holdings
win from each cluster is summed once, and every ending below that root is a short sum over the clusters.
By now little is left of a range, so only the holdings and clusters that are in it are visited.
"""

from typing import Any, NamedTuple

import numpy as np
from numba import njit

from soulread.arena.holdem.best_response.sides import Sides
from soulread.core.simd import as_floats, lane_numbers, load_row, multiply_add, store, where
from soulread.holdem import lanes
from soulread.holdem.abstraction.equities import HOLDINGS
from soulread.holdem.abstraction.layout import Layout
from soulread.holdem.abstraction.tree import nodes_below, stake_at
from soulread.holdem.cards import DECK
from soulread.holdem.lanes import inlined, larger

F, U = np.float32, np.uint64
WIDE = 64  # The attacker's holdings in one block, which are worked on at once.
COLUMN, LOW, HIGH, CLUSTER, RANK = range(5)  # What is kept of each of the target's holdings.
END, SLOT = range(2)  # And, with its RANK, of each run.
NODE, ROW, FIRST, CHILDREN, STAKE, KIND = range(6)  # And of each node that is reached.
SHOWN, FOLDED, ADDED, CHOSEN = range(4)


class Rivers(NamedTuple):
    """Each river card of one turn."""

    order: np.ndarray  # [river, place]: the holdings that it leaves, weakest first.
    ranks: np.ndarray  # [river, holding]: larger is better. NaN, which no comparison holds for, if not left.
    textures: np.ndarray
    clusters: np.ndarray  # [river, holding]


@inlined
def _load(blocks: np.ndarray, row: int) -> Any:
    return load_row(blocks, row, WIDE)


@inlined
def _zero() -> Any:
    return as_floats(lane_numbers(np.uint32, WIDE) & 0)


@njit(cache=True, nogil=True)
def _blocks(count: int) -> np.ndarray:
    return lanes.zero_rows(count * WIDE // lanes.LANES).reshape(count, WIDE)


@njit(cache=True, nogil=True)
def _attacker_blocks(rivers: Rivers, sides: Sides) -> tuple[np.ndarray, np.ndarray]:
    """[block, river]: the ranks of the attacker's holdings. [block, card]: 1 for those without the card."""
    blocks, cards = -(-len(sides.attacker) // WIDE), len(rivers.ranks)
    ranks, without = _blocks(blocks * cards), _blocks(blocks * DECK)
    without[:] = 1
    for place, holding in enumerate(sides.attacker):
        block, lane = divmod(place, WIDE)
        for card in HOLDINGS[holding]:
            without[block * DECK + card, lane] = 0
        for river in range(cards):
            ranks[block * cards + river, lane] = rivers.ranks[river, holding]
    return ranks, without


@njit(cache=True, nogil=True)
def _edges(rivers: Rivers, sides: Sides, ranks: np.ndarray, without: np.ndarray) -> np.ndarray:
    """[target's holding, attacker's]: on how many more rivers the attacker's wins than loses."""
    edges, cards = np.empty((len(sides.target), len(sides.attacker)), F), len(rivers.ranks)
    for column, holding in enumerate(sides.target):
        for block in range(len(without) // DECK):
            edge = _zero()
            for river in range(cards):
                mine, theirs = _load(ranks, block * cards + river), rivers.ranks[river, holding]
                edge = where(mine > theirs, edge + 1, where(mine < theirs, edge - 1, edge))
            for card in HOLDINGS[holding]:
                edge = edge * _load(without, block * DECK + card)
            store(edges, column, block * WIDE, edge)
    return edges


@njit(cache=True, nogil=True)
def _target_holdings(rivers: Rivers, sides: Sides) -> tuple[np.ndarray, np.ndarray]:
    """[river, place, field]: the target's holdings, weakest first. And how many each river leaves."""
    held = np.empty((len(rivers.ranks), len(sides.target), 5), np.uint16)
    counts = np.zeros(len(held), np.int64)
    for river in range(len(held)):
        for holding in rivers.order[river]:
            if sides.columns[holding] >= 0:
                place = counts[river]
                held[river, place, COLUMN] = sides.columns[holding]
                held[river, place, LOW], held[river, place, HIGH] = HOLDINGS[holding, 0], HOLDINGS[holding, 1]
                held[river, place, CLUSTER] = rivers.clusters[river, holding]
                held[river, place, RANK] = rivers.ranks[river, holding]
                counts[river] += 1
    return held, counts


@inlined
def _find_runs(
    held: np.ndarray, reach: np.ndarray, places: np.ndarray, runs: np.ndarray, present: np.ndarray
) -> tuple[int, int]:
    """Write a range's `places` in `held`, its `runs` of one rank and cluster, and the clusters `present`.

    Returns the number of runs and of clusters. A run's SLOT is its cluster's place among those present.
    """
    count = found = slots = 0
    for place in range(len(held)):
        places[U(count)] = place
        count += reach[held[place, COLUMN]] > 0
    before = -1
    for index in range(count):
        cluster, rank = held[places[index], CLUSTER], held[places[index], RANK]
        if rank << 8 | cluster != before:
            before, slot = rank << 8 | cluster, slots - 1
            while slot >= 0 and present[U(slot)] != cluster:
                slot -= 1
            if slot < 0:
                slot, present[U(slots)] = slots, cluster
                slots += 1
            runs[U(found), SLOT], runs[U(found), RANK] = slot, rank
            found += 1
        runs[U(found - 1), END] = index + 1
    return found, slots


@inlined
def _follow(
    layout: Layout,
    chances: np.ndarray,
    seat: int,
    texture: int,
    present: np.ndarray,
    reached: np.ndarray,
    weights: np.ndarray,
) -> int:
    """List the nodes that the target may reach from the first of `reached`, and return their number.

    A node's ROW of `weights` has the chance that each cluster plays that way.
    """
    tree, width, place, found, used = layout.tree, layout.shape[3, 1], U(0), U(1), U(1)
    while place < found:
        node, row = U(reached[place, NODE]), U(reached[place, ROW])
        branches, is_choice, first = tree.branches[node], tree.seat[node] == seat, found
        for branch in range(branches):
            reached[found, NODE], reached[found, ROW] = tree.first[node] + branch, row if is_choice else used
            if not is_choice:
                start, possible = layout.starts[node] + (texture * branches + branch) * width, False
                for slot in range(len(present)):
                    weights[used, slot] = weights[row, slot] * chances[U(start + present[slot])]
                    possible |= weights[used, slot] > 0
                if not possible:
                    continue
                used += U(1)
            found += U(1)
        reached[place, FIRST], reached[place, CHILDREN] = first, found - first
        if branches:
            reached[place, KIND] = CHOSEN if is_choice else ADDED
        else:
            reached[place, KIND] = FOLDED if tree.folded[node] >= 0 else SHOWN
            reached[place, STAKE] = stake_at(tree, int(node), seat)
        place += U(1)
    return int(found)


@inlined
def _best_values(
    reached: np.ndarray, weights: np.ndarray, slots: int, won: np.ndarray, values: np.ndarray
) -> Any:
    """At the root, for one block. `won` is [slot, SHOWN or FOLDED], for a stake of one chip."""
    value = _zero()
    for place in range(len(reached) - 1, -1, -1):
        at = U(place)
        kind, first = reached[at, KIND], reached[at, FIRST]
        if kind in (SHOWN, FOLDED):
            value, row = _zero(), U(reached[at, ROW])
            for slot in range(slots):
                value = multiply_add(weights[row, slot], _load(won, 2 * slot + kind), value)
            value = value * reached[at, STAKE]
        else:
            value = _load(values, first)
            for child in range(first + 1, first + reached[at, CHILDREN]):
                value = (
                    larger(value, _load(values, child)) if kind == CHOSEN else value + _load(values, child)
                )
        lanes.store(values, place, value)
    return value


@njit(cache=True, nogil=True, error_model="numpy")
def _play(
    layout: Layout,
    chances: np.ndarray,
    seat: int,
    rivers: Rivers,
    sides: Sides,
    ranks: np.ndarray,
    without: np.ndarray,
    roots: np.ndarray,
    ranges: np.ndarray,
    out: np.ndarray,
) -> None:
    """Write the attacker's values for those of the roots that have betting left."""
    width, blocks, most = layout.shape[3, 1], len(without) // DECK, 1
    for root in roots:
        most = max(most, nodes_below(layout.tree, root))
    every_held, counts = _target_holdings(rivers, sides)
    places, runs = np.empty(len(sides.target) + 1, np.uint16), np.empty((len(sides.target), 5), np.uint16)
    present, reached, weights = (
        np.empty(width, np.uint8),
        np.zeros((most, 6), np.int32),
        np.ones((most, width), F),
    )
    won, values, summed = _blocks(2 * width), _blocks(most), _blocks(blocks)

    for row in np.flatnonzero(layout.tree.branches[roots]):
        reached[0, NODE], reach = roots[row], ranges[row]
        summed[:] = 0
        for river, count in enumerate(counts):
            held = every_held[river, :count]
            found, slots = _find_runs(held, reach, places, runs, present)
            if not found:
                continue
            nodes = _follow(layout, chances, seat, rivers.textures[river], present[:slots], reached, weights)
            for block in range(blocks):
                rank, index = _load(ranks, block * len(counts) + river), U(0)
                for at in range(2 * slots):
                    lanes.store(won, at, _zero())
                for run in range(found):
                    met = _zero()
                    while index < runs[run, END]:
                        place = places[index]
                        apart = _load(without, block * DECK + held[place, LOW])
                        apart = apart * _load(without, block * DECK + held[place, HIGH])
                        met = multiply_add(apart, reach[held[place, COLUMN]], met)
                        index += U(1)
                    at, theirs = 2 * runs[run, SLOT], F(runs[run, RANK])
                    edge = _load(won, at + SHOWN)
                    edge = where(rank > theirs, edge + met, where(rank < theirs, edge - met, edge))
                    lanes.store(won, at + SHOWN, edge)
                    lanes.store(won, at + FOLDED, _load(won, at + FOLDED) + met)
                value = _best_values(reached[:nodes], weights, slots, won, values)
                lanes.store(summed, block, _load(summed, block) + where(rank > 0, value, 0))
        for block in range(blocks):
            store(out, row, block * WIDE, _load(summed, block))


def river_values(
    layout: Layout,
    chances: np.ndarray,
    seat: int,
    rivers: Rivers,
    sides: Sides,
    roots: np.ndarray,
    reach: np.ndarray,
) -> np.ndarray:
    """[root, holding]: the sum over the rivers. A root is the river's first turn, or an earlier all-in."""
    tree, values = layout.tree, np.empty((len(roots), len(sides.attacker)), F)
    blocks, all_in = _attacker_blocks(rivers, sides), tree.branches[roots] == 0
    values[all_in] = (reach[all_in] @ _edges(rivers, sides, *blocks)) * tree.committed[roots[all_in], :1]
    _play(layout, chances, seat, rivers, sides, *blocks, roots, reach, values)
    return values
