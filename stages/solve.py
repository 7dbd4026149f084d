"""An equilibrium of one game, and how fast each solver gets there."""

from soulread.core.files import write_csv, write_json
from soulread.games.cfr import solve
from soulread.games.config import SolverConfig
from soulread.games.convergence import convergence, draw_convergence
from soulread.games.game import load_game
from soulread.games.policy_json import write_json_policy
from stages import run
from stages._paths import models, reports


def main(name: str) -> None:
    game, config = load_game(name), SolverConfig.of(name)
    solution = solve(game, config)
    write_json_policy(models(name, "equilibrium.json"), game, solution.policy)
    write_json(reports(name, "solve", "solution.json"), solution.summary(game))
    curves = convergence(game, solution.iterations)
    write_csv(reports(name, "solve", "convergence.csv"), curves)
    draw_convergence(reports(name, "solve", "convergence.png"), game.spec.title, curves, config.target)


if __name__ == "__main__":
    run(main)
