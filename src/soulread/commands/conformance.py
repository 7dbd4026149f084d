"""`soulread check-agent`: the test that every agent passes, ours and yours."""

from collections.abc import Callable
from typing import Any

import numpy as np

from soulread.agents.fixed import Fixed
from soulread.agents.protocol import Agent, Planner
from soulread.agents.registry import AgentLike, Registry
from soulread.arena.matches import draws_from, play_hands
from soulread.core.errors import SoulreadError
from soulread.core.seeds import generator
from soulread.games.game import Game
from soulread.games.sequence_form import SEATS, Floats, uniform_policy
from soulread.games.sums import totals

HANDS, MATCHES = 60, 6


def check_agent(game: str, agent: AgentLike) -> list[dict[str, str]]:
    """Play an agent briefly against a random player, in both seats, and check that it keeps the protocol.

    Args:
        game: An OpenSpiel game string, or a game of params.yaml.
        agent: A name, a policy file, `module:Class` or a class.

    Returns:
        A row for each check, with `check`, `result` (passed or failed) and `detail`.

    Example:
        >>> {row["result"] for row in check_agent("kuhn_poker", "bayes")}
        {'passed'}
    """
    registry = Registry(game, hands=HANDS)
    found, rows = registry.find(agent).agent, []
    for name, check in CHECKS.items():
        try:
            fault = next(filter(None, (check(registry.game, found, seat) for seat in SEATS)), "")
        except SoulreadError as error:
            fault = str(error)
        rows.append({"check": name, "result": "failed" if fault else "passed", "detail": fault})
    return rows


def _chips(game: Game, agent: Agent, seat: int, others_seed: int = 0) -> Floats:
    """[hand, match]. The deals of all matches but the last follow `others_seed`."""
    streams = [generator(others_seed, "check", n) for n in range(MATCHES - 1)] + [generator(0, "last")]
    rng = generator(0, "check")
    players = (
        agent.start(seat, MATCHES, rng),
        Fixed(game, uniform_policy(game.form)).start(1 - seat, MATCHES, rng),
    )
    return np.array([hand.chips for hand in play_hands(game, seat, *players, draws_from(streams, 1, HANDS))])


def _plays_legally(game: Game, agent: Agent, seat: int) -> str:
    _chips(game, agent, seat)  # A class's every answer is checked as it plays.
    player: Any = agent.start(seat, MATCHES, generator(0, "check"))
    if not isinstance(player, Planner):
        return ""
    form, plans = game.suitless.form, player.plans()
    own = slice(*form.seat_start[seat : seat + 2])
    is_plan = np.allclose(totals(form, plans)[:, own], plans[:, form.parent[own]]) and (plans >= 0).all()
    return (
        ""
        if is_plan and np.allclose(plans[:, 0], 1)
        else f"What it states in seat {seat} is no realization plan."
    )


def _repeats(game: Game, agent: Agent, seat: int) -> str:
    if np.array_equal(_chips(game, agent, seat), _chips(game, agent, seat)):
        return ""
    return "Two runs with one seed differ. Draw from the `rng` that it is given, and keep memory in `self`."


def _keeps_matches_apart(game: Game, agent: Agent, seat: int) -> str:
    if np.allclose(_chips(game, agent, seat)[:, -1], _chips(game, agent, seat, others_seed=1)[:, -1]):
        return ""
    return (
        "One match's play depends on the deals of others. Keep memory in `self`, not in the class or module."
    )


CHECKS: dict[str, Callable[[Game, Agent, int], str]] = {
    "plays legally in both seats": _plays_legally,
    "repeats with the same seed": _repeats,
    "keeps its matches apart": _keeps_matches_apart,
}
