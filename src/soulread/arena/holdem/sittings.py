"""Sittings whose hands are kept apart, for scores that are paired or have luck taken out."""

import math
from collections.abc import Callable

import numpy as np

from soulread.agents.holdem.users import CheckedAgent
from soulread.arena.holdem.luck import Questioned
from soulread.arena.holdem.matches import ENOUGH_SITTINGS, MAX_HANDS, check_hands
from soulread.core.progress import progress
from soulread.core.seeds import private_generator
from soulread.core.stats import mean_ci95
from soulread.holdem.engine import deal
from soulread.holdem.reads import SITTING
from soulread.holdem.rules import Rules
from soulread.holdem.vector_env import VectorEnv
from soulread.holdem.view import Agent

HOLDINGS_AT_ONCE = 16_384  # This bounds the memory.
MOST_TIMES, MARGIN = 5, 1.2  # For `score_within`: the limit on hands, and how far beyond the need it aims.


def play_without_luck(
    first: Agent,
    second: Agent,
    hands: int,
    seed: int,
    rules: Rules,
    decoys: int,
    label: str = "Hands",
    length: int = SITTING,
) -> np.ndarray:
    """The first agent's mbb in each hand, sitting after sitting, with luck taken out as `luck` tells.

    No deal is played twice, and the deals do not depend on the first agent. A user's agent in second place
    gets no decoys: the score would be biased if it answered about them otherwise than it plays.
    """
    check_hands(hands)
    deck, rng = private_generator(seed, "deals"), private_generator(seed, "play")
    decoys = 0 if isinstance(second, CheckedAgent) else decoys
    questioned = Questioned(second, decoys, private_generator(seed, "luck"))
    won = np.zeros((-(-hands // length), min(hands, length)), np.float32)
    at_once = HOLDINGS_AT_ONCE // (1 + decoys)
    with progress(None, label, won.size) as bar:
        for batch in np.array_split(won, -(-len(won) // at_once)):
            env = VectorEnv(len(batch), rng, rules)
            for hand in batch.T:
                hand[:] = rules.mbb_per_chip * questioned.score(
                    env.play(first, questioned, deal(len(batch), deck))
                )
                bar.update(len(batch))
    return won.ravel()[:hands]


def summarise(won: np.ndarray, rules: Rules) -> dict[str, float]:
    """The mean and its 95% interval: over sittings if there are enough, and otherwise over pairs of hands."""
    group = SITTING if len(won) >= ENOUGH_SITTINGS * SITTING else 2
    mean = won.mean(dtype=np.float64)
    totals = np.add.reduceat(won - mean, np.arange(0, len(won), group))
    _, spread = mean_ci95(totals * len(totals) / len(won))
    widest = 2 * rules.stack * rules.mbb_per_chip  # One pair alone has no spread.
    return {"mbb_per_hand": float(mean), "ci95": float(np.fmin(spread, widest))}


def score_within(
    interval: float | None, play: Callable[[int, int], np.ndarray], hands: int, rules: Rules
) -> dict[str, float]:
    """Play `hands`, and then more until the 95% interval is under `interval`. `play` takes hands and a batch.

    Only enough whole sittings give an interval to go by.
    """
    won, batch = play(hands, 0), 0
    can_go_on = hands >= ENOUGH_SITTINGS * SITTING and hands % SITTING == 0
    most = min(MOST_TIMES * hands, MAX_HANDS)
    while interval and can_go_on and len(won) < most and (ci95 := summarise(won, rules)["ci95"]) >= interval:
        more = min(most - len(won), len(won) * (MARGIN * (ci95 / interval) ** 2 - 1))
        batch += 1
        won = np.append(won, play(SITTING * math.ceil(more / SITTING), batch))
    return summarise(won, rules) | {"hands": len(won)}
