"""`soulread benchmark`: any agents against suites of opponents, in any game."""

from collections.abc import Iterable
from functools import partial
from typing import Any

from soulread.agents.policies import is_best_response, one_or_many
from soulread.agents.registry import CONTROLS, READERS, AgentLike, Registry
from soulread.agents.served.address import is_served
from soulread.agents.served.config import CONCURRENCY, HISTORY, MAX_REPLY_TOKENS, MAX_REQUESTS, ServedConfig
from soulread.arena.scorecards import scorecards
from soulread.arena.scoring import Schedule
from soulread.arena.suites import build_suite, custom_suite, suite_names
from soulread.core.errors import SoulreadError
from soulread.core.files import StrPath, check_writable
from soulread.core.params import validate

HANDS = 600


def benchmark(
    game: str,
    agents: AgentLike | Iterable[AgentLike] = (),
    suites: str | Iterable[str] = (),
    opponents: AgentLike | Iterable[AgentLike] = (),
    hands: int = HANDS,
    matches: int | None = None,
    seed: int = 0,
    page: StrPath | None = None,
    *,
    max_requests: int = MAX_REQUESTS,
    concurrency: int = CONCURRENCY,
    max_reply_tokens: int = MAX_REPLY_TOKENS,
    temperature: float = 1.0,
    history: int = HISTORY,
    allow_unanswered: bool = False,
) -> list[dict[str, Any]]:
    """Score agents against suites of opponents. It needs no training run and no workspace.

    Args:
        game: An OpenSpiel game string, or a game of params.yaml.
        agents: Names, policy files, `module:Class`, classes, or served models as `MODEL@URL`. By default,
            the built-in agents.
        suites: Names of suites or of their roles, such as `held-out`. By default, all.
        opponents: Opponents of your own, which make the one suite `custom`.
        hands: The length of one match.
        matches: Matches for each opponent and seat. By default a suite's opponents share 48.
        seed: Decides the deals. A suite's opponents do not depend on it.
        page: An HTML file to write, with the plot of gain against risk.
        max_requests: Refuse a run whose served models could need more requests. The rest are theirs too.
        concurrency: Requests in flight at once.
        max_reply_tokens, temperature: Of each reply.
        history: The latest hands that a prompt lists. It counts earlier ones in as many lines again.
        allow_unanswered: Count a reply that is empty or cut off as invalid, instead of stopping at it.

    Returns:
        A row for each agent and suite, with `agent`, `suite`, `chips_per_hand`, `ci95`, `gap_closed` and
        the further keys of docs/benchmark.md.

    Example:
        >>> [row] = benchmark("kuhn_poker", "counter-bluff3", opponents="bluff3")
        >>> round(row["gap_closed"], 6)
        1.0
    """
    agents, suites, opponents = map(one_or_many, (agents, suites, opponents))
    Schedule(hands, 1 if matches is None else matches, seed).checked()
    names = suite_names(suites) if suites or not opponents else []
    asking = {
        "max_requests": max_requests,
        "concurrency": concurrency,
        "max_reply_tokens": max_reply_tokens,
        "temperature": temperature,
        "history": history,
        "allow_unanswered": allow_unanswered,
    }
    config = validate(ServedConfig, asking, "")
    check_writable(page, inputs=[*agents, *opponents])
    registry = Registry(game, hands=hands)
    wanted = agents or [*CONTROLS, *READERS, *registry.listed, "best-response"]
    served = None
    if addresses := list(filter(is_served, wanted)):
        from soulread.commands.served_models import ServedModels  # It loads an HTTP client.

        served = ServedModels(registry, addresses, config)
    found = [
        served.find(agent) if served and is_served(agent) else registry.find_scored(agent)
        for agent in wanted
        if not is_best_response(agent)
    ]
    chosen = [build_suite(registry, name) for name in names]
    chosen += [custom_suite([registry.find(opponent) for opponent in opponents])] if opponents else []
    unique = list({agent.name: agent for agent in found}.values())
    play = partial(scorecards, registry, unique, chosen, matches, seed, any(map(is_best_response, wanted)))
    rows = served.play(chosen, matches, play) if served else play()
    if not rows:
        raise SoulreadError("best-response needs a suite whose opponents have no memory.")
    if page is not None:
        from soulread.reporting.benchmark_page import write_benchmark_page

        write_benchmark_page(page, registry.game.spec.title, rows)
    return rows
