"""Attack a frozen agent. Whatever an attacker wins on fresh deals is a lower bound on its exploitability."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from soulread.agents.holdem.loading import load_agent
from soulread.arena.holdem.config import ExploitConfig, share_of
from soulread.arena.holdem.local_best_response import LocalBestResponse
from soulread.arena.holdem.matches import play_match
from soulread.arena.holdem.off_tree import OffTreeResponse
from soulread.arena.holdem.sittings import play_without_luck, score_within
from soulread.core.jobs import UNRECORDED, Job
from soulread.core.seeds import derive_seed, generator
from soulread.holdem.engine import PREFLOP, TURN
from soulread.holdem.players import shared_rules
from soulread.holdem.rules import Rules
from soulread.holdem.view import Agent, is_memoryless
from soulread.training.ppo.training import train_against
from soulread.training.ppo.whole_sitting import train_for_sittings

LOCAL_ATTACKS = {"local-best-response": PREFLOP, "local-best-response-from-turn": TURN}
UNMOVED_SHARE = 0.2  # Of the whole-sitting attacker's training, for a target with neither memory nor read.


@threadpool_limits.wrap(limits=1)
def lower_bounds(
    target: Agent,
    config: ExploitConfig,
    seed: int,
    job: Job = UNRECORDED,
    target_name: str = "agent",
    rules: Rules | None = None,
) -> list[dict[str, Any]]:
    """One row an attacker: what it wins, over how many hands, and after how many hands of training.

    `rules` are by default the target's own. The row of `whole-sitting` also has its `schedule`.
    """
    target = load_agent(target, rules)
    table = shared_rules(target, wanted=rules)

    def row(name: str, play: Callable[[], dict[str, float]], trained: int = 0) -> dict[str, Any]:
        return {
            "attacker": name,
            **job.checkpoints.once(f"{name} against {target_name}", play),
            "training_hands": trained,
        }

    def sittings(name: str, attacker: Agent, decoys: int, hands: int, batch: int) -> np.ndarray:
        return play_without_luck(attacker, target, hands, derive_seed(seed, name, batch), table, decoys, name)

    def local(name: str, kind: type, street: int, hands: int, interval: float | None) -> dict[str, Any]:
        attacker = kind(target, config.candidates, street, generator(seed, name))
        play = partial(sittings, name, attacker, config.candidates // 2)
        return row(name, partial(score_within, interval, play, hands, table))

    def learner_match() -> dict[str, float]:
        match = learner, target, config.test_hands, derive_seed(seed, "learner")
        result = play_match(*match, all_ins_at_equity=True, label="learner", rules=table)
        return {"mbb_per_hand": result.mbb_per_hand, "ci95": result.ci95, "hands": result.hands}

    rows = [
        local(name, LocalBestResponse, street, config.lbr_hands, config.lbr_interval)
        for name, street in LOCAL_ATTACKS.items()
    ]
    ppo, local_hands = config.learner, max(each["hands"] for each in rows)
    learner = train_against(target, ppo, seed, job, f"best response to {target_name}", table)
    rows.append(row("learner", learner_match, ppo.rounds * ppo.tables))
    if config.off_tree_share:
        rows.append(
            local("off-tree", OffTreeResponse, TURN, share_of(local_hands, config.off_tree_share), None)
        )
    if config.sitting_share:
        can_be_misled = getattr(target, "reads", True) or not is_memoryless(target)
        share = config.sitting_share * (1 if can_be_misled else UNMOVED_SHARE)
        name = f"whole sitting with {target_name}"
        baiter, trained = train_for_sittings(
            target, learner, ppo, share_of(ppo.hands, share), seed, job, name
        )
        play = partial(sittings, "whole-sitting", baiter, 0)
        scored = row("whole-sitting", partial(score_within, None, play, config.test_hands, table), trained)
        rows.append(scored | {"schedule": str(baiter.schedules[0])})
    return rows
