"""The adaptive agent: the blueprint, until it has read enough of its opponent to choose a response."""

from typing import NamedTuple

import numpy as np
from pydantic import TypeAdapter

from soulread.agents.holdem.storage import Saved, write_agent
from soulread.agents.holdem.tables.config import ChoiceConfig
from soulread.agents.holdem.tables.evidence import Evidence
from soulread.agents.holdem.tables.leaks import Leak
from soulread.agents.holdem.tables.table import Table
from soulread.core.files import StrPath
from soulread.holdem.abstraction.layout import look_up_among
from soulread.holdem.abstraction.tree import paths
from soulread.holdem.results import Results
from soulread.holdem.view import View

BLUEPRINT = -1  # In place of a response's number.
LEAST_GAIN = 120.0  # In mbb. It covers the responses' coarser buckets, and the noise in their gains.


class Repertoire(NamedTuple):
    """Gains and risks are in mbb a hand, beyond those of `base`."""

    base: Table  # What the types and the responses were made from.
    types: dict[str, Leak]  # The first has no leak.
    responses: dict[str, Table]
    gains: np.ndarray  # [response, type]
    risks: np.ndarray  # [response]


class Adaptive:
    """Keeps, for each table, a posterior over the types, its winnings, and the response in play."""

    KIND = "adaptive"
    reads = False

    def __init__(self, blueprint: Table, repertoire: Repertoire, config: ChoiceConfig) -> None:
        self.blueprint, self.repertoire, self.config, self.rules = (
            blueprint,
            repertoire,
            config,
            blueprint.rules,
        )
        self._response = next(iter(repertoire.responses.values()), blueprint)  # All have its buckets.
        self._responses = np.array([table.weights for table in repertoire.responses.values()])
        self._evidence = Evidence(repertoire.base, list(repertoire.types.values()))
        self.prior = np.full(len(repertoire.types), (1 - config.trust) / (len(repertoire.types) - 1))
        self.prior[0] = config.trust
        self.posterior, self.won = np.empty((0, len(self.prior))), np.empty(0)
        self.playing = np.empty(0, np.int64)

    def start_sittings(self, tables: np.ndarray, seats: np.ndarray, rng: np.random.Generator) -> None:
        if tables.max() >= len(self.won):
            count = tables.max() + 1
            self.posterior = np.resize(self.posterior, (count, len(self.prior)))
            self.won, self.playing = np.resize(self.won, count), np.resize(self.playing, count)
        self.posterior[tables], self.won[tables], self.playing[tables], self._rng = (
            self.prior,
            0,
            BLUEPRINT,
            rng,
        )

    def probabilities(self, view: View) -> np.ndarray:
        chances, playing = np.empty(view.legal.shape, np.float32), self.playing[view.table]
        nodes, streets = paths(self.blueprint.layout.tree, view.betting)[:, -1], view.betting["street"]
        for table, weights, chosen, rows in (
            (self.blueprint, self.blueprint.weights[None], 0 * playing, np.flatnonzero(playing == BLUEPRINT)),
            (self._response, self._responses, playing, np.flatnonzero(playing != BLUEPRINT)),
        ):
            if len(rows):
                buckets = table.abstraction.find(
                    view.hole.take(rows, axis=0), view.board.take(rows, axis=0), streets[rows]
                )
                chances[rows] = look_up_among(
                    table.layout, weights, chosen[rows], nodes[rows], *buckets, len(self.rules.actions)
                )
        return chances

    def observe_hands(self, results: Results) -> None:
        config, tables = self.config, slice(len(results.chips))
        posterior = self.posterior[tables] * self._evidence.likelihoods(results, self._rng)
        posterior /= posterior.sum(axis=1, keepdims=True)
        self.posterior[tables] = posterior = (
            1 - config.switching
        ) * posterior + config.switching * self.prior
        self.won[tables] += results.chips / self.rules.big_blind
        caution = config.caution + np.maximum(0, -self.won[tables]) / config.allowance
        worth = posterior @ self.repertoire.gains.T - caution[:, None] * self.repertoire.risks
        self.playing[tables] = np.where(worth.max(axis=1) > LEAST_GAIN, worth.argmax(axis=1), BLUEPRINT)

    def describe(self, table: int) -> str:
        """Its read of the opponent at this table, in words."""
        likeliest = int(self.posterior[table].argmax())
        name, chance = list(self.repertoire.types)[likeliest], self.posterior[table, likeliest]
        plan = "the blueprint" if self.playing[table] == BLUEPRINT else "to exploit that"
        return f"{name} ({chance:.0%}), so it plays {plan}"

    def save(self, folder: StrPath) -> None:
        base, types, responses, gains, risks = self.repertoire
        settings = {
            "choice": self.config.model_dump(),
            "types": list(types.items()),
            "responses": list(responses),
        }
        tensors = {
            **self.blueprint.tensors(),
            **base.tensors("base "),
            **{f"response {number}": table.packed() for number, table in enumerate(responses.values())},
            "gains": gains,
            "risks": risks,
        }
        write_agent(folder, self.KIND, self.rules, Saved(settings, tensors))

    @classmethod
    def load(cls, saved: Saved) -> "Adaptive":
        base, tensors = Table.load(saved, "base "), saved.tensors
        types = dict(TypeAdapter(list[tuple[str, Leak]]).validate_python(saved.settings["types"]))
        responses = {
            name: Table.unpacked(base.rules, base.abstraction, tensors[f"response {number}"])
            for number, name in enumerate(saved.settings["responses"])
        }
        gains, risks = tensors["gains"], tensors["risks"]
        if len(types) < 2 or gains.shape != (len(responses), len(types)) or risks.shape != (len(responses),):
            raise ValueError("its gains and risks do not fit its responses and types")
        repertoire = Repertoire(base, types, responses, gains, risks)
        return cls(Table.load(saved), repertoire, ChoiceConfig.model_validate(saved.settings["choice"]))
