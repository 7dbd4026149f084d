"""Training with PPO: in the league, or against one frozen agent."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from soulread.agents.holdem.ppo.config import GROUPS, AgentConfig, PpoConfig
from soulread.agents.holdem.ppo.policy import PpoPolicy
from soulread.agents.holdem.recorder import Recorder
from soulread.agents.holdem.training_state import env_state
from soulread.arena.holdem.matches import play_match
from soulread.core.jobs import UNRECORDED, Job
from soulread.core.progress import progress
from soulread.core.seeds import derive_seed, generator
from soulread.holdem.players import leaves_tree, shared_rules
from soulread.holdem.reads import SITTING
from soulread.holdem.rules import DEFAULT_RULES, Rules
from soulread.holdem.vector_env import VectorEnv
from soulread.holdem.view import Agent
from soulread.training.ppo.league import BEST_RESPONSE, MIRROR, League
from soulread.training.ppo.learner import Learner

BEST_RESPONSE_DONE = 0.5  # The league's best-response learner is annealed no further: it has a moving target.

Log = list[dict[str, Any]]


def _rounds(
    config: PpoConfig, env: VectorEnv, job: Job, name: str, learned: tuple[Any, ...], log: Log
) -> Iterator[tuple[int, float, np.ndarray]]:
    """Yield the round, the share of training done, and the tables that start a new sitting.

    Sittings are staggered, so that every round holds reads of every age. Checkpoints keep `learned`, `log`
    and the environment, whose generator is the one that all of a run shares.
    """
    left = job.checkpoints.steps(name, config.rounds, (learned, log, env_state(env)))
    job.tracker.curves(name, log, x="hands")
    for index in progress(left, f"PPO rounds, {name}"):
        fresh = np.arange(index % SITTING, config.tables, SITTING)
        env.forget(fresh)
        yield index, index / config.rounds, fresh
        job.tracker.curves(name, log, x="hands")


@threadpool_limits.wrap(limits=1)
def train_in_league(
    config: AgentConfig, seed: int, job: Job = UNRECORDED, rules: Rules = DEFAULT_RULES
) -> tuple[PpoPolicy, Log]:
    """The agent after its last update, and a log row for each round.

    A self joins the league when it beats the newest member in chips, with 95% confidence.
    """
    rng, ppo = generator(seed, "league"), config.ppo
    learner, responder = Learner(ppo, len(GROUPS), rng, rules), Learner(ppo, 1, rng, rules)
    player, mirror, attacker = Recorder(learner.policy), Recorder(learner.policy), Recorder(responder.policy)
    league = League(
        config.league,
        ppo.tables,
        learner.policy.network.copy(),
        {MIRROR: mirror, BEST_RESPONSE: attacker},
        rng,
        rules,
    )
    env, learned = VectorEnv(ppo.tables, rng, rules), (learner.state, responder.state, league)
    log: Log = []
    for index, done, fresh in _rounds(ppo, env, job, "league", learned, log):
        league.reseat(fresh)
        hands = env.play(player, league)
        chips = hands.expected_chips(rng)
        sides = (player.drain(), hands, chips), (mirror.drain(), hands.swapped(), -chips)
        health = learner.learn([learner.review(d, h, c, league.group) for d, h, c in sides if d], done)
        if attacks := attacker.drain():
            reviewed = responder.review(attacks, hands.swapped(), -chips, np.zeros_like(league.group))
            responder.learn([reviewed], BEST_RESPONSE_DONE)
        if index + 1 in config.league.promotion_checks:
            champion, check_seed = PpoPolicy(league.selves[-1], rules), derive_seed(seed, "trial", index)
            check = play_match(
                learner.policy, champion, config.league.promotion_hands, check_seed, all_ins_at_equity=True
            )
            if check.mbb_per_hand > check.ci95:
                league.selves.append(learner.policy.network.copy())
        earned = {
            f"mbb_{GROUPS[group]}": float(chips[league.group == group].mean()) * rules.mbb_per_chip
            for group in np.unique(league.group)
        }
        promotions = len(league.selves) - 1
        log.append({"hands": (index + 1) * ppo.tables, "promotions": promotions, **health, **earned})
    return learner.policy, log


@threadpool_limits.wrap(limits=1)
def train_against(
    target: Agent,
    config: PpoConfig,
    seed: int,
    job: Job = UNRECORDED,
    name: str = "learner",
    rules: Rules | None = None,
) -> PpoPolicy:
    """A fresh learner trained to beat `target`, by default under its rules. The target reads it as usual."""
    rng, rules = generator(seed, "against"), shared_rules(target, wanted=rules)
    learner, env = Learner(config, 1, rng, rules), VectorEnv(config.tables, rng, rules)
    player, groups = Recorder(learner.policy), np.zeros(config.tables, np.int64)
    log: Log = []
    for index, done, _ in _rounds(config, env, job, name, learner.state, log):
        hands = env.play(player, target)
        if decisions := player.drain():
            chips = hands.expected_chips(rng)
            health = learner.learn([learner.review(decisions, hands, chips, groups)], done)
            earned = float(chips.mean()) * rules.mbb_per_chip
            log.append({"hands": (index + 1) * config.tables, "mbb_per_hand": earned, **health})
    learner.policy.any_size = leaves_tree(target, rules)  # It goes on seeing what it saw in training.
    return learner.policy
