"""One agent against each of some opponents, in both seats."""

from collections.abc import Sequence
from typing import Any

from soulread.agents.config import EvaluationConfig
from soulread.agents.fixed import Fixed, as_agents
from soulread.agents.policies import BEST_RESPONSE, is_best_response
from soulread.agents.protocol import NamedAgent
from soulread.agents.registry import AgentLike, Registry
from soulread.arena.scoring import Schedule, score
from soulread.core.errors import SoulreadError
from soulread.core.progress import progress


def evaluate_agent(
    game: str,
    agent: AgentLike,
    opponents: Sequence[AgentLike],
    hands: int | None,
    matches: int | None,
    seed: int,
) -> list[dict[str, Any]]:
    registry = Registry(game, hands=hands)
    matches = EvaluationConfig.of(registry.game.name).matches if matches is None else matches
    schedule = Schedule(registry.hands if hands is None else hands, matches, seed).checked()
    if matches < 2:
        raise SoulreadError("An interval needs --matches of 2 or more.")
    scored = None if is_best_response(agent) else registry.find_scored(agent)
    facing = [registry.find(opponent, scored and scored.agent) for opponent in opponents]
    facing = facing or as_agents(registry.game, registry.population.opponents)

    def rows(player: NamedAgent, batch: list[NamedAgent]) -> list[dict[str, Any]]:
        is_exact = all(isinstance(each.agent, Fixed) for each in (player, *batch))
        baseline = None if is_exact else Fixed(registry.game, registry.population.gto)
        return score(registry.game, player.agent, batch, schedule, baseline).rows(player.name, batch)

    if scored and all(isinstance(opponent.agent, Fixed) for opponent in facing):
        return rows(scored, facing)
    return [
        row
        for opponent in progress(facing, "Evaluating")
        for row in rows(scored or registry.find(BEST_RESPONSE, opponent.agent), [opponent])
    ]
