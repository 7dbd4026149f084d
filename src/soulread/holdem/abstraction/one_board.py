"""Sums over the holdings of one board, LANES at a time.

A range is `blocks` rows, padded with zeros. A number for each cluster is `chunks` rows.
"""

from typing import Any, NamedTuple

import numpy as np
from numba import njit

from soulread.core.simd import load_row, lowest_bit, multiply_add, where
from soulread.holdem.abstraction.deals import Deals
from soulread.holdem.lanes import (
    LANES,
    inlined,
    load,
    permuted,
    positive_bits,
    repeat,
    splat,
    store,
    zero_rows,
)

GROUP = 4  # Rows whose lanes are the bits of one word. They are summed side by side.
CARDS, CHUNKS = 64, 256 // LANES  # The most that a deal may use.
FOLD, SHOWDOWN = 0, 1


class Board(NamedTuple):
    # [ending, opposing holding, block]: what each holding wins for a stake of 1. 0 if they share a card.
    payoffs: np.ndarray
    clusters: np.ndarray  # [street, block]
    lanes: np.ndarray  # [street, holding]: 1 in the lane of its cluster.
    members: np.ndarray  # [street, chunk, group]: a bit for each holding whose cluster is in the chunk.
    scratch: np.ndarray


def blocks_for(holdings: int) -> int:
    return -(-holdings // (GROUP * LANES)) * GROUP


@njit(cache=True, nogil=True)
def blank_board(blocks: int, streets: int) -> Board:
    return Board(
        zero_rows(2 * blocks * LANES * blocks),
        np.zeros((streets * blocks, LANES), np.int32),
        zero_rows(streets * blocks * LANES),
        np.zeros(streets * CHUNKS * blocks // GROUP, np.int64),
        zero_rows((CARDS + 1) * blocks),
    )


@njit(cache=True, nogil=True)
def set_board(board: Board, blocks: int, deals: Deals, index: int) -> None:
    payoffs, clusters, lanes, members, scratch = board
    cards, ranks, dealt = deals.cards[index], deals.ends[index], deals.clusters[index]
    rank_row = CARDS * blocks  # Before it, for each card: 1 for the holdings without it.
    for row in range(rank_row):
        store(scratch, row, splat(1))
    for h in range(len(ranks)):
        block, lane = h // LANES, h % LANES
        scratch[cards[0, h] * blocks + block, lane] = scratch[cards[1, h] * blocks + block, lane] = 0
        scratch[rank_row + block, lane] = ranks[h]
    for h in range(len(ranks)):
        for block in range(blocks):
            rank = load(scratch, rank_row + block)
            apart = load(scratch, cards[0, h] * blocks + block) * load(scratch, cards[1, h] * blocks + block)
            apart = where(rank > 0, apart, 0)  # Padding has rank 0.
            edge = where(rank > ranks[h], apart, where(rank < ranks[h], 0 - apart, 0))
            store(payoffs, (FOLD * blocks * LANES + h) * blocks + block, apart)
            store(payoffs, (SHOWDOWN * blocks * LANES + h) * blocks + block, edge)
    members[:] = 0
    for street in range(len(dealt)):
        for h in range(len(ranks)):
            cluster, row = dealt[street, h], street * blocks * LANES + h
            clusters[street * blocks + h // LANES, h % LANES] = cluster
            store(lanes, row, splat(0))
            lanes[row, cluster % LANES] = 1
            word = (street * CHUNKS + cluster // LANES) * (blocks // GROUP) + h // (GROUP * LANES)
            members[word] |= 1 << h % (GROUP * LANES)


@inlined
def _in_range(reach: np.ndarray, row: int) -> int:
    bits = 0
    for block in range(GROUP):
        bits |= positive_bits(load(reach, row + block)) << block * LANES
    return bits


@inlined
def pay(
    payoffs: np.ndarray, blocks: int, ending: int, stake: float, reach: np.ndarray, out: np.ndarray, row: int
) -> None:
    """Write at `row` what each holding wins from the range at `row`. Most of a range is 0 by the end."""
    for group in range(0, blocks, GROUP):
        first = second = third = fourth = splat(0)
        for opposing in range(0, blocks, GROUP):
            bits = _in_range(reach, row + opposing)
            while bits:
                h = opposing * LANES + lowest_bit(bits)
                bits &= bits - 1
                weight, start = repeat(reach, row * LANES + h), (ending * blocks * LANES + h) * blocks + group
                first = multiply_add(weight, load(payoffs, start), first)
                second = multiply_add(weight, load(payoffs, start + 1), second)
                third = multiply_add(weight, load(payoffs, start + 2), third)
                fourth = multiply_add(weight, load(payoffs, start + 3), fourth)
        store(out, row + group, first * stake)
        store(out, row + group + 1, second * stake)
        store(out, row + group + 2, third * stake)
        store(out, row + group + 3, fourth * stake)


@inlined
def by_holding(clusters: np.ndarray, block: int, numbers: np.ndarray, row: int, chunks: int) -> Any:
    """For one block of `clusters`, each holding's among the clusters' numbers at `row`."""
    wanted = load_row(clusters, block, LANES)
    found, chunk = permuted(load(numbers, row), wanted), 1
    while chunk < chunks:
        found = where(wanted >= chunk * LANES, permuted(load(numbers, row + chunk), wanted), found)
        chunk += 1
    return found


@inlined
def by_cluster(
    lanes: np.ndarray,
    members: np.ndarray,
    blocks: int,
    street: int,
    chunk: int,
    numbers: np.ndarray,
    row: int,
    is_range: bool,
) -> tuple:
    """For one chunk, each cluster's sum of the holdings' numbers at `row`, and of the `blocks` rows after."""
    these = following = splat(0)
    for group in range(blocks // GROUP):
        bits = members[np.uint64((street * CHUNKS + chunk) * (blocks // GROUP) + group)]
        if is_range:
            bits &= _in_range(numbers, row + group * GROUP)
        while bits:
            h = group * GROUP * LANES + lowest_bit(bits)
            bits &= bits - 1
            lane = load(lanes, street * blocks * LANES + h)
            these = multiply_add(repeat(numbers, row * LANES + h), lane, these)
            following = multiply_add(repeat(numbers, (row + blocks) * LANES + h), lane, following)
    return these, following
