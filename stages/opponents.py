"""One policy file for each opponent in params.yaml."""

from soulread.formats.populations import build_population
from soulread.games.game import load_game
from soulread.games.policy_json import read_json_policy
from soulread.opponents.config import PopulationConfig
from soulread.opponents.population import write_population
from stages import run
from stages._paths import data, models


def main(name: str) -> None:
    game = load_game(name)
    equilibrium = read_json_policy(models(name, "equilibrium.json"), game)
    population = build_population(game, PopulationConfig.of(name), lambda: equilibrium)
    write_population(data(name, "opponents"), population)


if __name__ == "__main__":
    run(main)
