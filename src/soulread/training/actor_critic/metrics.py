"""The measures of the paper's section 4.2, from the logs. Rates are percentages."""

from pathlib import Path

import numpy as np
import pandas as pd

from soulread.agents.holdem.actor_critic.config import TIERS
from soulread.core.files import write_csv
from soulread.core.stats import mean_ci95
from soulread.holdem.rules import DEFAULT_RULES, Rules
from soulread.holdem.style import COUNTS, STATISTICS, percent, style
from soulread.training.actor_critic.advice import NO_THEME, THEMES, themes_of

WINDOW = 100


def _play(log: pd.DataFrame, rules: Rules) -> dict[str, float]:
    """A bluff succeeds when its hand is won, by a fold or at showdown."""
    won, bluffs = log["chips"].to_numpy() > 0, log["bluffs"].to_numpy()
    return {
        "win_rate": percent(won.sum(), len(log)),
        "mbb_per_hand": float(log["chips"].mean() * rules.mbb_per_chip),
        "bluff_frequency": percent(bluffs.sum(), log["decisions"].sum()),
        "bluff_success": percent(bluffs[won].sum(), bluffs.sum()),
        "model_accuracy": percent(log["model_right"].sum(), log["predicted"].sum()),
        **style({name: log[name].to_numpy() for name in COUNTS}),
    }


def windows(log: pd.DataFrame, rules: Rules = DEFAULT_RULES) -> pd.DataFrame:
    """The measures over each hundred hands in turn."""
    parts = (part for _, part in log.groupby(np.arange(len(log)) // WINDOW))
    return pd.DataFrame(
        {"hand": p["hand"].iloc[-1] + 1, "tier": p["tier"].iloc[-1], **_play(p, rules)} for p in parts
    )


def measures(log: pd.DataFrame, rules: Rules = DEFAULT_RULES) -> dict[str, float]:
    """`*_variance`, across windows, is the paper's strategic consistency."""
    predicted, by_window = log["predicted"].sum() or np.nan, windows(log, rules)
    return {
        "hands": len(log),
        **_play(log, rules),
        "win_rate_ci95": mean_ci95(100.0 * (log["chips"] > 0))[1],
        "ci95": mean_ci95(log["chips"] * rules.mbb_per_chip)[1],
        "reward_per_turn": float((log["reward"] / log["turns"]).mean()),
        "baseline_accuracy": 100 * log["baseline_right"].sum() / predicted,
        "model_log_loss": log["model_loss"].sum() / predicted,
        "baseline_log_loss": log["baseline_loss"].sum() / predicted,
        **{f"{name}_variance": by_window[name].var() for name in STATISTICS},
    }


def phase_table(hands: pd.DataFrame, rules: Rules = DEFAULT_RULES) -> pd.DataFrame:
    """A row for each run and phase, and for each tier that training reached."""
    rows = []
    for run, log in hands.groupby("run", sort=False):
        training = log[log["phase"] == "train"]
        parts = {tier: training[training["tier"] == tier] for tier in TIERS} | dict(
            iter(log.groupby("phase", sort=False))
        )
        rows += [
            {"run": run, "phase": phase, **measures(part, rules)}
            for phase, part in parts.items()
            if len(part)
        ]
    return pd.DataFrame(rows)


def advice_table(transcript: pd.DataFrame) -> pd.DataFrame:
    """A row for each coached run: how much advice touched each theme, and its adherence scores."""
    themes, rows = [*THEMES, NO_THEME], []
    for run, said in transcript.groupby("run", sort=False):
        advice, scores = said[said["kind"] == "advice"], said[said["kind"] == "score"]
        found = [theme for reply in advice["reply"] for theme in themes_of(reply)]
        scoring = [len(scores), (~scores["scored"]).sum(), scores.loc[scores["scored"], "score"].mean()]
        rows.append([run, len(advice), *scoring, *map(found.count, themes)])
    return pd.DataFrame(rows, columns=["run", "advice", "scores", "unscored", "mean_score", *themes])


def write_summaries(datasets: Path, folder: Path, rules: Rules = DEFAULT_RULES) -> None:
    """From an experiment's datasets to phases.csv, advice.csv and bots.csv."""
    write_csv(folder / "phases.csv", phase_table(pd.read_parquet(datasets / "hands.parquet"), rules))
    write_csv(folder / "advice.csv", advice_table(pd.read_parquet(datasets / "advice.parquet")))
    write_csv(folder / "bots.csv", pd.read_parquet(datasets / "matches.parquet"))
