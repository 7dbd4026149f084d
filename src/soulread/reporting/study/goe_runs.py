"""What the study measures of each training run on Kuhn or Leduc."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from soulread.agents.language_model import Play
from soulread.arena.config import YARDSTICKS
from soulread.arena.matrix import OTHER_PLAY, STANDARD
from soulread.core.files import read_json
from soulread.core.stats import mean_ci95
from soulread.reporting.report.games import read_table
from soulread.settings.schema import Settings
from soulread.training.goe_llm.config import RecipeConfig

# The agent whose mixture says which styles count as seen.
PAPER_AGENT = "goe-llm"
SMOOTHING_STEPS = 10
CONVERGED_SHARE = 0.9


def stability(curve: pd.DataFrame) -> dict[str, float]:
    """Measures of one run's GRPO steps. All but the gradient norm are of means over a few steps."""
    steps = min(SMOOTHING_STEPS, len(curve))
    smooth = curve.set_index("step")[["reward", "accuracy", "entropy"]].rolling(steps).mean().dropna()
    reward, first, last = smooth["reward"], smooth.iloc[0], smooth.iloc[-1]
    converged = min(first["reward"] + CONVERGED_SHARE * (last["reward"] - first["reward"]), last["reward"])
    return {
        "accuracy": last["accuracy"],
        "steps": (reward >= converged).idxmax(),
        "fall": (reward.cummax() - reward).max(),
        "peak_gradient": curve["gradient_norm"].max(),
        "first_entropy": first["entropy"],
        "last_entropy": last["entropy"],
    }


def estimate(rows: pd.DataFrame, measure: str = "chips_per_hand") -> tuple[float, float]:
    """The mean and 95% half-width: across runs, or for the chips of a single run across its deals."""
    if len(rows) == 1 and measure == "chips_per_hand":
        return rows[measure].item(), rows["ci95"].item()
    return mean_ci95(rows[measure])


def difference(higher: pd.DataFrame, lower: pd.DataFrame, measure: str) -> tuple[float, float]:
    """Paired by seed. An agent that is not trained has one run, which stands beside every seed."""
    gains = higher[measure].to_numpy() - lower[measure].to_numpy()
    if gains.size > 1:
        return mean_ci95(gains)
    return float(gains[0]), float(np.hypot(estimate(higher, measure)[1], estimate(lower, measure)[1]))


@dataclass(frozen=True)
class GameStudy:
    reports: Path
    game: str
    settings: Settings

    @cached_property
    def averages(self) -> pd.DataFrame:
        return read_table(self.reports / self.game / "averages.csv")

    @cached_property
    def by_style(self) -> pd.DataFrame:
        return read_table(self.reports / self.game / "by-style.csv")

    @cached_property
    def mixtures(self) -> dict[str, dict[str, Any]]:
        """The summary of each trained agent's mixture."""
        return {
            agent.name: read_json(self.reports / self.game / "mixtures" / agent.mixture / "summary.json")
            for agent in self.settings.trained_agents.values()
            if agent.game == self.game and agent.name in self.agents
        }

    @cached_property
    def curves(self) -> dict[str, pd.DataFrame]:
        folder = self.reports / self.game / "curves"
        return {agent: pd.read_csv(folder / f"{agent}.csv") for agent in self.mixtures}

    @property
    def agents(self) -> list[str]:
        return list(self.averages["agent"].unique())

    @property
    def not_run(self) -> list[str]:
        """The agents of the params that have no results."""
        listed = [*self.settings.untuned_agents.values(), *self.settings.trained_agents.values()]
        return [agent.name for agent in listed if agent.game == self.game and agent.name not in self.agents]

    @cached_property
    def mostly_invalid(self) -> list[str]:
        """The models that gave an invalid reply, and so played at random, in most situations."""
        file = self.reports / self.game / "strategies.csv"
        shares = (
            read_table(file).groupby("agent", sort=False)["invalid_share"].mean() if file.exists() else {}
        )
        return [str(agent) for agent, share in shares.items() if share > 0.5]

    def chips(self, agent: str, condition: str = STANDARD, seat: str = "both") -> pd.DataFrame:
        """A row for each run."""
        rows = self.averages
        chosen = (rows["agent"] == agent) & (rows["condition"] == condition) & (rows["seat"] == seat)
        return rows[chosen].set_index("run")

    def playing(self, agent: str, play: Play) -> pd.DataFrame:
        """`chips` for one way of choosing the action. A yardstick has only its own."""
        is_usual = agent in YARDSTICKS or play == self.settings.evaluation[self.game].play
        return self.chips(agent, STANDARD if is_usual else OTHER_PLAY[play])

    def recipe(self, agent: str) -> RecipeConfig:
        agents = self.settings.trained_agents.values()
        return self.settings.recipes[next(a.recipe for a in agents if (a.game, a.name) == (self.game, agent))]

    def against(self, agent: str, styles: list[str]) -> pd.DataFrame:
        """A row for each run: the mean over these styles, whose deals are independent."""
        rows = self.by_style[(self.by_style["agent"] == agent) & self.by_style["style"].isin(styles)]
        return rows.groupby("run").agg(
            {"chips_per_hand": "mean", "ci95": lambda each: np.linalg.norm(each) / len(each)}
        )

    def styles(self, seen: bool, agent: str = PAPER_AGENT) -> list[str]:
        trained_on = self.mixtures[agent]["styles"]
        return [style for style in self.by_style["style"].unique() if (style in trained_on) == seen]

    def training(self, agent: str) -> pd.DataFrame:
        """A row for each run. Empty if the agent had no GRPO."""
        runs = self.curves[agent].query("phase == 'grpo'").groupby("run")
        return pd.DataFrame([stability(curve) for _, curve in runs])
