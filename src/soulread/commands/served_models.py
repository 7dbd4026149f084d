"""The served models of one `benchmark`: what they may cost, and their play through the suites."""

import os
from collections.abc import Callable, Sequence
from multiprocessing.pool import ThreadPool
from typing import Any

from soulread.agents.protocol import NamedAgent
from soulread.agents.registry import Registry
from soulread.agents.served.address import address_of
from soulread.agents.served.config import ServedConfig
from soulread.agents.served.player import ServedAgent, most_questions
from soulread.arena.scorecards import matches_each
from soulread.arena.suites import Suite
from soulread.commands.model_server import KEY_VARIABLE
from soulread.commands.served_model import ServedModel, note
from soulread.core.errors import SoulreadError
from soulread.core.progress import progress
from soulread.games.sequence_form import SEATS

Rows = list[dict[str, Any]]


class ServedModels:
    def __init__(self, registry: Registry, given: Sequence[str], config: ServedConfig) -> None:
        self._registry, self._config = registry, config
        addresses = {address.name: address for address in map(address_of, given)}
        if len(addresses) < len(set(map(address_of, given))):
            raise SoulreadError("Two models differ only in their URLs' queries. Benchmark each alone.")
        if os.environ.get(KEY_VARIABLE, "").strip() and len({a.host for a in addresses.values()}) > 1:
            raise SoulreadError(
                f"{KEY_VARIABLE} would go to more than one server. Benchmark each model alone, and then all "
                "of them with no key: the cache answers that run."
            )
        self._models = {name: ServedModel(address, config) for name, address in addresses.items()}

    def find(self, agent: str) -> NamedAgent:
        model = self._models[address_of(agent).name]
        return NamedAgent(model.name, "custom", ServedAgent(self._registry.game, model, self._config.history))

    def play(self, suites: Sequence[Suite], matches: int | None, scorecards: Callable[..., Rows]) -> Rows:
        """The rows of `scorecards`, and in a served model's the tally of its replies."""
        in_one_seat = sum(len(suite.opponents) * matches_each(suite, matches) for suite in suites)
        self._announce(in_one_seat, sum(len(suite.opponents) for suite in suites))
        tallies: dict[tuple[str, str], dict[str, Any]] = {}
        hands = len(self._models) * len(SEATS) * in_one_seat * self._registry.hands

        def finished(agent: str, suite: str) -> None:
            if agent in self._models:
                tallies[agent, suite] = self._models[agent].take_tally()

        # Unlike an executor, this pool never waits for a request that hangs, at Ctrl-C or after an error.
        with ThreadPool(self._config.concurrency) as pool, progress(None, "Hands played", hands) as bar:
            for model in self._models.values():
                model.pool, model.bar = pool, bar
            rows = scorecards(finished=finished)
        for model in self._models.values():
            model.say_cost()
        return [row | tallies.get((row["agent"], row["suite"]), {}) for row in rows]

    def _announce(self, matches: int, opponents: int) -> None:
        """Say how many requests may follow, or refuse if that is over the cap."""
        cap, hands, models = self._config.max_requests, self._registry.hands, len(self._models)
        each = most_questions(self._registry.game)
        most = models * matches * hands * each
        several = f"{models} models x " if models > 1 else ""
        reckoning = (
            f"up to {most:,} requests ({several}{matches:,} matches in each seat x {hands:,} hands x {each} "
            "decisions in the two seats)"
        )
        if most > cap:
            fitting = min(hands, cap // (models * opponents * each))
            fit = f" With --matches 1, the cap would allow --hands {fitting:,}." if fitting else ""
            raise SoulreadError(
                f"This would make {reckoning}, and --max-requests is {cap:,}. Raise that, lower --hands or "
                f"--matches, or choose fewer opponents with --suite or --opponent.{fit}"
            )
        note(
            f"This makes {reckoning}, less those in the cache. A reply may take "
            f"{self._config.max_reply_tokens:,} tokens."
        )
