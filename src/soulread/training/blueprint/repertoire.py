"""Training the adaptive agent: a response to some types of opponent, and what each wins from every type."""

from functools import partial
from typing import Any

import numpy as np

from soulread.agents.holdem.tables.adaptive import Adaptive, Repertoire
from soulread.agents.holdem.tables.config import AdaptiveConfig
from soulread.agents.holdem.tables.leaks import leaky
from soulread.agents.holdem.tables.opponent_types import RESPONSES, TYPES
from soulread.agents.holdem.tables.table import Table
from soulread.arena.holdem.table_matches import table_match
from soulread.core.jobs import UNRECORDED, Job
from soulread.core.progress import progress
from soulread.core.seeds import derive_seed
from soulread.holdem.rules import Rules
from soulread.training.blueprint.cfr import Player
from soulread.training.blueprint.clustering import fit_abstraction
from soulread.training.blueprint.responses import SAMPLING, restricted_response
from soulread.training.blueprint.training import holdem_cfr

RISK_BOARDS = 10  # Times `test_boards`.


def _train_base(rules: Rules, config: AdaptiveConfig, seed: int, job: Job) -> Table:
    abstraction = fit_abstraction(config.buckets, seed)
    cfr = holdem_cfr(rules, abstraction, SAMPLING, seed)
    player = Player.blank(cfr.layout)
    for _, weight in cfr.rounds(-(-config.base_boards // SAMPLING.batch), player.state, job, "base"):
        cfr.learn(player, player, weight)
    return Table.of(rules, abstraction, player.average)


def _respond(base: Table, name: str, config: AdaptiveConfig, seed: int, job: Job) -> tuple[Table, float]:
    """The response, and its risk: what the attacker that it trained with wins from it."""
    opponent, own_seed = leaky(base, TYPES[name]), derive_seed(seed, name)
    response, attacker = restricted_response(
        base, opponent, RESPONSES[name], config.boards, own_seed, job, name
    )
    return response, max(0.0, table_match(attacker, response, RISK_BOARDS * config.test_boards, own_seed)[0])


def _winnings(tables: list[Table], name: str, boards: int, seed: int) -> list[float]:
    opponent = leaky(tables[0], TYPES[name])
    return [table_match(table, opponent, boards, seed)[0] for table in tables]


def train_adaptive(
    blueprint: Table, config: AdaptiveConfig, seed: int, job: Job = UNRECORDED
) -> tuple[Adaptive, list[dict[str, Any]]]:
    """The agent, and for each response its confidence, its gain from its own type, and its risk."""
    base = _train_base(blueprint.rules, config, seed, job)
    responses, risks = zip(*(_respond(base, name, config, seed, job) for name in RESPONSES), strict=True)
    scored = partial(_winnings, [base, *responses], boards=config.test_boards)
    won = np.array(
        [
            job.checkpoints.once(
                f"against {name}", partial(scored, name, seed=derive_seed(seed, "gains", name))
            )
            for name in progress(TYPES, "Types")
        ]
    ).T
    gains = np.ascontiguousarray(won[1:] - won[0])
    repertoire = Repertoire(base, TYPES, dict(zip(RESPONSES, responses, strict=True)), gains, np.array(risks))
    log = [
        {
            "type": name,
            "confidence": confidence,
            "gain": float(gains[row, list(TYPES).index(name)]),
            "risk": risks[row],
        }
        for row, (name, confidence) in enumerate(RESPONSES.items())
    ]
    return Adaptive(blueprint, repertoire, config.choice), log
