"""How fast each solver converges, as a table and a picture."""

import pandas as pd

from soulread.core.files import StrPath
from soulread.core.plots import panels
from soulread.games.cfr import ALPHA_BETA_GAMMA, converge
from soulread.games.game import Game


def convergence(game: Game, iterations: int) -> pd.DataFrame:
    return pd.DataFrame(
        {"algorithm": algorithm, "iteration": solution.iterations, "exploitability": solution.exploitability}
        for algorithm in ALPHA_BETA_GAMMA
        for solution in converge(game, algorithm, iterations)
    )


def draw_convergence(path: StrPath, title: str, curves: pd.DataFrame, target: float) -> None:
    with panels(path) as sheet:
        axes = sheet.panel(title, 3)
        for algorithm, curve in curves.groupby("algorithm"):
            axes.plot(curve["iteration"], curve["exploitability"], label=str(algorithm).upper())
        axes.axhline(target, color="grey", linestyle=":", label="target")
        axes.set(xlabel="Iteration", ylabel="Exploitability (chips a hand)")
        axes.set(xscale="log", yscale="log")
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_formatter("{x:g}")
            axis.set_minor_formatter("")
        axes.legend()
