"""CFR, CFR+ and discounted CFR, with alternating updates."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from soulread.core.errors import SoulreadError, unknown
from soulread.core.progress import progress
from soulread.games.config import SolverConfig
from soulread.games.exact import chips_per_hand, exploitability
from soulread.games.game import Game
from soulread.games.regrets import RegretMinimiser
from soulread.games.sequence_form import Policy, merged

# All three are discounted CFR (Brown and Sandholm, 2019). After iteration t, positive regrets are scaled by
# t^alpha / (t^alpha + 1) and negative ones likewise with beta; iteration t weighs t^gamma in the average.
ALPHA_BETA_GAMMA = {
    "cfr": (np.inf, np.inf, 0.0),
    "cfr+": (np.inf, -np.inf, 1.0),
    "dcfr": (1.5, 0.0, 2.0),
}
CHECKPOINT_GROWTH = 1.05


@dataclass(frozen=True)
class Solution:
    policy: Policy
    exploitability: float
    iterations: int

    def summary(self, game: Game) -> dict[str, float]:
        value = chips_per_hand(game.form, self.policy, self.policy, seat=0)
        return {"value": value, "exploitability": self.exploitability, "iterations": self.iterations}


def converge(game: Game, algorithm: str, iterations: int) -> Iterator[Solution]:
    """The average policy at ever wider intervals, ending after `iterations`."""
    if algorithm not in ALPHA_BETA_GAMMA:
        raise unknown("algorithm", algorithm, ALPHA_BETA_GAMMA)
    form = merged(game.suitless.form)[0]
    minimiser, done = RegretMinimiser(form, ALPHA_BETA_GAMMA[algorithm]), 0
    while done < iterations:
        done = min(iterations, int(done * CHECKPOINT_GROWTH) + 1)
        average = minimiser.average_after(done)
        yield Solution(average[game.pooled], exploitability(form, average), done)


def solve(game: Game, config: SolverConfig) -> Solution:
    """Iterate until the exploitability is at most the target."""
    with progress(None, f"Solving {game.name}") as bar:
        for solution in converge(game, config.algorithm, config.max_iterations):
            if solution.exploitability <= config.target:
                return solution
            bar.set_postfix(exploitability=f"{solution.exploitability:.1e}", refresh=False)
            bar.update(solution.iterations - bar.n)
    raise SoulreadError(
        f"{config.algorithm} reached exploitability {solution.exploitability:.2g} on {game.name}, not the "
        f"target {config.target:g}, in its limit of {config.max_iterations:,} iterations (max_iterations)."
    )
