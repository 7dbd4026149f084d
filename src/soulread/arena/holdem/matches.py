"""Matches, in sittings of 200 hands.

Two built-in agents play duplicate: each deal twice, with the seats exchanged, which cancels much luck. Any
other agent could remember a deal and so know its opponent's cards, wherever and whenever it met the second
copy. So with such an agent at the table no deal is played twice.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from soulread.agents.holdem.loading import load_agent
from soulread.core.errors import SoulreadError
from soulread.core.progress import progress
from soulread.core.seeds import generator, private_generator
from soulread.core.stats import mean_ci95
from soulread.holdem.engine import MBB_PER_CHIP, STACK, deal
from soulread.holdem.hands import Hands, join
from soulread.holdem.players import shared_rules
from soulread.holdem.reads import SITTING
from soulread.holdem.rules import Rules
from soulread.holdem.vector_env import VectorEnv
from soulread.holdem.view import Agent, is_memoryless

MAX_HANDS = 100_000_000
PARALLEL_SITTINGS = 2048  # Each takes two tables. This bounds the memory.
ENOUGH_SITTINGS = 20
WIDEST_INTERVAL = 2 * STACK * MBB_PER_CHIP  # Under the default rules.

Rounds = Iterator[tuple[np.ndarray, Hands]]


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
            f"The number of hands must be even, so that each agent has both seats equally: {hands} is odd."
        )


def _duplicate_rounds(first: Agent, second: Agent, deals: int, seed: int, rules: Rules) -> Rounds:
    """Yield the sittings in play and a hand at each. Rows 2i and 2i + 1 hold the same deal."""
    deck, rng = generator(seed, "deals"), generator(seed, "play")
    sittings = -(-deals // SITTING)
    for start in range(0, sittings, PARALLEL_SITTINGS):
        playing = np.arange(start, min(start + PARALLEL_SITTINGS, sittings))
        env = VectorEnv(2 * len(playing), rng, rules)
        for hand in range(min(SITTING, deals - start * SITTING)):
            played = env.play(first, second, deal(len(playing), deck).repeat(2, axis=0))
            counted = playing[playing * SITTING + hand < deals]  # The last sitting may be short.
            yield counted, Hands(*(field[: 2 * len(counted)] for field in played))


def _independent_rounds(first: Agent, second: Agent, pairs: int, seed: int, rules: Rules) -> Rounds:
    """Yield the sittings in play and two hands at each. Rows 2i and 2i + 1 are one from each seat."""
    deck, rng = private_generator(seed, "deals"), private_generator(seed, "play")
    full, rest = divmod(2 * pairs, SITTING)
    batches = [
        (np.arange(n, min(n + PARALLEL_SITTINGS, full)), SITTING) for n in range(0, full, PARALLEL_SITTINGS)
    ]
    for playing, length in [*batches, (np.array([full]), rest)]:
        count = len(playing)
        env, by_table = VectorEnv(count, rng, rules), np.arange(2 * count).reshape(2, count).T.ravel()
        for _ in range(length // 2):
            yield playing, join([env.play(first, second, deal(count, deck)) for _ in range(2)]).take(by_table)


def play_match(
    first: Agent,
    second: Agent,
    hands: int,
    seed: int,
    *,
    all_ins_at_equity: bool = False,
    watch: Callable[[Hands], None] | None = None,
    label: str = "Hands",
    rules: Rules | None = None,
) -> Result:
    """Play `hands` hands, and give the first agent's result.

    `all_ins_at_equity` pays an early all-in its expectation. `watch` is shown every hand, with all its cards.
    `rules` default to those that the agents were made for, and must agree with them.
    """
    check_hands(hands)
    first, second = load_agent(first, rules), load_agent(second, rules)
    rules = shared_rules(first, second, wanted=rules)
    is_duplicate = is_memoryless(first) and is_memoryless(second)
    pairs, rng = hands // 2, generator(seed, "all-ins")
    rounds, per_sitting = (
        (_duplicate_rounds, SITTING) if is_duplicate else (_independent_rounds, SITTING // 2)
    )
    # A read ties the hands of a sitting together, so the interval is taken over sittings if there are enough.
    by_sitting = pairs >= ENOUGH_SITTINGS * per_sitting
    totals, sizes = np.zeros((2, -(-pairs // per_sitting) if by_sitting else pairs))
    wins = done = 0
    with progress(None, label, hands) as bar:
        for sittings, played in rounds(first, second, pairs, seed, rules):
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
    ci95 = np.fmin(spread, 2 * rules.stack) * rules.mbb_per_chip  # One pair alone has no spread.
    return Result(float(mean * rules.mbb_per_chip), float(ci95), wins / hands, int(hands))
