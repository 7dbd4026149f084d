"""A population as params.yaml describes it, with the users' own policies read in."""

from collections.abc import Callable

from soulread.core.errors import SoulreadError
from soulread.core.params import params_path
from soulread.formats.policy_source import load_policy
from soulread.games.game import Game
from soulread.games.sequence_form import Policy
from soulread.opponents.config import PopulationConfig
from soulread.opponents.population import Opponent, Population
from soulread.opponents.rules import make_policy


def build_population(game: Game, config: PopulationConfig, equilibrium: Callable[[], Policy]) -> Population:
    opponents = []
    for name, entry in config.opponents.items():
        try:
            if entry.policy:
                policy = load_policy(entry.policy, game, params_path().parent)
            else:
                policy = make_policy(game, entry.rule, entry.args, equilibrium)
            opponents.append(Opponent(name, entry.style, policy))
        except SoulreadError as error:
            raise SoulreadError(f"params.yaml: population.{game.name}.opponents.{name}: {error}") from None
    return Population(game, tuple(opponents), config.average_over, config.gto)
