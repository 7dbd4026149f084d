"""A game's headline tables: risk beside gain, and each language model beside its controls."""

import math
from collections.abc import Iterator, Sequence
from pathlib import Path

import pandas as pd

from soulread.agents.registry import LOOKUP
from soulread.arena.matrix import OWN_LOOKUP, SHUFFLED, STANDARD
from soulread.reporting.benchmark_page import read_benchmark, summary_cells
from soulread.reporting.pages.blocks import Block, Table, with_interval
from soulread.reporting.report.games import read_table

# The conditions in which a model is its own control, and the agents that are controls for every model.
OWN_CONTROLS = {SHUFFLED: "shuffled descriptions", OWN_LOOKUP: "its own lookup"}
SHARED_CONTROLS = ("lookup", "best-blind", "best-equilibrium", "simple-rule")
ABOUT = {
    "gto": "plays an equilibrium",
    "best-equilibrium": "is the equilibrium that earns most from this population",
    "best-blind": "is the best strategy that ignores the opponent",
    "simple-rule": "bets only a king, and calls with a queen or king",
    "lookup": "plays the best response to the style that the profiler names, with no language model",
    "bayes": "best-responds to the exact posterior over the population",
    "budgeted": "reads as bayes does, but risks only its budget and its winnings",
    "adaptive": "learns any opponent's strategy as it plays",
    "adaptive-safe": "does so within such a budget",
    "best-response": "knows the opponent",
}


def overall(folder: Path, condition: str = STANDARD) -> pd.DataFrame:
    """By agent: its first run over both seats."""
    averages = read_table(folder / "averages.csv")
    chosen = (averages["condition"] == condition) & (averages["run"] == 0) & (averages["seat"] == "both")
    return averages[chosen].set_index("agent")


def about(agents: Sequence[str]) -> str:
    return " ".join(f"{agent} {text}." for agent, text in ABOUT.items() if agent in agents)


def _cells(rows: pd.DataFrame, ci95: str = "ci95") -> pd.Series:
    return pd.Series(list(map(with_interval, rows["chips_per_hand"], rows[ci95])), rows.index, object)


def _gap_closed(rows: pd.DataFrame) -> pd.Series:
    low, high = rows.loc[["gto", "best-response"], "chips_per_hand"]
    if high - low < 1e-9:
        return pd.Series("", rows.index)
    shares = zip(rows["chips_per_hand"] - low, rows["ci95"], strict=True)
    scale = 100 / (high - low)
    return pd.Series([with_interval(scale * gain, scale * ci95, 0) for gain, ci95 in shares], rows.index)


def _gain_and_risk(folder: Path) -> Table:
    rows = overall(folder)
    worst = read_table(folder / "strategies.csv").groupby("agent")["exploitability"].max()
    fights = read_table(folder / "fights" / "summary.csv").query("opponent == 'learn'").set_index("agent")
    benchmark = pd.DataFrame()
    if (folder / "benchmark").is_dir():
        benchmark = summary_cells(read_benchmark(folder / "benchmark")["summary"]).set_index("agent")
    columns = {
        "chips a hand": _cells(rows),
        "gap closed (%)": _gap_closed(rows),
        "on held-out families (%)": benchmark.get("gap closed (%): held-out"),
        "risk: worst table": worst.map(lambda chips: with_interval(chips, 0)),
        "risk: as played": benchmark.get("exploitability"),
        "against a learner": _cells(fights, "chips_per_hand_ci95"),
    }
    table = pd.DataFrame(columns, index=rows.index).dropna(axis=1, how="all").fillna("n/a")
    return Table(
        table.reset_index(),
        "Chips are against the known population, over both seats, and the gap runs from gto to "
        "best-response. Risk is what a best response would win, in chips a hand: from the agent's most "
        "exploitable table if it has tables, and on average from what it played in the benchmark (a sample, "
        "with no interval). The last column is its chips a hand against an opponent that learns its "
        "strategy and best-responds.",
    )


def _controls(folder: Path, models: Sequence[str]) -> Table:
    standard = overall(folder)
    own = {title: overall(folder, condition) for condition, title in OWN_CONTROLS.items()}
    rows = []
    for model in models:
        controls = {title: found.loc[model] for title, found in own.items() if model in found.index}
        if model + LOOKUP in standard.index:  # A model that is told tendencies has an agent for its lookup.
            controls[OWN_CONTROLS[OWN_LOOKUP]] = standard.loc[model + LOOKUP]
        controls |= {name: standard.loc[name] for name in SHARED_CONTROLS if name in standard.index}
        chips, ci95 = standard.loc[model, ["chips_per_hand", "ci95"]]
        unbeaten = [
            name
            for name, control in controls.items()
            if chips - control["chips_per_hand"] <= math.hypot(ci95, control["ci95"])
        ]
        cells = {name: with_interval(row["chips_per_hand"], row["ci95"]) for name, row in controls.items()}
        beaten = f"all but {', '.join(unbeaten)}" if unbeaten else "all"
        row = {"language model": model, "chips a hand": with_interval(chips, ci95), **cells}
        rows.append(row | {"controls beaten": "none" if len(unbeaten) == len(controls) else beaten})
    order = ["language model", "chips a hand", *own, *SHARED_CONTROLS, "controls beaten"]
    return Table(
        pd.DataFrame(rows).filter(order).fillna("n/a"),
        "A model beats a control if it earns more by more than the 95% interval of the difference. With "
        "shuffled descriptions it is told of an opponent drawn at random. Its own lookup has no model: for "
        "each read it plays the policies that labelled the model's training data.",
    )


def blocks(folder: Path, models: Sequence[str]) -> Iterator[Block]:
    """`folder` holds one game's reports, and `models` names its language models."""
    yield _gain_and_risk(folder)
    if models:
        yield _controls(folder, models)
