"""One player's counterfactual values for a whole range of holdings at once, and CFR's update from them.

A line that the opponent's range seldom takes is followed only now and then, and weighs more when it is.
With a `threshold` of 0 every line is followed, and with 1 about one at each of the opponent's turns.

The top of the tree, the trunk, is walked twice: to spread the opponent's range to the limbs below it, and to
gather their values. Limbs share no node, so threads take them in any order and the result is the same.
"""

from concurrent.futures import Executor
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numba import njit

from soulread.core.simd import multiply_add, where
from soulread.holdem.abstraction.deals import Deals
from soulread.holdem.abstraction.layout import Layout
from soulread.holdem.abstraction.one_board import (
    CHUNKS,
    FOLD,
    SHOWDOWN,
    blank_board,
    blocks_for,
    by_cluster,
    by_holding,
    pay,
    set_board,
)
from soulread.holdem.lanes import (
    LANES,
    inlined,
    larger,
    load,
    load_first,
    positive_bits,
    prefetch,
    splat,
    store,
    store_first,
    sum_of,
    zero_rows,
)

TRUNK = 3  # Turns.
SMALL_TREE = 1000  # Nodes. It is walked whole, since handing out its limbs would take longer.
SHARES = 16  # Sets of limbs for threads to take. Each set pays for setting up every board.
SPREAD, LIMB, GATHER, WHOLE = range(4)
START, FIRST, STAKE, KIND = range(4)  # The columns of `_packed`.
WIDEST = 16  # Actions.
U = np.uint64  # Numba checks a signed index for being negative, which takes time.
F = np.float32


class Pass(NamedTuple):
    """Both strategies are in proportion to the positive weights given: regrets, or probabilities."""

    seat: int  # Whose values are worked out.
    mine: np.ndarray
    theirs: np.ndarray
    average: np.ndarray  # Where the opponent's strategy is summed.
    regret_weight: float  # Of what is added to `mine`. With 0 it is only read.
    average_weight: float
    threshold: float
    seed: int


@njit(cache=True, inline="always")
def _uniform(seed: int, board: int, node: int) -> float:
    """SplitMix64's output for this place, so that no draw depends on the order of the walk."""
    mixed = U(seed) + U(board << 32 | node) * U(0x9E3779B97F4A7C15)
    mixed = (mixed ^ mixed >> U(30)) * U(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ mixed >> U(27)) * U(0x94D049BB133111EB)
    return (mixed >> U(11)) / 2.0**53


@njit(cache=True, nogil=True)
def _packed(layout: Layout, seat: int) -> np.ndarray:
    """All that a walk reads of each node, side by side. Fetching it from seven arrays took a third longer."""
    tree = layout.tree
    nodes = np.empty((len(tree.first), 4), np.int32)
    for node in range(len(nodes)):
        stake, folded = min(tree.committed[node, 0], tree.committed[node, 1]), tree.folded[node]
        flag = tree.seat[node] == seat if tree.branches[node] else folded >= 0
        nodes[node, START], nodes[node, FIRST] = layout.starts[node], tree.first[node]
        nodes[node, STAKE] = -stake if folded == seat else stake
        nodes[node, KIND] = tree.branches[node] << 8 | tree.street[node] << 1 | flag
    return nodes


@inlined
def _kind(nodes: np.ndarray, node: int) -> tuple[int, int, bool]:
    """Its branches, its street, and whether it is my turn or, where the hand is over, a fold."""
    kind = nodes[U(node), KIND]
    return kind >> 8, kind >> 1 & 127, kind & 1 == 1


@inlined
def _fetch(table: np.ndarray, start: int, size: int) -> None:
    while size > 0:
        size -= LANES
        prefetch(table, start + max(size, 0))


@inlined
def _match_regrets(
    weights: np.ndarray, start: int, branches: int, width: int, out: np.ndarray, row: int
) -> None:
    """From `row` on, [branch, chunk]: each cluster's chances."""
    chunks = (width + LANES - 1) // LANES
    for chunk in range(chunks):
        total = splat(0)
        for a in range(branches):
            weight = load_first(weights, start + a * width + chunk * LANES, width - chunk * LANES)
            store(out, row + a * chunks + chunk, larger(weight, splat(0)))
            total = total + larger(weight, splat(0))
        scale = 1 / larger(total, splat(1e-30))
        for a in range(branches):
            at = row + a * chunks + chunk
            store(out, at, where(total > 0, load(out, at) * scale, F(1) / F(branches)))


@inlined
def _narrow(
    clusters: np.ndarray,
    street: int,
    chance: np.ndarray,
    row: int,
    chunks: int,
    reach: np.ndarray,
    here: int,
    blocks: int,
) -> float:
    """Write the range that takes an action after the one at `here`, and return its mass."""
    summed = splat(0)
    for b in range(blocks):
        onward = load(reach, here + b) * by_holding(clusters, street * blocks + b, chance, row, chunks)
        store(reach, here + blocks + b, onward)
        summed = summed + onward
    return sum_of(summed)


@inlined
def _is_taken(
    clusters: np.ndarray, street: int, chance: np.ndarray, row: int, chunks: int, blocks: int
) -> bool:
    takers = 0
    for b in range(blocks):
        takers |= positive_bits(by_holding(clusters, street * blocks + b, chance, row, chunks))
    return takers != 0


@inlined
def _add(table: np.ndarray, start: int, width: int, chunk: int, amounts: Any) -> None:
    place, left = start + chunk * LANES, width - chunk * LANES
    store_first(table, place, left, load_first(table, place, left) + amounts)


@njit(cache=True, nogil=True, error_model="numpy")
def _walk(
    nodes: np.ndarray,
    widths: np.ndarray,
    levels: int,
    deals: Deals,
    job: Pass,
    limbs: np.ndarray,
    first_limb: int,
    rows: tuple,
    phase: int,
    roots: np.ndarray,
) -> np.ndarray:
    """Depth first from each root, on every board. `limbs`, [board, limb, block], holds ranges or values."""
    mine, theirs, average, textures = job.mine, job.theirs, job.average, deals.textures
    (boards, count), blocks = deals.ends.shape, len(rows)
    held = blank_board(blocks, len(widths))
    payoffs, clusters, lanes, members, _ = held
    node_at, branch_at, luck = np.empty(levels, np.int64), np.empty(levels, np.int64), np.empty(levels)
    dealt, reach, value = zero_rows(blocks), zero_rows((levels + 1) * blocks), zero_rows(levels * blocks)
    # A little more than is needed, so that levels do not compete for the same lines of the cache.
    chance, outcome = zero_rows(levels * (WIDEST * CHUNKS + 9)), zero_rows(levels * (WIDEST + 1) * blocks)
    dealt.reshape(-1)[:count] = 1
    totals, enough, limb_count = np.zeros(boards), job.threshold * count, len(limbs) // (boards * blocks)
    learns, updates = job.regret_weight != 0, phase != SPREAD
    averages = updates and job.average_weight != 0

    for board in range(boards):
        set_board(held, blocks, deals, board)
        for root in roots:
            limb, reached = (board * limb_count + root - first_limb) * blocks, 0
            for b in range(blocks):
                store(reach, b, load(limbs, limb + b) if phase == LIMB else load(dealt, b))
                reached |= positive_bits(load(reach, b))
            if not reached:
                continue
            level, node_at[0], branch_at[0] = 0, root, -1
            while level >= 0:
                d = U(level)
                node, branch, here, below = node_at[d], branch_at[d], level * blocks, (level + 1) * blocks
                branches, street, is_mine = _kind(nodes, node)

                if level == TRUNK and phase in (SPREAD, GATHER):
                    at = (board * limb_count + node - first_limb) * blocks
                    for b in range(blocks):
                        store(value, here + b, load(limbs, at + b))
                        if phase == SPREAD:
                            store(limbs, at + b, load(reach, here + b))
                elif branches == 0:
                    pay(
                        payoffs,
                        blocks,
                        FOLD if is_mine else SHOWDOWN,
                        F(nodes[U(node), STAKE]),
                        reach,
                        value,
                        here,
                    )
                else:
                    width, first = widths[U(street)], nodes[U(node), FIRST]
                    start = nodes[U(node), START] + textures[board, U(street)] * branches * width
                    chunks, chances = (width + LANES - 1) // LANES, level * (WIDEST * CHUNKS + 9)
                    outcomes = level * (WIDEST + 1) * blocks
                    if branch < 0:  # Just arrived. The table is far larger than the cache, so ask ahead.
                        for child in range(first, first + branches):
                            onward, then, is_mine_then = _kind(nodes, child)
                            if onward:
                                prefetch(nodes, 4 * nodes[U(child), FIRST])
                                prefetch(nodes, 4 * (nodes[U(child), FIRST] + onward) - 1)
                                size = onward * widths[U(then)]
                                ahead = nodes[U(child), START] + textures[board, U(then)] * size
                                if is_mine_then:
                                    _fetch(mine, ahead, size)
                                else:
                                    _fetch(theirs, ahead, size)
                        if is_mine:
                            _match_regrets(mine, start, branches, width, chance, chances)
                        else:
                            _match_regrets(theirs, start, branches, width, chance, chances)
                            _fetch(average, start, branches * width * averages)
                            luck[d] = _uniform(job.seed, board, node)
                        for b in range(blocks):
                            store(value, here + b, splat(0))
                    elif is_mine:  # Back from a child.
                        for b in range(blocks):
                            taken = by_holding(
                                clusters, street * blocks + b, chance, chances + branch * chunks, chunks
                            )
                            store(outcome, outcomes + branch * blocks + b, load(value, below + b))
                            store(
                                value,
                                here + b,
                                multiply_add(taken, load(value, below + b), load(value, here + b)),
                            )
                    else:
                        for b in range(blocks):
                            store(value, here + b, load(value, here + b) + load(value, below + b))

                    branch += 1
                    while branch < branches:  # Find the next child that is worth following.
                        row = chances + branch * chunks
                        if is_mine:
                            for b in range(blocks):
                                store(reach, below + b, load(reach, here + b))
                            if learns or _is_taken(clusters, street, chance, row, chunks, blocks):
                                break
                        else:
                            mass = _narrow(clusters, street, chance, row, chunks, reach, here, blocks)
                            if mass > 0 and (mass >= enough or _kind(nodes, first + branch)[0] == 0):
                                break
                            if mass > 0:
                                luck[d] -= mass / enough  # One draw serves all siblings, which evens it out.
                                if luck[d] < 0:
                                    luck[d] += 1
                                    for b in range(blocks):
                                        store(reach, below + b, load(reach, below + b) * (enough / mass))
                                    break
                        branch += 1
                    if branch < branches:
                        branch_at[d] = branch
                        level += 1
                        node_at[U(level)], branch_at[U(level)] = first + branch, -1
                        continue

                    if is_mine and learns and updates:
                        for a in range(branches):
                            for b in range(blocks):
                                at = outcomes + a * blocks + b
                                store(
                                    outcome,
                                    at,
                                    (load(outcome, at) - load(value, here + b)) * job.regret_weight,
                                )
                        for a in range(0, branches, 2):
                            for chunk in range(chunks):
                                regrets = by_cluster(
                                    lanes,
                                    members,
                                    blocks,
                                    street,
                                    chunk,
                                    outcome,
                                    outcomes + a * blocks,
                                    False,
                                )
                                _add(mine, start + a * width, width, chunk, regrets[0])
                                if a + 1 < branches:
                                    _add(mine, start + (a + 1) * width, width, chunk, regrets[1])
                    elif averages and not is_mine:
                        for chunk in range(chunks):
                            share = by_cluster(lanes, members, blocks, street, chunk, reach, here, True)[0]
                            for a in range(branches):
                                played = (
                                    share * job.average_weight * load(chance, chances + a * chunks + chunk)
                                )
                                _add(average, start + a * width, width, chunk, played)
                level -= 1
            for b in range(blocks):
                totals[board] += sum_of(load(value, b))
                if phase == LIMB:
                    store(limbs, limb + b, load(value, b))
    return totals


def traverse(layout: Layout, deals: Deals, job: Pass, pool: Executor | None = None) -> np.ndarray:
    """The chips that the player in `job.seat` wins on each board, over all pairs of holdings."""
    depth, (boards, count), top = layout.tree.depth, deals.ends.shape, np.zeros(1, np.int64)
    is_small = len(depth) <= SMALL_TREE
    first, end = (
        (0, 0) if is_small else map(int, np.searchsorted(depth, np.array([TRUNK, TRUNK + 1], depth.dtype)))
    )
    rows = (0,) * blocks_for(count)  # The compiler knows a tuple's length, and unrolls the loops over it.
    limbs = np.zeros((boards * (end - first) * len(rows), LANES), F)
    tree = _packed(layout, job.seat), layout.shape[:, 1].copy(), int(depth[-1]) + 1
    walk = partial(_walk, *tree, deals, job, limbs, first, rows)
    if is_small:
        return walk(WHOLE, top) / deals.pairs
    walk(SPREAD, top)
    if pool:
        list(pool.map(partial(walk, LIMB), (np.arange(first + n, end, SHARES) for n in range(SHARES))))
    else:
        walk(LIMB, np.arange(first, end))
    return walk(GATHER, top) / deals.pairs
