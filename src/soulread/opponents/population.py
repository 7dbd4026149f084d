"""A game's opponents, and the strategies that are defined by them."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from soulread.core.errors import unknown
from soulread.core.files import read_json, write_json
from soulread.games.exact import best_response, mix
from soulread.games.game import Game
from soulread.games.policy_json import read_json_policy, write_json_policy
from soulread.games.sequence_form import Floats, Policy, uniform_policy

COUNTER = "counter-"
# The dot keeps it apart from every opponent's file.
INDEX_FILE = "population.index.json"


@dataclass(frozen=True, eq=False)
class Opponent:
    name: str
    style: str
    policy: Policy


@dataclass(frozen=True, eq=False)
class Population:
    game: Game
    opponents: tuple[Opponent, ...]
    average_over: str
    gto_name: str

    @cached_property
    def styles(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(opponent.style for opponent in self.opponents))

    @cached_property
    def weights(self) -> Floats:
        """Each opponent's share of an average, which is also the prior of anything that reads them."""
        sizes = Counter(opponent.style for opponent in self.opponents)
        by_style = self.average_over == "styles"
        weights = np.array([1 / sizes[opponent.style] if by_style else 1.0 for opponent in self.opponents])
        return weights / weights.sum()

    @cached_property
    def suitless(self) -> "Population":
        """The same opponents in the suitless game, which is all that prompts and profilers see."""
        opponents = tuple(replace(o, policy=self.game.without_suits(o.policy)) for o in self.opponents)
        return replace(self, game=self.game.suitless, opponents=opponents)

    @property
    def gto(self) -> Policy:
        return next(opponent.policy for opponent in self.opponents if opponent.name == self.gto_name)

    def members(self, name: str) -> list[Opponent]:
        """The opponents of a style, or else the one of that name."""
        members = [opponent for opponent in self.opponents if opponent.style == name]
        members = members or [opponent for opponent in self.opponents if opponent.name == name]
        if not members:
            raise unknown("style or opponent", name, self._own_names)
        return members

    def blend(self, weights: Floats) -> Policy:
        """An opponent drawn afresh each hand with these weights."""
        return mix(self.game.form, [opponent.policy for opponent in self.opponents], weights)

    def counter(self, opponent: Policy) -> Policy:
        return best_response(self.game.form, opponent, self.gto)

    @property
    def _own_names(self) -> list[str]:
        return list(dict.fromkeys([*self.styles, *(opponent.name for opponent in self.opponents)]))

    @property
    def policy_names(self) -> list[str]:
        names = [*self._own_names, *(COUNTER + name for name in self._own_names)]
        return list(dict.fromkeys(["random", "gto", "best-blind", *names]))

    def policy(self, name: str) -> Policy:
        """A built-in strategy. A style stands for its opponents in equal shares."""
        if name not in self.policy_names:
            raise unknown("policy", name, self.policy_names)
        if name == "random":
            return uniform_policy(self.game.form)
        if name == "gto":
            return self.gto
        if name == "best-blind":
            return self.counter(self.blend(self.weights))
        is_counter = name not in self._own_names
        members = self.members(name.removeprefix(COUNTER) if is_counter else name)
        blended = mix(self.game.form, [member.policy for member in members])
        return self.counter(blended) if is_counter else blended


def write_population(folder: Path, population: Population) -> None:
    for opponent in population.opponents:
        write_json_policy(folder / f"{opponent.name}.json", population.game, opponent.policy)
    styles = {opponent.name: opponent.style for opponent in population.opponents}
    index = {"average_over": population.average_over, "gto": population.gto_name, "styles": styles}
    write_json(folder / INDEX_FILE, index)


def read_population(folder: Path, game: Game) -> Population:
    index = read_json(folder / INDEX_FILE)
    opponents = tuple(
        Opponent(name, style, read_json_policy(folder / f"{name}.json", game))
        for name, style in index["styles"].items()
    )
    return Population(game, opponents, index["average_over"], index["gto"])
