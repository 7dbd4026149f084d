"""`python -m benchmarks.blueprint_plain`: the blueprint against the plain recipe for one.

That recipe has bands of sampled equity, a million deals bucketed once, and external-sampling MCCFR.
"""

import time

import click
import numpy as np
from numba import njit

from soulread.agents.holdem.loading import load_agent
from soulread.arena.holdem.matches import play_match
from soulread.core.progress import progress
from soulread.core.seeds import generator
from soulread.holdem.abstraction.buckets import STARTING_HAND
from soulread.holdem.abstraction.equities import HOLDING
from soulread.holdem.abstraction.layout import Layout, look_up, normalised
from soulread.holdem.abstraction.tree import betting_tree, paths
from soulread.holdem.engine import PREFLOP, RIVER, deal
from soulread.holdem.rules import DEFAULT_RULES
from soulread.holdem.sampled_equity import outlook
from soulread.holdem.showdown import button_edges
from soulread.holdem.view import View, draw_seeds, memoryless, visible_board

SAMPLES, EQUITY_BANDS, RIVER_BANDS = 200, 24, 60
POTENTIAL_EDGES = (-0.1, -0.03, 0.03, 0.12)
SHAPE = np.array([[1, 169], [1, 5 * EQUITY_BANDS], [1, 5 * EQUITY_BANDS], [1, RIVER_BANDS]])
STEPS = 100


def buckets(hole: np.ndarray, board: np.ndarray, street: np.ndarray, seeds: np.ndarray) -> np.ndarray:
    found, rows = STARTING_HAND[HOLDING[hole[:, 0], hole[:, 1]]], np.flatnonzero(street > PREFLOP)
    equity, _, ahead = outlook(hole[rows], board[rows], seeds[rows], SAMPLES).T
    share = np.minimum(equity**1.5, 0.9999)  # Finer toward strong hands.
    earlier = 5 * (share * EQUITY_BANDS).astype(int) + np.digitize(equity - ahead, POTENTIAL_EDGES)
    found[rows] = np.where(street[rows] == RIVER, share * RIVER_BANDS, earlier)
    return found.astype(np.uint8)


# Counting references to its arrays would take most of the time.
@njit(_nrt=False)  # type: ignore[call-overload]
def _value(node: int, me: int, edge: int, weight: float, held: np.ndarray, table: tuple) -> float:
    nodes, sums, scratch = table
    start, first, branches, seat, street, width, depth, folded, stake = (
        nodes[node, 0], nodes[node, 1], nodes[node, 2], nodes[node, 3], nodes[node, 4],
        nodes[node, 5], nodes[node, 6], nodes[node, 7], nodes[node, 8],
    )  # fmt: skip
    if branches == 0:
        return float(stake * (edge * (1 - 2 * me) if folded < 0 else -1 if folded == me else 1))
    start, total, value = start + held[seat, street], 0.0, 0.0
    for branch in range(branches):
        total += max(sums[start + branch * width, 0], 0.0)
    for branch in range(branches):
        scratch[depth, branch, 0] = (
            max(sums[start + branch * width, 0], 0.0) / total if total else 1 / branches
        )
    if seat != me:
        left, taken = np.random.random(), 0  # noqa: NPY002
        for branch in range(branches):
            sums[start + branch * width, 1] += weight * scratch[depth, branch, 0]
            taken = branch if left >= 0 and scratch[depth, branch, 0] > 0 else taken
            left -= scratch[depth, branch, 0]
        return _value(first + taken, me, edge, weight, held, table)
    for branch in range(branches):
        scratch[depth, branch, 1] = _value(first + branch, me, edge, weight, held, table)
        value += scratch[depth, branch, 0] * scratch[depth, branch, 1]
    for branch in range(branches):
        sums[start + branch * width, 0] += weight * (scratch[depth, branch, 1] - value)
    return value


@njit
def _iterate(held: np.ndarray, edges: np.ndarray, rows: np.ndarray, weight: float, table: tuple) -> None:
    np.random.seed(rows[0])  # noqa: NPY002
    for row in rows:
        for me in range(2):
            _value(np.int64(0), me, edges[row], weight, held[row], table)


@memoryless
class Plain:
    reads, rules = False, DEFAULT_RULES

    def __init__(self, deals: int, iterations: int, rng: np.random.Generator) -> None:
        self.layout = layout = Layout.of(tree := betting_tree(self.rules), SHAPE)
        cards, held = deal(deals, rng), np.empty((deals, 2, 4), np.uint8)
        for seat, number in np.ndindex(2, 4):
            street, hole = np.full(deals, number), cards[:, 2 * seat : 2 * seat + 2]
            held[:, seat, number] = buckets(
                hole, visible_board(cards[:, 4:], street), street, draw_seeds(deals, rng)
            )
        columns = (
            tree.first,
            tree.branches,
            tree.seat,
            tree.street,
            SHAPE[tree.street, 1],
            tree.depth,
            tree.folded,
        )
        nodes = np.column_stack([layout.starts[:-1], *columns, tree.committed.min(axis=1)])
        sums, edges = np.zeros((layout.size, 2)), button_edges(cards, np.ones(deals, bool))
        table = nodes, sums, np.zeros((tree.depth.max(), len(self.rules.actions), 2))
        for step in progress(range(STEPS), "MCCFR"):
            _iterate(held, edges, rng.integers(deals, size=iterations // STEPS), step + 1.0, table)
        self.chances = normalised(layout, sums[:, 1].astype(np.float32), 0.0)

    def probabilities(self, view: View) -> np.ndarray:
        found = buckets(view.hole, view.board, view.betting["street"], view.seed)
        nodes = paths(self.layout.tree, view.betting)[:, -1].copy()
        return look_up(self.layout, self.chances, nodes, np.zeros_like(found), found, len(self.rules.actions))


@click.command()
@click.option("--deals", default=1_000_000, show_default=True)
@click.option("--iterations", default=3_600_000, show_default=True)
@click.option("--hands", default=1_000_000, show_default=True)
def main(deals: int, iterations: int, hands: int) -> None:
    start = time.process_time()
    plain = Plain(deals, iterations, generator(0, "plain"))
    click.echo(f"The plain recipe trained for {time.process_time() - start:.0f} core-seconds.")
    for name, count in (("blueprint", hands), ("equity-bot", hands // 10)):
        won = play_match(load_agent(name), plain, count, seed=0, all_ins_at_equity=True)
        click.echo(f"{name} wins {won.mbb_per_hand:.0f} ± {won.ci95:.0f} mbb a hand from it.")


if __name__ == "__main__":
    main()
