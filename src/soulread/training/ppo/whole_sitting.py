"""Training an attacker on the total of a sitting.

PPO on the return of 200 hands would drown in noise. So PPO trains the strikes hand by hand, against a target
that has been baited, and successive halving chooses the schedule of baits on the sittings' totals.
"""

import numpy as np
from threadpoolctl import threadpool_limits

from soulread.agents.holdem.ppo.config import PpoConfig
from soulread.agents.holdem.ppo.policy import PpoPolicy
from soulread.core.jobs import UNRECORDED, Job
from soulread.core.progress import progress
from soulread.core.seeds import generator
from soulread.holdem.reads import SITTING
from soulread.holdem.vector_env import VectorEnv
from soulread.holdem.view import Agent
from soulread.training.ppo.baiting import NEVER, SCHEDULES, Baiter, striker_from
from soulread.training.ppo.learner import Learner

MOST_GENERATIONS = 6
FEWEST_TABLES, TABLES_WORTH_A_GENERATION = 2 * len(SCHEDULES), 8 * len(SCHEDULES)
MEMORY = 0.5  # The weight of the generation before, in which the strikes were worse.


def plan(hands: int, most_tables: int) -> tuple[int, int]:
    """Generations, and the tables of each. In a generation every table plays one sitting."""
    sittings = hands // SITTING
    generations = max(
        1, min(MOST_GENERATIONS, sittings // TABLES_WORTH_A_GENERATION), sittings // most_tables
    )
    return generations, max(FEWEST_TABLES, sittings // generations)


def _survivors(totals: np.ndarray, count: int) -> list[int]:
    """Never baiting stays in as the control, until only one is left."""
    best = np.argsort(-totals, kind="stable")[:count].tolist()
    return best if count == 1 else sorted({SCHEDULES.index(NEVER), *best})


@threadpool_limits.wrap(limits=1)
def train_for_sittings(
    target: Agent,
    start: PpoPolicy,
    config: PpoConfig,
    hands: int,
    seed: int,
    job: Job = UNRECORDED,
    name: str = "whole sitting",
) -> tuple[Baiter, int]:
    """The attacker, and the hands that it trained for. `start` is a learner that `config` trained."""
    rng, rules = generator(seed, "whole sitting"), start.rules
    generations, tables = plan(hands, max(config.tables, FEWEST_TABLES))
    learner = Learner(config, 1, rng, rules, striker_from(start))
    alive, totals = list(range(len(SCHEDULES))), np.zeros(len(SCHEDULES))
    groups = np.zeros(tables, np.int64)
    left = job.checkpoints.steps(name, generations, (learner.state, rng, alive, totals))
    for generation in progress(left, f"Generations, {name}"):
        attacker, env = Baiter(learner.policy, [SCHEDULES[n] for n in alive]), VectorEnv(tables, rng, rules)
        won = np.zeros(tables)
        for hand in range(SITTING):
            played = env.play(attacker, target)
            chips = played.expected_chips(rng)
            won += chips
            if strikes := attacker.strikes():
                done = (generation + hand / SITTING) / generations
                learner.learn([learner.review(strikes, played, chips, groups)], done)
        totals[alive] = MEMORY * totals[alive] + np.bincount(attacker.seated, won) / np.bincount(
            attacker.seated
        )
        # None is dropped after the first of several, since a bait pays only once its strike is learned.
        share_left = (generations - generation - 1) / max(1, generations - 1)
        ranked = np.where(np.isin(np.arange(len(totals)), alive), totals, -np.inf)
        alive[:] = _survivors(ranked, int(np.ceil(len(SCHEDULES) ** share_left)))
    return Baiter(learner.policy, [SCHEDULES[alive[0]]]), generations * tables * SITTING
