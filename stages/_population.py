"""The opponents stage's output, as later stages use it."""

from soulread.games.game import load_game
from soulread.opponents.population import Population, read_population
from stages._paths import data


def full_population(game: str) -> Population:
    return read_population(data(game, "opponents"), load_game(game))


def suitless_population(game: str) -> Population:
    return full_population(game).suitless
