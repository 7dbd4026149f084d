"""Attacking a table with the true best response, over a sample of flops."""

from typing import Any

from soulread.agents.holdem.tables.config import TrueBestResponseConfig
from soulread.agents.holdem.tables.table import Table
from soulread.arena.holdem.best_response.attacker import TrueBestResponse
from soulread.core.jobs import UNRECORDED, Job
from soulread.core.progress import progress
from soulread.core.seeds import derive_seed, generator
from soulread.core.stats import mean_ci95
from soulread.holdem.cards import DECK
from soulread.training.blueprint.responses import abstract_best_response


def attack_table(
    table: Table, config: TrueBestResponseConfig, seed: int, job: Job = UNRECORDED
) -> dict[str, Any]:
    """A row like those of `lower_bounds`, in which `hands` counts flops.

    Its play before the flop is learned beforehand on other boards. Fitted to the sampled flops, it would know
    which are coming.
    """
    opening = abstract_best_response(
        table, config.preflop_boards, derive_seed(seed, "preflop"), job
    ).chances()
    attacker, rng = TrueBestResponse(table), generator(seed, "flops")
    flops = [rng.choice(DECK, 3, replace=False).tolist() for _ in range(config.flops)]
    won: list[float] = []
    for index in progress(job.checkpoints.steps("true best response", len(flops), won), "Flops"):
        won.append(attacker.on_flop(flops[index], opening))
    mean, ci95 = mean_ci95(won)
    return {
        "attacker": "true-best-response",
        "mbb_per_hand": mean,
        "ci95": ci95,
        "hands": config.flops,
        "training_hands": 0,
    }
