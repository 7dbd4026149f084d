"""Play the trained agents against the bots and each other, and summarise their training."""

from pathlib import Path

import pandas as pd

from soulread.agents.holdem.actor_critic.config import BluffConfig, OpponentModelConfig
from soulread.agents.holdem.bots import BENCHMARKS
from soulread.arena.holdem.config import MatchesConfig, PredictionConfig, pipeline_rules
from soulread.arena.holdem.evaluation import against_bots, cross_play
from soulread.core.files import write_csv, write_json
from soulread.core.params import param
from soulread.core.seeds import generator
from soulread.holdem.rules import Rules
from soulread.reporting.report.holdem_plots import draw_cross_play, draw_curriculum, draw_league
from soulread.training.actor_critic.metrics import windows, write_summaries
from soulread.training.actor_critic.prediction import measure_prediction
from stages import run
from stages._holdem import trained_agents

DATA, REPORTS = Path("data/holdem"), Path("reports/holdem")


def summarise_training(rules: Rules) -> None:
    write_summaries(DATA / "paper", REPORTS / "paper", rules)
    training = pd.read_parquet(DATA / "paper" / "hands.parquet").query("phase == 'train'")
    draw_curriculum(windows(training, rules), REPORTS / "curriculum.png")
    draw_league(pd.read_parquet(DATA / "league.parquet"), REPORTS / "league.png")
    write_csv(REPORTS / "earlier-selves.csv", pd.read_parquet(DATA / "blueprint.parquet"))


def play_matches(seed: int, rules: Rules) -> None:
    config = param("holdem.matches", MatchesConfig)
    trained = trained_agents("agent", "paper", "blueprint", "adaptive")
    matches = against_bots(trained, config.hands, seed, rules)
    write_csv(REPORTS / "matches.csv", matches)
    headlines = matches.set_index("opponent").round().groupby("agent")[["mbb_per_hand", "ci95"]]
    write_json(REPORTS / "metrics.json", {name: rows.to_dict("index") for name, rows in headlines})
    results = cross_play(trained | BENCHMARKS, config.cross_play_hands, seed, rules, played=matches)
    write_csv(REPORTS / "cross-play.csv", results)
    draw_cross_play(results, REPORTS / "cross-play.png")


def measure_opponent_model(seed: int, rules: Rules) -> None:
    settings = (
        param("holdem.prediction", PredictionConfig),
        param("holdem.paper.opponent_model", OpponentModelConfig),
        param("holdem.paper.bluff", BluffConfig),
    )
    rows = [
        {"bot": bot, **row}
        for bot in ("random", "equity-bot")
        for row in measure_prediction(BENCHMARKS[bot], *settings, generator(seed, "prediction", bot), rules)
    ]
    write_csv(REPORTS / "prediction.csv", pd.DataFrame(rows))


def main() -> None:
    seed, rules = param("seed", int), pipeline_rules()
    summarise_training(rules)
    play_matches(seed, rules)
    measure_opponent_model(seed, rules)


if __name__ == "__main__":
    run(main)
