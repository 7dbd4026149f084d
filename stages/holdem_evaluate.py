"""Play the trained agents against the bots and each other, and summarise their training."""

from pathlib import Path

import pandas as pd
import torch
from threadpoolctl import threadpool_limits

from soulread.agents.holdem.actor_critic.config import BluffConfig, OpponentModelConfig
from soulread.agents.holdem.bots import BENCHMARKS
from soulread.agents.holdem.loading import TRAINED, load_agent
from soulread.arena.holdem.config import MatchesConfig, PredictionConfig
from soulread.arena.holdem.evaluation import against_bots, cross_play
from soulread.core.files import write_csv, write_json
from soulread.core.params import param
from soulread.core.seeds import generator
from soulread.reporting.report.holdem_plots import draw_cross_play, draw_curriculum, draw_league
from soulread.training.actor_critic.metrics import windows, write_summaries
from soulread.training.actor_critic.prediction import measure_prediction
from stages import run

DATA, REPORTS = Path("data/holdem"), Path("reports/holdem")


def summarise_training() -> None:
    write_summaries(DATA / "paper", REPORTS / "paper")
    training = pd.read_parquet(DATA / "paper" / "hands.parquet").query("phase == 'train'")
    draw_curriculum(windows(training), REPORTS / "curriculum.png")
    draw_league(pd.read_parquet(DATA / "league.parquet"), REPORTS / "league.png")


def play_matches(seed: int) -> None:
    config, trained = param("holdem.matches", MatchesConfig), {name: load_agent(name) for name in TRAINED}
    matches = against_bots(trained, config.hands, seed)
    write_csv(REPORTS / "matches.csv", matches)
    headlines = matches.set_index("opponent").round().groupby("agent")[["mbb_per_hand", "ci95"]]
    write_json(REPORTS / "metrics.json", {name: rows.to_dict("index") for name, rows in headlines})
    results = cross_play(trained | BENCHMARKS, config.cross_play_hands, seed)
    write_csv(REPORTS / "cross-play.csv", results)
    draw_cross_play(results, REPORTS / "cross-play.png")


def measure_opponent_model(seed: int) -> None:
    settings = (
        param("holdem.prediction", PredictionConfig),
        param("holdem.paper.opponent_model", OpponentModelConfig),
        param("holdem.paper.bluff", BluffConfig),
    )
    rows = [
        {"bot": bot, **row}
        for bot in ("random", "equity-bot")
        for row in measure_prediction(BENCHMARKS[bot], *settings, generator(seed, "prediction", bot))
    ]
    write_csv(REPORTS / "prediction.csv", pd.DataFrame(rows))


def main() -> None:
    torch.set_num_threads(1)
    with threadpool_limits(1):
        summarise_training()
        play_matches(param("seed", int))
        measure_opponent_model(param("seed", int))


if __name__ == "__main__":
    run(main)
