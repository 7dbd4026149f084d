"""The study of the paper's additions on top of the blueprint, over its seeds."""

from pathlib import Path

import pandas as pd

from soulread.core.stats import mean_ci95
from soulread.reporting.pages.blocks import Block, Heading, Table, with_interval

MEASURES = {"mbb_per_hand": "won from leaky players", "risk": "won by local best response"}
CONDITIONS = {
    "blueprint": "the blueprint",
    "neither": "with PPO",
    "model": "with PPO and the opponent model",
    "bluff": "with PPO and the bluff reward",
    "both": "with PPO and both",
}
# Each is a weighted sum of conditions, within a seed.
EFFECTS: dict[str, dict[str, float]] = {
    "PPO, over the blueprint": {"neither": 1, "blueprint": -1},
    "the opponent model": {"model": 0.5, "neither": -0.5, "both": 0.5, "bluff": -0.5},
    "the bluff reward": {"bluff": 0.5, "neither": -0.5, "both": 0.5, "model": -0.5},
    "both together": {"both": 1, "neither": -1},
}


def _table(results: pd.DataFrame, heading: str, sums: dict[str, dict[str, float]]) -> pd.DataFrame:
    columns = {heading: list(sums)}
    for measure, title in MEASURES.items():
        by_seed = results.pivot(index="seed", columns="condition", values=measure)
        samples = (by_seed[list(weights)] @ pd.Series(weights) for weights in sums.values())
        columns[title] = [with_interval(*mean_ci95(each), digits=0) for each in samples]
    return pd.DataFrame(columns)


def residual_blocks(folder: Path) -> list[Block]:
    results = pd.read_csv(folder / "residual.csv")
    if results.empty:
        return []
    fitted = results.query("condition == 'model'")
    model, baseline = (with_interval(*mean_ci95(fitted[name])) for name in ("log_loss", "baseline_log_loss"))
    return [
        Heading("The paper's additions, on top of the blueprint"),
        Table(
            _table(results, "agent", {title: {name: 1} for name, title in CONDITIONS.items()}),
            f"mbb a hand. Intervals are over the seeds ({len(fitted)}), and one seed alone has none.",
        ),
        Table(
            _table(results, "effect of", EFFECTS),
            "Differences paired by seed. One addition's effect is averaged over having the other or not. "
            f"The opponent models' log-loss on the held-out players' actions is {model}, and that of their "
            f"action frequencies {baseline}.",
        ),
    ]
