"""Attack a frozen agent. Whatever an attacker wins on fresh deals is a lower bound on its exploitability."""

from collections.abc import Callable
from typing import Any

from threadpoolctl import threadpool_limits

from soulread.agents.holdem.loading import load_agent
from soulread.arena.holdem.config import ExploitConfig, share_of
from soulread.arena.holdem.local_best_response import LocalBestResponse
from soulread.arena.holdem.matches import play_match
from soulread.arena.holdem.off_tree import OffTreeResponse
from soulread.arena.holdem.sittings import play_without_luck, summarise
from soulread.core.jobs import UNRECORDED, Job
from soulread.core.seeds import derive_seed, generator
from soulread.holdem.engine import PREFLOP, TURN
from soulread.holdem.players import shared_rules
from soulread.holdem.rules import Rules
from soulread.holdem.view import Agent
from soulread.training.ppo.training import train_against
from soulread.training.ppo.whole_sitting import train_for_sittings

LOCAL_ATTACKS = {"local-best-response": PREFLOP, "local-best-response-from-turn": TURN}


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

    def row(name: str, play: Callable[[], dict[str, float]], hands: int, trained: int) -> dict[str, Any]:
        won = job.checkpoints.once(f"{name} against {target_name}", play)
        return {"attacker": name, **won, "hands": hands, "training_hands": trained}

    def attack(name: str, attacker: Agent, hands: int, decoys: int, trained: int = 0) -> dict[str, Any]:
        match = attacker, target, hands, derive_seed(seed, name), table, decoys, name
        return row(name, lambda: summarise(play_without_luck(*match), table), hands, trained)

    def local(name: str, kind: type, street: int, hands: int) -> dict[str, Any]:
        attacker = kind(target, config.candidates, street, generator(seed, name))
        return attack(name, attacker, hands, config.candidates // 2)

    def learner_match() -> dict[str, float]:
        match = learner, target, config.test_hands, derive_seed(seed, "learner")
        result = play_match(*match, all_ins_at_equity=True, label="learner", rules=table)
        return {"mbb_per_hand": result.mbb_per_hand, "ci95": result.ci95}

    rows = [
        local(name, LocalBestResponse, street, config.lbr_hands) for name, street in LOCAL_ATTACKS.items()
    ]
    ppo = config.learner
    learner = train_against(target, ppo, seed, job, f"best response to {target_name}", table)
    rows.append(row("learner", learner_match, config.test_hands, ppo.rounds * ppo.tables))
    if config.off_tree_share:
        rows.append(
            local("off-tree", OffTreeResponse, TURN, share_of(config.lbr_hands, config.off_tree_share))
        )
    if config.sitting_share:
        hands, name = share_of(ppo.hands, config.sitting_share), f"whole sitting with {target_name}"
        baiter, trained = train_for_sittings(target, learner, ppo, hands, seed, job, name)
        scored = attack("whole-sitting", baiter, config.test_hands, 0, trained)
        rows.append(scored | {"schedule": str(baiter.schedules[0])})
    return rows
