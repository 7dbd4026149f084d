"""One player's counterfactual values for a whole range of holdings at once, and CFR's update from them.

A line that the opponent's range seldom takes is followed only now and then, and weighs more when it is.
With a `threshold` of 0 every line is followed, and with 1 about one at each of the opponent's turns.

The top of the tree, the trunk, is walked twice: to spread the opponent's range to the limbs below it, and to
gather their values. Limbs share no node, so threads take them in any order and the result is the same.
"""

from concurrent.futures import Executor
from typing import NamedTuple

import numpy as np
from numba import njit

from soulread.holdem.abstraction.deals import Deals
from soulread.holdem.abstraction.layout import Layout

TRUNK = 3  # Turns.
SMALL_TREE = 1000  # Nodes. It is walked whole, since handing out its limbs would take longer.
SPREAD, LIMB, GATHER, WHOLE = range(4)
U = np.uint64  # Numba checks a signed index for being negative, which stops a loop from being vectorised.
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


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _walk(
    layout: Layout, deals: Deals, job: Pass, phase: int, root: int, limbs: np.ndarray, first_limb: int
) -> np.ndarray:
    """Depth first from `root`, on every board. `limbs`, [limb, board, holding], holds ranges or values."""
    tree, mine, theirs, average = layout.tree, job.mine, job.theirs, job.average
    cards, ends, clusters = deals.cards, deals.ends, deals.clusters
    boards, count = ends.shape
    levels, widest = tree.depth[-1] + 1, 16
    node_at, branch_at, luck = np.empty(levels, np.int64), np.empty(levels, np.int64), np.empty(levels)
    reach, value = np.empty((levels, count), F), np.empty((levels, count), F)
    chance, outcome = np.empty((levels, widest, 256), F), np.empty((levels, widest, count), F)
    total, with_card, totals = np.empty(256, F), np.empty(64, F), np.zeros(boards)
    learns, updates = job.regret_weight != 0, phase != SPREAD

    for board in range(boards):
        mass = F(0)
        for h in range(count):
            reach[0, h] = limbs[root - first_limb, board, h] if phase == LIMB else 1
            mass += reach[0, h]
        if mass == 0:
            continue
        level, node_at[0], branch_at[0] = 0, root, -1
        while level >= 0:
            d, node, branch = U(level), node_at[level], branch_at[level]
            branches, street = tree.branches[node], U(tree.street[node])
            width, is_mine = layout.shape[street, 1], tree.seat[node] == job.seat
            start = layout.starts[node] + deals.textures[board, street] * branches * width

            if level == TRUNK and phase in (SPREAD, GATHER):
                for h in range(count):
                    value[d, h] = limbs[U(node - first_limb), board, h]
                if phase == SPREAD:
                    for h in range(count):
                        limbs[U(node - first_limb), board, h] = reach[d, h]
            elif branches == 0:
                # An opposing holding counts unless it shares a card, so each sum is also kept by card.
                stake, mass = F(min(tree.committed[node, 0], tree.committed[node, 1])), F(0)
                for card in range(len(with_card)):
                    with_card[card] = 0
                if tree.folded[node] >= 0:
                    stake *= F(-1 if tree.folded[node] == job.seat else 1)
                    for h in range(count):
                        mass += reach[d, h]
                        with_card[cards[board, 0, h]] += reach[d, h]
                        with_card[cards[board, 1, h]] += reach[d, h]
                    for h in range(count):
                        blocked = with_card[cards[board, 0, h]] + with_card[cards[board, 1, h]]
                        value[d, h] = stake * (mass - blocked + reach[d, h])
                else:
                    # Wins less losses are those below, and those below or level, less all.
                    low = U(0)
                    while low < U(count):
                        high = U(ends[board, low])
                        for tied in range(low, high):
                            value[d, tied] = (
                                mass - with_card[cards[board, 0, tied]] - with_card[cards[board, 1, tied]]
                            )
                        for tied in range(low, high):
                            mass += reach[d, tied]
                            with_card[cards[board, 0, tied]] += reach[d, tied]
                            with_card[cards[board, 1, tied]] += reach[d, tied]
                        for tied in range(low, high):
                            value[d, tied] += (
                                mass - with_card[cards[board, 0, tied]] - with_card[cards[board, 1, tied]]
                            )
                        low = high
                    for h in range(count):
                        blocked = with_card[cards[board, 0, h]] + with_card[cards[board, 1, h]]
                        value[d, h] = stake * (value[d, h] - mass + blocked)
            else:
                if branch < 0:  # Just arrived: match regrets.
                    for k in range(width):
                        total[k] = 0
                    for a in range(branches):
                        row = U(start + a * width)
                        if is_mine:
                            for k in range(width):
                                chance[d, a, k] = max(mine[row + U(k)], F(0))
                        else:
                            for k in range(width):
                                chance[d, a, k] = max(theirs[row + U(k)], F(0))
                        for k in range(width):
                            total[k] += chance[d, a, k]
                    for a in range(branches):
                        for k in range(width):
                            share = chance[d, a, k] / max(total[k], F(1e-30))
                            chance[d, a, k] = share if total[k] > 0 else F(1) / F(branches)
                    for h in range(count):
                        value[d, h] = 0
                    luck[d] = _uniform(job.seed, board, node)
                    if not is_mine and updates and job.average_weight:
                        for k in range(width):
                            total[k] = 0
                        for h in range(count):
                            total[clusters[board, street, h]] += reach[d, h]
                        for a in range(branches):
                            row = U(start + a * width)
                            for k in range(width):
                                average[row + U(k)] += F(job.average_weight) * total[k] * chance[d, a, k]
                elif is_mine:  # Back from a child.
                    for h in range(count):
                        outcome[d, U(branch), h] = value[d + U(1), h]
                    for h in range(count):
                        value[d, h] += (
                            chance[d, U(branch), clusters[board, street, h]] * outcome[d, U(branch), h]
                        )
                else:
                    for h in range(count):
                        value[d, h] += value[d + U(1), h]

                branch += 1
                while branch < branches:  # Find the next child that is worth following.
                    mass = F(0)
                    if is_mine:
                        for h in range(count):
                            reach[d + U(1), h] = reach[d, h]
                        for k in range(width):
                            mass += chance[d, U(branch), k]
                        if learns or mass > 0:
                            break
                    else:
                        for h in range(count):
                            reach[d + U(1), h] = (
                                reach[d, h] * chance[d, U(branch), clusters[board, street, h]]
                            )
                            mass += reach[d + U(1), h]
                        enough = job.threshold * count
                        if mass > 0 and (mass >= enough or tree.branches[tree.first[node] + branch] == 0):
                            break
                        if mass > 0:
                            luck[d] -= mass / enough  # One draw serves all siblings, which evens it out.
                            if luck[d] < 0:
                                luck[d] += 1
                                for h in range(count):
                                    reach[d + U(1), h] *= F(enough / mass)
                                break
                    branch += 1
                if branch < branches:
                    branch_at[level] = branch
                    level += 1
                    node_at[level], branch_at[level] = tree.first[node] + branch, -1
                    continue
                if is_mine and learns and updates:
                    for a in range(branches):
                        row = U(start + a * width)
                        for h in range(count):
                            regret = outcome[d, a, h] - value[d, h]
                            mine[row + U(clusters[board, street, h])] += F(job.regret_weight) * regret
            level -= 1
        for h in range(count):
            totals[board] += value[0, h]
        if phase == LIMB:
            for h in range(count):
                limbs[root - first_limb, board, h] = value[0, h]
    return totals


def traverse(layout: Layout, deals: Deals, job: Pass, pool: Executor | None = None) -> np.ndarray:
    """The chips that the player in `job.seat` wins on each board, over all pairs of holdings."""
    if len(layout.tree.parent) <= SMALL_TREE:
        return _walk(layout, deals, job, WHOLE, 0, np.zeros((0, 0, 0), F), 0) / deals.pairs
    first, end = (int(place) for place in np.searchsorted(layout.tree.depth, [TRUNK, TRUNK + 1]))
    limbs = np.zeros((end - first, *deals.ends.shape), F)
    _walk(layout, deals, job, SPREAD, 0, limbs, first)
    list(
        (pool.map if pool else map)(
            lambda root: _walk(layout, deals, job, LIMB, root, limbs, first), range(first, end)
        )
    )
    return _walk(layout, deals, job, GATHER, 0, limbs, first) / deals.pairs
