"""Finding a POLICY: a built-in name, a file, `module:attr` or, from Python, an OpenSpiel policy."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, lru_cache
from typing import Any, TypeAlias

from soulread.agents.config import EvaluationConfig
from soulread.core.errors import SoulreadError, unknown
from soulread.core.files import StrPath
from soulread.formats.policy_source import IMPORT_PATH, load_policy, no_table, policy_of
from soulread.formats.populations import build_population, held_out_population
from soulread.games import cfr
from soulread.games.config import UNLISTED_SOLVER, SolverConfig, game_entry, solver_config
from soulread.games.game import Game, load_game
from soulread.games.sequence_form import Policy, uniform_policy
from soulread.games.specs import SPECS
from soulread.opponents.config import OpponentConfig, PopulationConfig
from soulread.opponents.population import Opponent, Population
from soulread.opponents.rules import make_policy

BEST_RESPONSE = "best-response"
WITH_MEMORY = ("bayes", "budgeted", "adaptive", "adaptive-safe", "lookup", "switch", "learn", "feign")
# Kuhn's simplest sensible play: bet only the king, and call with the queen or king.
SIMPLE_RULE = {"bet": [[0, 0, 1]] * 2, "call": [[0, 1, 1]] * 2}
# For a game that has no entry in params.yaml.
UNLISTED_POPULATION = PopulationConfig(
    average_over="opponents",
    gto="gto",
    opponents={
        "random": OpponentConfig(style="random", rule="uniform"),
        "gto": OpponentConfig(style="gto", rule="equilibrium"),
    },
)

PolicyLike: TypeAlias = StrPath | Any


def is_named(policy: PolicyLike) -> bool:
    return isinstance(policy, str | os.PathLike)


def is_best_response(policy: PolicyLike) -> bool:
    return is_named(policy) and os.fspath(policy).strip().lower() == BEST_RESPONSE


def one_or_many(given: Any) -> list[Any]:
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]


@lru_cache(maxsize=4)
def _equilibrium(game: Game, config: SolverConfig) -> Policy:
    return cfr.solve(game, config).policy


def reference_equilibrium(game: Game) -> Policy:
    """The solver's answer at its built-in settings, which no params.yaml changes."""
    return _equilibrium(game, UNLISTED_SOLVER)


class Policies:
    """The population is built only if a name calls for it."""

    def __init__(
        self, game: str, load: Callable[[str], Game] = load_game, population: Population | None = None
    ) -> None:
        self.game = load(game)
        if population is not None:
            self.population = population
        self._objects = Counter[str]()

    @cached_property
    def population(self) -> Population:
        name = self.game.name

        def equilibrium() -> Policy:
            return _equilibrium(self.game, solver_config(name))

        config = PopulationConfig.of(name) if name in SPECS or game_entry(name) else UNLISTED_POPULATION
        return build_population(self.game, config, equilibrium)

    @cached_property
    def controls(self) -> dict[str, Callable[[], Policy]]:
        """Strategies that ignore their opponent, beside those of the population."""

        def simple_rule() -> Policy:
            return make_policy(self.game, "table", SIMPLE_RULE, lambda: self.population.gto)

        simple = {"simple-rule": simple_rule} if self.game.spec.game_string == "kuhn_poker" else {}
        return {"best-equilibrium": self._best_equilibrium} | simple

    def _best_equilibrium(self) -> Policy:
        from soulread.agents.safe import SafeResponder  # Its imports would slow the start of `solve`.

        known = self.population.suitless
        response = SafeResponder(known.game.form, known.gto).respond(known.blend(known.weights), budget=0)
        return response[self.game.pooled]

    def _held_out(self, name: str) -> Opponent:
        entry = EvaluationConfig.of(self.game.name).held_out[name]
        found = held_out_population(self.population, {name: entry})
        assert found
        return found.opponents[0]

    def find(self, policy: PolicyLike, facing: Policy | None = None, also: Sequence[str] = ()) -> Opponent:
        """`also` holds further names that the caller takes, for the message about an unknown one."""
        if not is_named(policy):
            label = self.label(policy)
            return Opponent(label, "custom", policy_of(policy, self.game, label))
        if is_best_response(policy):
            if facing is None:
                raise SoulreadError(f"{BEST_RESPONSE} needs an opponent. Name one, as in counter-random.")
            return Opponent(BEST_RESPONSE, "custom", self.population.counter(facing))
        text = os.fspath(policy)
        if text.strip().lower() == "random" and not self.game.spec.is_poker:  # A large game is slow to solve.
            return Opponent("random", "random", uniform_policy(self.game.form))
        is_own = "." in text or os.sep in text or IMPORT_PATH.fullmatch(text)
        known = {} if is_own else {name.lower(): name for name in self.population.policy_names}
        if name := known.get(text.strip().lower()):
            styles = {style: style for style in self.population.styles}
            styles |= {opponent.name: opponent.style for opponent in self.population.opponents}
            return Opponent(name, styles.get(name, "custom"), self.population.policy(name))
        if is_own or os.path.isfile(text):  # noqa: PTH113 - Path.is_file raises on a very long name.
            return Opponent(text, "custom", load_policy(text, self.game))
        wanted, held_out = text.strip().lower(), EvaluationConfig.of(self.game.name).held_out
        if wanted in self.controls:
            return Opponent(wanted, "custom", self.controls[wanted]())
        if name := {name.lower(): name for name in held_out}.get(wanted):
            return self._held_out(name)
        if wanted in WITH_MEMORY:
            raise no_table(wanted)
        plain = [name for name in known.values() if not name.startswith("counter-")]
        raise unknown("policy", text, [*also, *plain, *self.controls, *held_out])

    def label(self, policy: Any) -> str:
        """Objects of one class are numbered, since results are kept by name."""
        name = getattr(policy, "__name__", type(policy).__name__)
        self._objects[name] += 1
        return name if self._objects[name] == 1 else f"{name} {self._objects[name]}"
