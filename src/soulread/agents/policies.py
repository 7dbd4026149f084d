"""Finding a POLICY: a built-in name, a file, `module:attr` or, from Python, an OpenSpiel policy."""

import os
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from typing import Any, TypeAlias

from soulread.core.errors import SoulreadError, unknown
from soulread.core.files import StrPath
from soulread.core.params import param
from soulread.formats.policy_source import IMPORT_PATH, load_policy
from soulread.formats.populations import build_population
from soulread.games import cfr
from soulread.games.config import SolverConfig, solver_config
from soulread.games.game import Game, load_game
from soulread.games.sequence_form import Policy
from soulread.games.specs import SPECS
from soulread.games.spiel import from_openspiel
from soulread.opponents.config import OpponentConfig, PopulationConfig
from soulread.opponents.population import Opponent, Population

BEST_RESPONSE = "best-response"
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


@lru_cache(maxsize=4)
def _equilibrium(game: Game, config: SolverConfig) -> Policy:
    return cfr.solve(game, config).policy


class Policies:
    """The population is built only if a name calls for it."""

    def __init__(self, game: str, load: Callable[[str], Game] = load_game) -> None:
        self.game = load(game)
        self._objects = Counter[str]()

    @cached_property
    def population(self) -> Population:
        name = self.game.name

        def equilibrium() -> Policy:
            return _equilibrium(self.game, solver_config(name))

        config = param(f"population.{name}", PopulationConfig) if name in SPECS else UNLISTED_POPULATION
        return build_population(self.game, config, equilibrium)

    def find(self, policy: PolicyLike, facing: Policy | None = None, also: Sequence[str] = ()) -> Opponent:
        """`also` holds further names that the caller takes, for the message about an unknown one."""
        if not is_named(policy):
            label = self._label(policy)
            return Opponent(label, "custom", from_openspiel(self.game, policy, label))
        if is_best_response(policy):
            if facing is None:
                raise SoulreadError(f"{BEST_RESPONSE} needs an opponent. Name one, as in counter-random.")
            return Opponent(BEST_RESPONSE, "custom", self.population.counter(facing))
        text = os.fspath(policy)
        is_own = "." in text or os.sep in text or IMPORT_PATH.fullmatch(text)
        known = {} if is_own else {name.lower(): name for name in self.population.policy_names}
        if name := known.get(text.strip().lower()):
            styles = {style: style for style in self.population.styles}
            styles |= {opponent.name: opponent.style for opponent in self.population.opponents}
            return Opponent(name, styles.get(name, "custom"), self.population.policy(name))
        if is_own or os.path.isfile(text):  # noqa: PTH113 - Path.is_file raises on a very long name.
            return Opponent(text, "custom", load_policy(text, self.game))
        raise unknown(
            "policy", text, [*also, *(name for name in known.values() if not name.startswith("counter-"))]
        )

    def _label(self, policy: Any) -> str:
        """Objects of one class are numbered, since results are kept by name."""
        name = getattr(policy, "__name__", type(policy).__name__)
        self._objects[name] += 1
        return name if self._objects[name] == 1 else f"{name} {self._objects[name]}"
