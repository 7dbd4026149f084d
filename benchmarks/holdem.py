"""Playing and learning hold'em, beside RLCard and PettingZoo, and on two cores beside one."""

import os
import statistics
import time
import warnings
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from benchmarks.measure import Line, Skipped, Timing, apart, check, installed, timed

STANDARD_ERRORS = 4
SPLIT_POTS = 0.04  # Of showdowns between random cards.
LEARNT = 0.6  # Untrained, the learner wins half of the hands from `random`.


def rlcard(hands: int = 1_000_000, peer_hands: int = 10_000) -> Iterator[Line]:
    ours, peer = apart(time_match, "random", hands, 5), apart(_rlcard_play, peer_hands)
    # Two equal players break even, and each wins half of the pots that are not split.
    for name, result, count in (("soulread", ours.answer, hands), ("RLCard", peer.answer, peer_hands)):
        is_even = abs(result["mbb_per_hand"]) < STANDARD_ERRORS / 2 * result["ci95"]
        wins_half = abs(result["win_rate"] - 0.5) < SPLIT_POTS / 2 + STANDARD_ERRORS * 0.5 / count**0.5
        check(is_even and wins_half, f"random players break even in {name}")
    sides = ours.times(1 / hands), peer.times(1 / peer_hands)
    yield Line(
        "Hold'em, random play", f"RLCard {installed('rlcard')}", *sides, unit="hands", target_ratio=250
    )


def pettingzoo(batches: tuple[int, ...] = (10, 200), hands: int = 4000) -> Iterator[Line]:
    for batch in batches:
        ours, peer = (apart(time_learning, name, batch, hands) for name in ("soulread", "pettingzoo"))
        for name, side in (("soulread", ours), ("PettingZoo", peer)):
            check(side.answer > LEARNT, f"the learner learns to win pots on {name}'s tables")
        work, detail = (
            f"The paper's learner, {batch} hands an update",
            f"on PettingZoo {installed('pettingzoo')}",
        )
        yield Line(work, detail, ours, peer, unit="hands", target_ratio=30)


def cores(hands: int = 400_000) -> Iterator[Line]:
    if (os.cpu_count() or 1) < 2:
        raise Skipped("This machine has one core.")
    two, one = (apart(time_match, "equity-bot", hands, 2, time.perf_counter, threads=n) for n in (2, 1))
    check(one.answer == two.answer, "a match ends the same on one thread and on two")
    yield Line("`holdem match equity-bot random`", f"{hands:,} hands", two, one)


def time_match(
    agent: str, hands: int, repeats: int, clock: Callable[[], float] = time.process_time
) -> Timing:
    import soulread

    soulread.holdem_match(agent, "random", 400)
    return timed(lambda: soulread.holdem_match(agent, "random", hands), repeats, clock)


def _rlcard_play(hands: int) -> Timing:
    import numpy as np
    import rlcard
    from rlcard.agents.random_agent import RandomAgent

    env = rlcard.make("no-limit-holdem", config={"seed": 0})
    env.set_agents([RandomAgent(env.num_actions)] * 2)
    np.random.seed(0)  # noqa: NPY002 - RLCard's agent draws from it.
    # `is_training` spares the agent a table of probabilities at each turn. RLCard never moves the button,
    # so the player whose chips are counted changes seats.
    timing = timed(lambda: [500 * float(env.run(is_training=True)[1][n % 2]) for n in range(hands)], 3)
    mbb = timing.answer
    result = {
        "mbb_per_hand": statistics.fmean(mbb),
        "ci95": 1.96 * statistics.stdev(mbb) / hands**0.5,
        "win_rate": sum(won > 0 for won in mbb) / hands,
    }
    return replace(timing, answer=result)


def time_learning(
    environment: str,
    batch: int,
    hands: int,
    move: Callable[[Any], Any] | None = None,
    clock: Callable[[], float] = time.process_time,
) -> Timing:
    """The paper's actor-critic with its bluff rewards, against `random`, timed for one hand.

    The answer is the share that it wins of the later half of the hands.
    """
    import numpy as np

    from soulread.agents.holdem.actor_critic.config import PaperConfig
    from soulread.agents.holdem.actor_critic.policy import PaperLearner, PaperPolicy
    from soulread.agents.holdem.actor_critic.shaping import find_bluffs, shaped_rewards
    from soulread.agents.holdem.bots import Random
    from soulread.core.params import param
    from soulread.holdem.vector_env import VectorEnv
    from soulread.training.actor_critic.pettingzoo_env import PettingZooVectorEnv

    warnings.filterwarnings("ignore", module="gymnasium")  # About the dtype of PettingZoo's own spaces.
    config = param("holdem.paper", PaperConfig)

    def learn(updates: int) -> Any:
        rng = np.random.default_rng(0)
        tables = (PettingZooVectorEnv if environment == "pettingzoo" else VectorEnv)(batch, rng)
        policy = PaperPolicy.untrained(config.learner, rng)
        if move:
            policy.network = move(policy.network)
        learner, won = PaperLearner(policy, config.learner, critic=True), []
        for _ in range(updates):
            played = tables.play(learner, Random())
            chips, bluffs = played.chips(), find_bluffs(played, config.bluff, rng)
            learner.learn(played, shaped_rewards(played.turns, chips, bluffs, config.bluff))
            won.append(chips > 0)
        return np.ravel(won)

    learn(1)
    timing = timed(lambda: learn(hands // batch), 2, clock)
    return replace(timing.times(1 / hands), answer=float(timing.answer[hands // 2 :].mean()))
