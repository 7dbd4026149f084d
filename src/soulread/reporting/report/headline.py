"""A game's headline tables: risk beside gain, and each language model beside its controls."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from soulread.agents.registry import LOOKUP
from soulread.arena.matrix import OWN_LOOKUP, SHUFFLED, STANDARD
from soulread.reporting.pages.blocks import Block, Detail, Table, with_interval
from soulread.reporting.pages.marks import MARKS, ranks
from soulread.reporting.report.games import read_table
from soulread.reporting.report.names import OWN, SMALL_GAMES, About
from soulread.reporting.report.seeds import once_a_row

# The conditions in which a model is its own control, and the agents that are controls for every model.
OWN_CONTROLS = {SHUFFLED: "shuffled descriptions", OWN_LOOKUP: "its own lookup"}
SHARED_CONTROLS = ("lookup", "best-blind", "best-equilibrium", "simple-rule")


class Column(NamedTuple):
    title: str
    # Where the figure is declared: its file in the game's folder, its column, and its row's name.
    file: str
    value: str
    name: str = "{}"
    digits: int = 3
    is_ranked: bool = True


COLUMNS = {
    "held_out": Column(
        "gap closed on held-out opponents (%)", "benchmark/summary.csv", "gap_held_out", digits=0
    ),
    "known": Column("chips a hand from known opponents", "averages.csv", "chips_per_hand"),
    "learner": Column("chips a hand from a learner", "fights/summary.csv", "chips_per_hand", "{} vs learn"),
    "risk": Column("risk, in chips a hand", "benchmark/summary.csv", "exploitability", is_ranked=False),
}
# What to say under an agent's figure in a column.
Notes = Callable[[str, Column], str]


def overall(folder: Path, condition: str = STANDARD) -> pd.DataFrame:
    """By agent: its first run over both seats."""
    averages = read_table(folder / "averages.csv")
    chosen = (averages["condition"] == condition) & (averages["run"] == 0) & (averages["seat"] == "both")
    return averages[chosen].set_index("agent")


def figures(folder: Path) -> pd.DataFrame:
    """By agent, those of `COLUMNS` that were measured, each with its `_ci95`. The first orders the rows."""
    known = overall(folder)
    fights = read_table(folder / "fights" / "summary.csv").query("opponent == 'learn'").set_index("agent")
    summary = pd.DataFrame()
    if (path := folder / "benchmark" / "summary.csv").is_file():
        summary = pd.read_csv(path, dtype={"agent": str}, keep_default_na=False, na_values=[""])
        summary = summary.set_index("agent")
    shares = 100 * summary.reindex(columns=["gap_held_out", "gap_held_out_ci95"])
    columns = {
        "held_out": shares["gap_held_out"],
        "held_out_ci95": shares["gap_held_out_ci95"],
        "known": known["chips_per_hand"],
        "known_ci95": known["ci95"],
        "learner": fights["chips_per_hand"],
        "learner_ci95": fights["chips_per_hand_ci95"],
        "risk": summary.get("exploitability"),
    }
    found = pd.DataFrame(columns, index=known.index).dropna(axis=1, how="all").assign(risk_ci95=0)
    return found.sort_values(found.columns[0], ascending=False, kind="stable")


def _gain_and_risk(folder: Path, names: Mapping[str, About], notes: Notes) -> Table:
    rows, cells = figures(folder), {}
    shown, details = [name for name in COLUMNS if name in rows], {}
    for name in shown:
        column, values, intervals = COLUMNS[name], rows[name], rows[f"{name}_ci95"]
        cells[column.title] = [
            "n/a" if pd.isna(value) else with_interval(value, ci95, column.digits)
            for value, ci95 in zip(values, intervals, strict=True)
        ]
        for agent, rank in zip(rows.index, ranks(values, intervals, rows.index, column.digits), strict=True):
            details[agent, column.title] = Detail(notes(agent, column), rank if column.is_ranked else "")
            if name == shown[0]:
                details[agent, "agent"] = Detail(names.get(agent, OWN).sentence, "leader" if rank else "")
    return Table(
        pd.DataFrame(cells, rows.index).reset_index(),
        f"{MARKS} The shaded rows lead the first column. Risk is the mean over the strategies that the agent "
        "played in the benchmark: a sample, with no interval. The learner's figure is from “Opponents that "
        "fight back”; the benchmark meets it in matches of another length.",
        details=once_a_row(details),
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
        folded_under="Do the language models beat their controls?",
    )


def blocks(
    folder: Path,
    models: Sequence[str],
    names: Mapping[str, About] = SMALL_GAMES,
    notes: Notes = lambda agent, column: "",
) -> Iterator[Block]:
    """`folder` holds one game's reports, and `models` names its language models."""
    yield _gain_and_risk(folder, names, notes)
    if models:
        yield _controls(folder, models)
