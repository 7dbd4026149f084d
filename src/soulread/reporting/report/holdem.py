"""The hold'em section of the report, from the files under reports/holdem."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from soulread.arena.holdem.config import HoldemConfig
from soulread.holdem.rules import DEFAULT_RULES, Rules
from soulread.reporting.pages.blocks import Block, Detail, Heading, Picture, Table, Terms, Text, with_interval
from soulread.reporting.pages.marks import MARKS, marks_by_column
from soulread.reporting.report.holdem_residual import residual_blocks
from soulread.reporting.report.holdem_risk import (
    draw_gain_against_risk,
    gain_and_risk,
    read_bounds,
    read_results,
)
from soulread.reporting.report.names import ATTACKERS, BOTS, HOLDEM

NOTHING = "n/a"
PHASE_NAMES = {
    "weak": "training, weak tier",
    "medium": "training, medium tier",
    "strong": "training, strong tier",
    "test": "test: the w_b = 2 agent",
    "rival": "test: that run's strong opponent",
}
# Win rates with the opponent model and the coach: the paper's Tables 6 and 7.
PAPER_FIGURES = {"weak": "71.9", "strong": "73.8", "test": "70.5 (80.5 without the coach)"}


def number(value: float, ci95: float = 0.0, digits: int = 0) -> str:
    return NOTHING if pd.isna(value) else with_interval(value, ci95, digits)


def numbers(
    frame: pd.DataFrame, value: str, ci95: str | None = None, digits: int = 0, scale: float = 1
) -> list[str]:
    spreads = frame[ci95] if ci95 else 0 * frame[value]
    return [number(scale * v, scale * s, digits) for v, s in zip(frame[value], spreads, strict=True)]


def _grid(frame: pd.DataFrame, cells: list[str], across: str) -> pd.DataFrame:
    grid = frame.assign(cell=cells).pivot(index="agent", columns=across, values="cell")
    ordered = grid.loc[frame["agent"].unique(), frame[across].unique()]
    return ordered.fillna("").rename_axis(index="player", columns=None).reset_index()


def match_table(folder: Path) -> Table:
    matches = read_results(folder / "matches.csv")
    won = zip(numbers(matches, "mbb_per_hand", "ci95"), matches["win_rate"], strict=True)
    return Table(
        _grid(matches, [f"{mbb} ({rate:.0%})" for mbb, rate in won], "opponent"),
        f"mbb a hand over {matches['hands'].iloc[0]:,} hands, with the share of hands won.",
        details=marks_by_column(matches, "opponent", "mbb_per_hand", digits=0),
    )


def cross_play_table(folder: Path) -> Table:
    results = read_results(folder / "cross-play.csv")
    grid = _grid(results, numbers(results, "mbb_per_hand", "ci95"), "opponent")
    hands = " or ".join(f"{count:,}" for count in sorted(set(results["hands"])))
    caption = (
        f"What the row wins from the column, in mbb a hand. Each pair played one match of {hands} hands."
    )
    # By the root, or one rout would leave every other cell blank.
    shares = results["mbb_per_hand"] / max(results["mbb_per_hand"].abs().max(), 1)
    shades = zip(results["agent"], results["opponent"], np.sign(shares) * shares.abs() ** 0.5, strict=True)
    details = {(agent, opponent): Detail(shade=shade) for agent, opponent, shade in shades}
    return Table(grid[["player", *grid["player"]]], caption, details=details)


def bounds_table(bounds: pd.DataFrame, rules: Rules = DEFAULT_RULES) -> Table:
    if bounds.empty:
        return Table(
            bounds.drop(columns="file", errors="ignore"), "No agent was attacked: holdem.exploited is empty."
        )
    folding = (rules.small_blind + rules.big_blind) / 2 * rules.mbb_per_chip
    return Table(
        _grid(bounds, numbers(bounds, "mbb_per_hand", "ci95"), "attacker"),
        "What each attacker wins, in mbb a hand: a lower bound on exploitability. Folding every hand loses "
        f"{folding:,.0f}.",
    )


def exploit_table(folder: Path) -> Table:
    return bounds_table(read_bounds(folder))


def _budget_table(bounds: pd.DataFrame) -> Table:
    columns = {
        "player": bounds["agent"],
        "attacker": bounds["attacker"],
        "hands of training": numbers(bounds, "training_hands"),
        "hands scored": numbers(bounds, "hands"),
        "schedule": bounds.reindex(columns=["schedule"])["schedule"].astype(object).fillna(""),
    }
    caption = "The true best response is scored on flops, each with every holding, turn and river."
    return Table(
        pd.DataFrame(columns), caption, folded_under="The attackers' budgets, and the baits they chose"
    )


def _risk_blocks(reports: Path, bounds: pd.DataFrame) -> list[Block]:
    points, picture = gain_and_risk(reports / "holdem", bounds), reports / "pictures" / "holdem-risk.png"
    draw_gain_against_risk(points, picture)
    columns = {
        "player": points["agent"],
        "from leaky players": numbers(points, "leaks", "leaks_ci95"),
        "from the bots": numbers(points, "bots", "bots_ci95"),
        "risk": numbers(points, "risk", "risk_ci95"),
        "to": points["attacker"],
    }
    return [
        Heading("Gain against risk"),
        Picture(picture, "Up and to the left is better. Bars are 95% intervals."),
        Table(
            pd.DataFrame(columns),
            "mbb a hand. A risk is the most that any attacker won, which is a lower bound. Only the "
            "blueprint meets the true best response, so the others' risks are understated beside it.",
        ),
    ]


def leaks_table(folder: Path) -> Table:
    leaks = read_results(folder / "leaks.csv")
    won = leaks.assign(cell=numbers(leaks, "mbb_per_hand", "ci95"))
    adaptive = leaks.query("agent == 'adaptive'")
    gains = adaptive.assign(agent="adaptive less blueprint", cell=numbers(adaptive, "gain", "gain_ci95"))
    cells = pd.concat([won, gains])
    grid = _grid(cells, list(cells["cell"]), "family").set_index("player").T
    return Table(
        grid.rename_axis(index="family", columns=None).reset_index(),
        f"mbb a hand from copies of the blueprint with a leak, which nothing was trained or tuned on. Each "
        f"family is met for {leaks['hands'].iloc[0]:,} hands. All agents get the same "
        "deals, and the last column is paired on them.",
    )


def earlier_selves_table(folder: Path) -> Table:
    selves = pd.read_csv(folder / "earlier-selves.csv")
    columns = {
        "boards of training": numbers(selves, "boards"),
        "the blueprint wins": numbers(selves, "mbb_per_hand", "ci95"),
    }
    return Table(pd.DataFrame(columns), "mbb a hand from its earlier selves. The last is half trained.")


def prediction_table(folder: Path) -> Table:
    scores = pd.read_csv(folder / "prediction.csv")
    names = {"model": "transformer", "baseline": "commonest action", "best": "best possible"}
    columns = {
        "bot": scores["bot"],
        "predictor": scores["predictor"].map(names),
        "accuracy (%)": numbers(scores, "accuracy", "accuracy_ci95", 1, 100),
        "points from the best": numbers(scores, "gap", "gap_ci95", 1, 100),
        "log-loss": numbers(scores, "log_loss", "log_loss_ci95", 3),
    }
    return Table(
        pd.DataFrame(columns),
        "Predicting a known bot's next action, with a model trained for this measurement alone. The best "
        "possible knows the bot's rule but not its cards. The paper reports 5% to 40% on its own opponents.",
    )


def _phase_tables(folder: Path) -> list[Block]:
    phases = pd.read_csv(folder / "paper" / "phases.csv").query("phase != 'train'")
    names = phases["phase"].map(PHASE_NAMES)
    results = {
        "phase": names,
        "hands": numbers(phases, "hands"),
        "won (%)": numbers(phases, "win_rate", "win_rate_ci95", 1),
        "won in the paper (%)": phases["phase"].map(PAPER_FIGURES).fillna(""),
        "mbb a hand": numbers(phases, "mbb_per_hand", "ci95"),
    }
    headings = {
        "bluff_frequency": "bluffs",
        "bluff_success": "bluffs that won",
        **{name: name for name in ("VPIP", "PFR", "AFq", "WTSD")},
        "model_accuracy": "opponent model",
        "baseline_accuracy": "commonest action",
    }
    behaviour = {"phase": names} | {
        title: numbers(phases, name, digits=1) for name, title in headings.items()
    }
    return [
        Table(
            pd.DataFrame(results),
            "One seed. A tier ends at the paper's win rate, or else after curriculum.longest_stay hands. "
            "In the tests the opponent goes on learning. Chips exclude shaping.",
        ),
        Table(
            pd.DataFrame(behaviour),
            "Exact percentages of the logged play, and the accuracy of two predictors. VPIP is how often it "
            "enters the pot, PFR raises before the flop, AFq bets or raises, and WTSD goes to showdown.",
        ),
    ]


def _advice_blocks(folder: Path) -> list[Block]:
    advice = pd.read_csv(folder / "paper" / "advice.csv")
    if advice.empty:
        return []
    counts = advice.iloc[0].drop(["run", "advice", "scores", "unscored", "mean_score"])
    themes = counts[counts > 0].rename_axis("theme").reset_index(name="pieces of advice")
    caption = (
        f"What {advice['advice'].iloc[0]} pieces of advice asked for, by keyword. All 10 that the paper "
        "read said to play tighter. A small local model exercises the path, and says nothing of what a good "
        "coach is worth."
    )
    return [Table(themes, caption)]


def _introductions(about: Mapping[str, str], names: Iterable[str]) -> Terms:
    return Terms({name: f"It {about[name]}." for name in names if name in about})


def blocks(reports: Path, config: HoldemConfig | None = None) -> list[Block]:
    """Also draws gain against risk into reports/pictures."""
    folder, rules = reports / "holdem", config.rules if config else DEFAULT_RULES
    bounds = read_bounds(folder, config.attacked if config else None)
    matches = match_table(folder)
    return [
        Heading("No-limit hold'em", level=2),
        Text(
            f"Heads-up, with {rules}. Results are in thousandths of a big blind (mbb) a hand, with 95% "
            "intervals over the deals. The league of ppo was shaped by its results against equity-bot, so "
            "that is a validation opponent."
        ),
        _introductions(HOLDEM | BOTS, HOLDEM | BOTS),
        Heading("Against the bots"),
        replace(matches, caption=f"{matches.caption} That share says little about chips. {MARKS}"),
        Heading("Every agent against every other"),
        cross_play_table(folder),
        *_risk_blocks(reports, bounds),
        Heading("How exploitable"),
        _introductions(ATTACKERS, bounds["attacker"]),
        bounds_table(bounds, rules),
        _budget_table(bounds),
        Heading("Strong players with a leak"),
        leaks_table(folder),
        Heading("The blueprint in training"),
        earlier_selves_table(folder),
        *residual_blocks(folder),
        Heading("The PPO agent in training"),
        Picture(folder / "league.png", "The exploiter is a second learner, trained only to beat the agent."),
        Heading("The paper's agent"),
        *_phase_tables(folder),
        Picture(folder / "curriculum.png", "Each point covers 100 hands."),
        prediction_table(folder),
        *_advice_blocks(folder),
    ]
