"""Attack a frozen agent. Whatever an attacker wins on fresh deals is a lower bound on its exploitability."""

from typing import Any

from threadpoolctl import threadpool_limits

from soulread.agents.holdem.loading import load_agent
from soulread.arena.holdem.config import ExploitConfig
from soulread.arena.holdem.local_best_response import LocalBestResponse
from soulread.arena.holdem.matches import play_match
from soulread.core.jobs import UNRECORDED, Job
from soulread.core.seeds import derive_seed, generator
from soulread.holdem.engine import PREFLOP, TURN
from soulread.holdem.view import Agent
from soulread.training.ppo.training import train_against

LOCAL_ATTACKS = {"local-best-response": PREFLOP, "local-best-response-from-turn": TURN}


@threadpool_limits.wrap(limits=1)
def lower_bounds(
    target: Agent, config: ExploitConfig, seed: int, job: Job = UNRECORDED, target_name: str = "agent"
) -> list[dict[str, Any]]:
    """One row an attacker: what it wins, over how many hands, and after how many hands of training."""
    target = load_agent(target)

    def attack(name: str, attacker: Agent, hands: int, training_hands: int = 0) -> dict[str, Any]:
        def play() -> dict[str, float]:
            result = play_match(
                attacker, target, hands, derive_seed(seed, name), all_ins_at_equity=True, label=name
            )
            return {"mbb_per_hand": result.mbb_per_hand, "ci95": result.ci95}

        won = job.checkpoints.once(f"{name} against {target_name}", play)
        return {"attacker": name, **won, "hands": hands, "training_hands": training_hands}

    rows = [
        attack(
            name,
            LocalBestResponse(target, config.candidates, street, generator(seed, name)),
            config.lbr_hands,
        )
        for name, street in LOCAL_ATTACKS.items()
    ]
    learner = train_against(target, config.learner, seed, job, f"best response to {target_name}")
    return [
        *rows,
        attack("learner", learner, config.test_hands, config.learner.rounds * config.learner.tables),
    ]
