"""The blueprint's solver on Leduc, beside OpenSpiel's MCCFR. OpenSpiel gives the tree and judges."""

import time
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from benchmarks.measure import Line, Timing, apart, check, peak_mb, timed

# Both sides pool the suits.
GAME = "leduc_poker(suit_isomorphism=True)"
RANKS = 3


def mccfr(target: float = 0.02) -> Iterator[Line]:
    ours, peer = apart(_ours, target), apart(_external_sampling, target)
    check(max(ours.answer, peer.answer) <= target, f"both reach {target:g}")
    work = f"Leduc to {target:g}, by the hold'em solver"
    yield Line(work, "OpenSpiel's C++ external-sampling MCCFR, suits pooled", ours, peer, target_ratio=100)


def _replay(actions: tuple[int, ...], cards: tuple[int, int, int]) -> Any:
    import pyspiel

    state, deck = pyspiel.load_game(GAME).new_initial_state(), iter(cards)
    for action in (*actions, None):
        while state.is_chance_node():
            state.apply_action(next(deck))
        if action is not None:
            state.apply_action(action)
    return state


def leduc() -> tuple[Any, Any, list[tuple[int, ...]]]:
    """The layout, all the deals, and the actions that lead to each node."""
    import numpy as np

    from soulread.holdem.abstraction.deals import Deals
    from soulread.holdem.abstraction.layout import Layout
    from soulread.holdem.abstraction.tree import link

    lines: list[tuple[int, ...]] = [()]
    rows = []
    for line in lines:
        state, before = _replay(line, (0, 1, 2)), _replay(line[:-1], (0, 1, 2))
        last = line[-1] if line else -1
        committed = [abs(state.returns()[0])] * 2 if state.is_terminal() else [100 - m for m in state.money()]
        parent = lines.index(line[:-1]) if line else -1
        folded = before.current_player() if last == 0 else -1
        rows.append((parent, last, len(line), state.current_player(), state.round() > 1, committed, folded))
        lines += [(*line, action) for action in state.legal_actions()]
    names = "parent", "action", "depth", "seat", "street", "committed", "folded"
    tree = link(
        **{name: np.array(column) for name, column in zip(names, zip(*rows, strict=True), strict=True)}
    )

    # A holding has one card, so it gets a second that no other has. The board's pair comes last.
    held = np.array([[*(c for c in range(2 * RANKS) if c // 2 != b), 2 * b] for b in range(RANKS)], np.uint8)
    deals = Deals(
        cards=np.stack([held, held + 2 * RANKS], axis=1),
        ends=np.tile(np.array([2, 2, 4, 4, 5], np.uint16), (RANKS, 1)),
        textures=np.array([[0, board] for board in range(RANKS)], np.uint8),
        clusters=np.stack([held // 2, held // 2], axis=1),
        pairs=5.0 * 4,
    )
    return Layout.of(tree, np.array([[1, RANKS], [RANKS, RANKS]])), deals, lines


def solve(layout: Any, deals: Any, rounds: int, threshold: float = 0.0) -> Any:
    import numpy as np

    from soulread.core.jobs import UNRECORDED
    from soulread.holdem.abstraction.layout import normalised
    from soulread.training.blueprint.cfr import Cfr, Player

    cfr, player = Cfr(layout, lambda _: deals, threshold, np.random.default_rng(0)), Player.blank(layout)
    for _, weight in cfr.rounds(rounds, player.state, UNRECORDED, "Leduc"):
        cfr.learn(player, player, weight)
    return normalised(layout, player.average, 0.0)


def spiel_exploitability(layout: Any, lines: list[tuple[int, ...]], chances: Any) -> float:
    import numpy as np
    import pyspiel

    table, tree = {}, layout.tree
    for node in np.flatnonzero(tree.branches):
        for (board, _, rank), _ in np.ndenumerate(layout.block(chances, node)[:, :1]):
            other = next(card for card in range(RANKS) if card not in (rank, board))
            cards = (other, rank, board) if tree.seat[node] else (rank, other, board)
            state, shares = (
                _replay(lines[node], cards),
                layout.block(chances, node)[board, :, rank].astype(float),
            )
            table[state.information_state_string()] = list(
                zip(state.legal_actions(), shares / shares.sum(), strict=True)
            )
    return pyspiel.exploitability(pyspiel.load_game(GAME), pyspiel.TabularPolicy(table))


def _ours(target: float) -> Timing:
    layout, deals, lines = leduc()
    rounds = 10
    while spiel_exploitability(layout, lines, solve(layout, deals, rounds)) > target:
        rounds += 1 + rounds // 10
    timing = timed(lambda: solve(layout, deals, rounds), 5)
    return replace(timing, answer=spiel_exploitability(layout, lines, timing.answer))


def _external_sampling(target: float) -> Timing:
    import pyspiel

    game, seconds = pyspiel.load_game(GAME), []
    for seed in range(3):
        solver, spent, done = pyspiel.ExternalSamplingMCCFRSolver(game, seed), 0.0, 0
        while not done or (reached := pyspiel.exploitability(game, solver.average_policy())) > target:
            start = time.process_time()
            for _ in range(steps := 1000 + done // 10):
                solver.run_iteration()
            spent, done = spent + time.process_time() - start, done + steps
        seconds.append(spent)
    return Timing(seconds, peak_mb(), reached)
