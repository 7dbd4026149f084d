"""Settings of the equilibrium solver."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field, PositiveInt

from soulread.core.errors import unknown
from soulread.core.params import Config, param
from soulread.games.specs import SPECS


def _known_game(name: str) -> str:
    if name not in SPECS:
        raise unknown("game", name, SPECS)
    return name


GameName = Annotated[str, AfterValidator(_known_game)]


class SolverConfig(Config):
    algorithm: Literal["cfr", "cfr+", "dcfr"]
    target: float = Field(ge=1e-12)
    max_iterations: PositiveInt


# For a game that the pipeline does not play, and that so has no entry in params.yaml.
UNLISTED_SOLVER = SolverConfig(algorithm="dcfr", target=1e-5, max_iterations=3_000_000)


def solver_config(game: str) -> SolverConfig:
    return param(f"solver.{game}", SolverConfig) if game in SPECS else UNLISTED_SOLVER
