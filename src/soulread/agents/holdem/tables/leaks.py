"""Players made from a table by moving some of its probability from one action to another."""

from typing import Literal, NamedTuple

import numpy as np
from numba import njit

from soulread.agents.holdem.tables.table import STEPS, Table
from soulread.holdem.abstraction.layout import Layout
from soulread.holdem.engine import CALL, FLOP, FOLD, PREFLOP, RIVER, TURN

STRENGTH_BANDS = 20
ALWAYS, POSTFLOP = (PREFLOP, FLOP, TURN, RIVER), (FLOP, TURN, RIVER)
FINE_STEPS = 240  # Every number of legal actions up to six divides it.


class Shift(NamedTuple):
    """Where the target is not legal, a fold becomes a check, and a raise goes all in or else calls."""

    source: Literal["fold", "check", "call", "raise", "any"]
    target: Literal["fold", "call", "small", "big", "all in", "any"]
    share: float
    streets: tuple[int, ...] = ALWAYS
    strength: tuple[float, float] = (0, 1)  # Percentiles among the holdings on such a board.


Leak = tuple[Shift, ...]  # Applied in order.


def _matrix(shift: Shift, legal: list[int], all_in: int) -> np.ndarray:
    """[from, to], over the legal actions."""
    actions, facing = np.array(legal), FOLD in legal
    sized = [action for action in legal if CALL < action < all_in] or legal[-1:]
    sources = {
        "fold": actions == FOLD,
        "check": (actions == CALL) & (not facing),
        "call": (actions == CALL) & facing,
        "raise": actions > CALL,
        "any": actions >= FOLD,
    }
    targets = {"fold": legal[0], "call": CALL, "small": sized[0], "big": sized[-1], "all in": legal[-1]}
    target = (
        np.full(len(legal), 1 / len(legal)) if shift.target == "any" else actions == targets[shift.target]
    )
    moved = shift.share * sources[shift.source]
    return np.diag(1 - moved) + np.outer(moved, target)


class Transfers(NamedTuple):
    """Some leaks, as matrices. Nodes with the same street and legal actions are one spot."""

    spot: np.ndarray  # By node.
    band: np.ndarray  # [street, texture, cluster]
    moved: np.ndarray  # [spot, band, to branch, from branch, leak]


def transfers(table: Table, leaks: list[Leak]) -> Transfers:
    tree, actions = table.layout.tree, len(table.rules.actions)
    legal_bits = np.bincount(tree.parent[1:], 1 << tree.action[1:], len(tree.parent)).astype(np.int64)
    spots, spot = np.unique(4 * legal_bits + tree.street, return_inverse=True)
    moved = np.zeros((len(spots), STRENGTH_BANDS, actions, actions, len(leaks)), np.float32)
    middles = (np.arange(STRENGTH_BANDS) + 0.5) / STRENGTH_BANDS
    for index, (bits, street) in enumerate(zip(*np.divmod(spots, 4), strict=True)):
        legal = [action for action in range(actions) if bits >> action & 1]
        for column, leak in enumerate(leaks if legal else []):
            product = np.tile(np.eye(len(legal)), (STRENGTH_BANDS, 1, 1))
            for shift in leak:
                held = (
                    (shift.strength[0] < middles) & (middles < shift.strength[1]) & (street in shift.streets)
                )
                product[held] = product[held] @ _matrix(shift, legal, actions - 1)
            moved[index, :, : len(legal), : len(legal), column] = product.transpose(0, 2, 1)
    band = np.zeros((4, *table.abstraction.shape.max(axis=0)), np.uint8)
    for street, strengths in enumerate(table.abstraction.strengths):
        band[street, : len(strengths), : strengths.shape[1]] = strengths * STRENGTH_BANDS
    return Transfers(spot.astype(np.int32), band, moved)


@njit(cache=True, error_model="numpy")
def _move(layout: Layout, weights: np.ndarray, leaks: Transfers) -> np.ndarray:
    """The moved weights in FINE_STEPS, as `Table.of` would round them."""
    tree, result = layout.tree, np.empty(len(weights), np.uint8)
    is_kept, moved = np.empty(leaks.moved.shape[1], np.bool_), np.empty(leaks.moved.shape[2], np.float32)
    for node in range(len(tree.branches)):
        branches, street, spot = tree.branches[node], tree.street[node], leaks.spot[node]
        textures, clusters = layout.shape[street, 0], layout.shape[street, 1]
        for band in range(len(is_kept) if branches else 0):  # Most leaks leave most buckets alone.
            is_kept[band] = True
            for to in range(branches):
                for source in range(branches):
                    is_kept[band] &= leaks.moved[spot, band, to, source, 0] == (to == source)
        for texture in range(textures if branches else 0):
            for cluster in range(clusters):
                start = layout.starts[node] + texture * branches * clusters + cluster
                band, steps = leaks.band[street, texture, cluster], 0
                if is_kept[band]:
                    for branch in range(branches):
                        steps += weights[start + branch * clusters]
                        result[start + branch * clusters] = weights[start + branch * clusters] * (
                            FINE_STEPS // STEPS
                        )
                    if steps == STEPS:
                        continue
                total = kept = so_far = 0.0
                for to in range(branches):
                    weight = np.float32(0)
                    for source in range(branches):
                        weight += weights[start + source * clusters] * leaks.moved[spot, band, to, source, 0]
                    moved[to] = weight
                    total += max(float(weight), 0.0)
                for to in range(branches):
                    moved[to] *= moved[to] > 0.5 / FINE_STEPS * total
                    kept += moved[to]
                if not kept > 0:
                    moved[int(tree.committed[node, 0] != tree.committed[node, 1])] = kept = (
                        1  # It checks or calls.
                    )
                given = 0
                for to in range(branches):
                    so_far += float(np.float32(moved[to] / kept))
                    result[start + to * clusters] = int(so_far * FINE_STEPS + 0.5) - given
                    given = int(so_far * FINE_STEPS + 0.5)
    return result


def transferred(table: Table, moves: Transfers) -> Table:
    """The table after the first leak of `moves`."""
    return Table(table.rules, table.abstraction, _move(table.layout, table.weights, moves))


def leaky(table: Table, leak: Leak) -> Table:
    """The player who follows `table` but for the leak."""
    return transferred(table, transfers(table, [leak]))
