"""Train a residual policy with and without each of the paper's two additions, and score it."""

from functools import partial

import numpy as np
import pandas as pd
import torch
from threadpoolctl import threadpool_limits

from soulread.agents.holdem.actor_critic.config import BluffConfig, OpponentModelConfig
from soulread.agents.holdem.actor_critic.shaping import find_bluffs, shaped_rewards
from soulread.agents.holdem.recorder import Recorder
from soulread.agents.holdem.tables.families import held_out_players
from soulread.agents.holdem.tables.opponent_types import NO_LEAK, RESPONSES, TYPES
from soulread.agents.holdem.tables.table import Table
from soulread.arena.holdem.config import ResidualConfig
from soulread.arena.holdem.leaky_players import Lineup
from soulread.arena.holdem.local_best_response import LocalBestResponse
from soulread.arena.holdem.sittings import play_without_luck, summarise
from soulread.core.jobs import UNRECORDED, Job
from soulread.core.progress import progress
from soulread.core.seeds import derive_seed, generator
from soulread.holdem.engine import TURN
from soulread.holdem.reads import SITTING
from soulread.holdem.vector_env import VectorEnv
from soulread.holdem.view import Agent
from soulread.training.ppo.learner import Learner
from soulread.training.residual.models import Fitted, fit_model, predict, predict_seated
from soulread.training.residual.policy import ResidualPolicy

# Whether each has the opponent model, and the bluff reward.
CONDITIONS = {"neither": (False, False), "model": (True, False), "bluff": (False, True), "both": (True, True)}
CANDIDATES = 32


def train_residual(
    policy: ResidualPolicy, lineup: Lineup, config: ResidualConfig, bluff: BluffConfig | None, seed: int
) -> None:
    """Train in place. Sittings are staggered, so that every round holds reads of every age."""
    rng, ppo, rules = generator(seed, "train"), config.ppo, policy.rules
    learner, env, player = (
        Learner(ppo, 1, rng, rules, policy),
        VectorEnv(ppo.tables, rng, rules),
        Recorder(policy),
    )
    lineup.restart()
    for index in progress(range(ppo.rounds), "PPO rounds"):
        env.forget(np.arange(index % SITTING, ppo.tables, SITTING))
        hands = env.play(player, lineup)
        if decisions := player.drain():
            chips = hands.expected_chips(rng)
            if bluff:
                shaped = shaped_rewards(
                    hands.turns, chips, find_bluffs(hands, bluff, rng), bluff, 0, rules.big_blind
                )
                chips = rules.big_blind * shaped.sum(axis=1)
            learner.learn(
                [learner.review(decisions, hands, chips, np.zeros_like(env.seat))], index / ppo.rounds
            )


@threadpool_limits.wrap(limits=1)
def run_study(
    blueprint: Table,
    config: ResidualConfig,
    model: OpponentModelConfig,
    bluff: BluffConfig,
    seed: int,
    job: Job = UNRECORDED,
) -> pd.DataFrame:
    """A row for the blueprint and for each condition. All meet the same players on the same deals."""
    torch.set_num_threads(1)
    types = Lineup(blueprint, [TYPES[name] for name in (NO_LEAK, *RESPONSES)])
    held_out = Lineup(blueprint, [leak for _, leak in held_out_players(1, derive_seed(seed, "held out"))])

    def fit(players: list[Table], name: str) -> list[Fitted]:
        rng = generator(seed, "models", name)
        return [fit_model(blueprint, each, config.model_hands, model, bluff, rng) for each in players]

    of_types, of_held_out = fit(types.players, "types"), fit(held_out.players, "held out")

    def gain(agent: Agent) -> dict[str, float]:
        won = held_out.meet(agent, config.sittings, derive_seed(seed, "leaks"), "Held-out players")
        return summarise(won.ravel(), blueprint.rules)

    def risk(agent: Agent) -> dict[str, float]:
        attacker = LocalBestResponse(agent, CANDIDATES, TURN, generator(seed, "attacker"))
        match = attacker, agent, config.lbr_hands, derive_seed(seed, "risk"), blueprint.rules, CANDIDATES // 2
        won = summarise(play_without_luck(*match), blueprint.rules)
        return {"risk": won["mbb_per_hand"], "risk_ci95": won["ci95"]}

    def condition(has_model: bool, has_bluff: bool) -> dict[str, float]:
        policy = ResidualPolicy(blueprint, config.ppo.hidden, config.anchor, None, generator(seed, "weights"))
        predictors = (
            partial(predict_seated, [each.model for each in of_types], types),
            partial(predict_seated, [each.model for each in of_held_out], held_out),
            partial(predict, of_types[0].model),  # An attacker is taken for a player with no leak.
        )
        in_training, in_test, under_attack = predictors if has_model else (None, None, None)
        policy.predict = in_training
        train_residual(policy, types, config, bluff if has_bluff else None, seed)
        policy.predict = in_test
        row = gain(policy)
        policy.predict = under_attack
        losses = {name: np.mean([getattr(each, name) for each in of_held_out]) for name in Fitted._fields[1:]}
        return row | risk(policy) | (losses if has_model else {})

    runs = {"blueprint": lambda: gain(blueprint) | risk(blueprint)}
    runs |= {name: partial(condition, *parts) for name, parts in CONDITIONS.items()}
    return pd.DataFrame(
        {"condition": name, **job.checkpoints.once(f"{name} {seed}", run)} for name, run in runs.items()
    )
