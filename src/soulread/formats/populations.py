"""A population as params.yaml describes it, with the users' own policies read in."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from soulread.core.errors import SoulreadError
from soulread.core.params import params_path
from soulread.formats.policy_source import load_policy
from soulread.games.game import Game, load_game
from soulread.games.sequence_form import Policy
from soulread.opponents.config import OpponentConfig, PopulationConfig
from soulread.opponents.population import Opponent, Population
from soulread.opponents.rules import make_policy


def build_population(game: Game, config: PopulationConfig, equilibrium: Callable[[], Policy]) -> Population:
    opponents = _opponents(game, config.opponents, equilibrium, f"population.{game.name}.opponents")
    return Population(game, opponents, config.average_over, config.gto)


def held_out_population(population: Population, entries: Mapping[str, OpponentConfig]) -> Population | None:
    """The held-out opponents, whose rules start from the population's `gto`. It may be a suitless one."""
    game = population.game
    opponents = _opponents(game, entries, lambda: population.gto, f"evaluation.{game.name}.held_out")
    return replace(population, opponents=opponents) if opponents else None


def own_policy(source: str, game: Game) -> Policy:
    """A policy in the workspace. It is written for the whole game, even where `game` is the suitless one."""
    whole = load_game(game.name)
    policy = load_policy(source, whole, params_path().parent)
    return whole.without_suits(policy) if game is whole.suitless else policy


def _opponents(
    game: Game, entries: Mapping[str, OpponentConfig], equilibrium: Callable[[], Policy], key: str
) -> tuple[Opponent, ...]:
    opponents = []
    for name, entry in entries.items():
        try:
            if entry.policy:
                policy = own_policy(entry.policy, game)
            else:
                policy = make_policy(game, entry.rule, entry.args, equilibrium)
        except SoulreadError as error:
            raise SoulreadError(f"params.yaml: {key}.{name}: {error}") from None
        opponents.append(Opponent(name, entry.style, policy))
    return tuple(opponents)
