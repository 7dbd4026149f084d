"""The hold'em section of the report, from the files under reports/holdem."""

from pathlib import Path

import pandas as pd

from soulread.reporting.pages.blocks import Block, Heading, Picture, Table, Text, with_interval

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
    matches = pd.read_csv(folder / "matches.csv")
    won = zip(numbers(matches, "mbb_per_hand", "ci95"), matches["win_rate"], strict=True)
    return Table(
        _grid(matches, [f"{mbb} ({rate:.0%})" for mbb, rate in won], "opponent"),
        f"mbb a hand over {matches['hands'].iloc[0]:,} duplicate hands, with the share of hands won.",
    )


def cross_play_table(folder: Path) -> Table:
    results = pd.read_csv(folder / "cross-play.csv")
    grid = _grid(results, numbers(results, "mbb_per_hand", "ci95"), "opponent")
    caption = f"What the row wins from the column, in mbb a hand over {results['hands'].iloc[0]:,} hands."
    return Table(grid[["player", *grid["player"]]], caption)


def exploit_table(folder: Path) -> Table:
    bounds = pd.read_csv(folder / "exploit.csv")
    if bounds.empty:
        return Table(bounds, "No agent was attacked: holdem.exploited is empty.")
    local, learner = bounds.iloc[0], bounds.iloc[-1]
    return Table(
        _grid(bounds, numbers(bounds, "mbb_per_hand", "ci95"), "attacker"),
        f"What each attacker wins, in mbb a hand: a lower bound on exploitability. Local best response plays "
        f"{local['hands']:,} hands. The learner trains for {learner['training_hands']:,} and then plays "
        f"{learner['hands']:,}. Folding every hand loses 750.",
    )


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
            "Exact percentages of the logged play, and the accuracy of two predictors.",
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


def blocks(reports: Path) -> list[Block]:
    folder = reports / "holdem"
    return [
        Heading("No-limit hold'em", level=2),
        Text(
            "Heads-up, blinds 1 and 2, stacks of 100. Results are in thousandths of a big blind (mbb) a "
            "hand, with 95% intervals. 'agent' is trained with PPO in a league and never meets equity-bot "
            "there. 'paper' is the actor-critic of Bluffing with Precision. The share of hands won says "
            "little about chips: compare the two in each cell."
        ),
        match_table(folder),
        Picture(folder / "cross-play.png", "Every agent against every other, on duplicate deals."),
        Heading("How exploitable"),
        exploit_table(folder),
        Heading("The PPO agent in training"),
        Picture(folder / "league.png", "The exploiter is a second learner, trained only to beat the agent."),
        Heading("The paper's agent"),
        *_phase_tables(folder),
        Picture(folder / "curriculum.png", "Each point covers 100 hands."),
        prediction_table(folder),
        *_advice_blocks(folder),
    ]
