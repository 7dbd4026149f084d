"""Duplicate matches: each deal is played twice, in separate sittings, with the seats exchanged."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from soulread.core.errors import SoulreadError
from soulread.core.progress import progress
from soulread.core.seeds import generator
from soulread.core.stats import mean_ci95
from soulread.holdem.engine import MBB_PER_CHIP, STACK, deal
from soulread.holdem.hands import Hands
from soulread.holdem.reads import SITTING
from soulread.holdem.tables import Tables
from soulread.holdem.view import Agent

MAX_HANDS = 100_000_000
PARALLEL_SITTINGS = 2048  # Each takes two tables. This bounds the memory.
ENOUGH_SITTINGS = 20
WIDEST_INTERVAL = 2 * STACK * MBB_PER_CHIP


class Result(NamedTuple):
    """For the first agent. A split pot is not a win."""

    mbb_per_hand: float
    ci95: float
    win_rate: float
    hands: int


def check_hands(hands: int, limit: int = MAX_HANDS) -> None:
    if isinstance(hands, bool) or not isinstance(hands, int | np.integer) or not 2 <= hands <= limit:
        raise SoulreadError(f"The number of hands must be a whole number from 2 to {limit:,}, not {hands}.")
    if hands % 2:
        raise SoulreadError(
            f"The number of hands must be even, since each deal is played from both seats: {hands} is odd."
        )


def _rounds(first: Agent, second: Agent, deals: int, seed: int) -> Iterator[tuple[np.ndarray, Hands]]:
    """Yield the sittings in play and a hand at each. Rows 2i and 2i + 1 hold the same deal."""
    deck, rng = generator(seed, "deals"), generator(seed, "play")
    sittings = -(-deals // SITTING)
    for start in range(0, sittings, PARALLEL_SITTINGS):
        playing = np.arange(start, min(start + PARALLEL_SITTINGS, sittings))
        tables = Tables(2 * len(playing), rng)
        for hand in range(min(SITTING, deals - start * SITTING)):
            played = tables.play(first, second, deal(len(playing), deck).repeat(2, axis=0))
            counted = playing[playing * SITTING + hand < deals]  # The last sitting may be short.
            yield counted, Hands(*(field[: 2 * len(counted)] for field in played))


def play_match(
    first: Agent,
    second: Agent,
    hands: int,
    seed: int,
    *,
    all_ins_at_equity: bool = False,
    watch: Callable[[Hands], None] | None = None,
    label: str = "Hands",
) -> Result:
    """Play `hands` hands. `watch` is shown every one of them."""
    check_hands(hands)
    deals, rng = hands // 2, generator(seed, "all-ins")
    # A read ties the hands of a sitting together, so the interval is taken over sittings if there are enough.
    by_sitting = deals >= ENOUGH_SITTINGS * SITTING
    totals, sizes = np.zeros((2, -(-deals // SITTING) if by_sitting else deals))
    wins = done = 0
    with progress(None, label, hands) as bar:
        for sittings, played in _rounds(first, second, deals, seed):
            chips = played.chips()
            wins += int((chips > 0).sum())
            if all_ins_at_equity:
                chips = played.expected_chips(rng)
            groups = sittings if by_sitting else done + np.arange(len(sittings))
            totals[groups] += chips[::2] + chips[1::2]
            sizes[groups] += 2
            done += len(sittings)
            if watch:
                watch(played)
            bar.update(len(chips))
    mean = totals.sum() / hands
    _, spread = mean_ci95((totals - mean * sizes) / sizes.mean())
    ci95 = np.fmin(spread * MBB_PER_CHIP, WIDEST_INTERVAL)  # One deal alone has no spread.
    return Result(float(mean * MBB_PER_CHIP), float(ci95), wins / hands, int(hands))
