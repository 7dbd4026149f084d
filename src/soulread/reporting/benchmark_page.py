"""The benchmark as blocks, for `soulread benchmark --page` and for the report."""

import tempfile
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from soulread.arena.benchmark_tables import benchmark_tables
from soulread.core.files import StrPath, write_text
from soulread.reporting.benchmark_pictures import draw_gain_against_risk, draw_gain_by_hand
from soulread.reporting.benchmark_replies import reply_blocks
from soulread.reporting.pages.blocks import Block, Detail, Heading, Picture, Table, Text, with_interval
from soulread.reporting.pages.html import render_page
from soulread.reporting.pages.marks import MARKS, marks_by_column

TABLES = ("suites", "summary", "differences", "by-hand")
NAME_COLUMNS = ("agent", "other", "suite", "worst_opponent")
UNFOLDED_PANELS = 6
ROLES = {
    "known": "the known population",
    "tuning": "families used in tuning",
    "held-out": "held-out families",
    "custom": "your opponents",
    "adaptive": "opponents that adapt",
}
ABOUT = (
    "Gain is an agent's chips a hand above the equilibrium's, on the same deals. Gap closed is that gain as "
    "a share of a best response's. None of soulread's agents was trained on a held-out family. A suite is "
    "a set of opponents. ± is a 95% interval over the deals, and a figure of chips with none is exact."
)


def _cells(rows: pd.DataFrame, value: str, ci95: str = "", digits: int = 3, scale: float = 1) -> list[str]:
    pairs = zip(rows[value], rows[ci95] if ci95 else [0] * len(rows), strict=True)
    return ["n/a" if pd.isna(v) else with_interval(scale * v, scale * c, digits) for v, c in pairs]


def _grid(rows: pd.DataFrame, cells: list[str], across: str) -> pd.DataFrame:
    grid = rows.assign(cell=cells).pivot_table("cell", "agent", across, "first", sort=False)
    agents = list(rows["agent"].unique())
    order = agents if across == "other" else list(rows[across].unique())
    grid = grid.reindex(index=agents, columns=order).fillna("")
    return grid.rename_axis(columns=None).reset_index(allow_duplicates=True)


def summary_cells(summary: pd.DataFrame) -> pd.DataFrame:
    table = {"agent": list(summary["agent"])}
    for role in ROLES:
        if (column := f"gap_{role.replace('-', '_')}") in summary:
            table[f"gap closed (%): {role}"] = _cells(summary, column, f"{column}_ci95", 0, 100)
    table["worst case"] = _cells(summary, "worst_case", "worst_case_ci95")
    table["worst opponent"] = list(summary["worst_opponent"])
    table["exploitability"] = _cells(summary, "exploitability")
    return pd.DataFrame(table)


def _summary_marks(summary: pd.DataFrame) -> dict[tuple[str, str], Detail]:
    marks: dict[tuple[str, str], Detail] = {}
    for role in ROLES:
        if (column := f"gap_{role.replace('-', '_')}") in summary:
            titled = summary.assign(title=f"gap closed (%): {role}")
            marks |= marks_by_column(titled, "title", column, f"{column}_ci95", digits=2)
    return marks


def _by_role(suites: pd.DataFrame) -> Iterator[Table]:
    for role, rows in suites.groupby("role", sort=False):
        chips = _grid(rows, _cells(rows, "chips_per_hand", "ci95"), "suite")
        yield Table(
            chips, f"Chips a hand against {ROLES[str(role)]}.", details=marks_by_column(rows, "suite")
        )
        if rows["gap_closed"].notna().any():
            gaps = _grid(rows, _cells(rows, "gap_closed", "gap_ci95", 0, 100), "suite")
            caption = "In percent. The interval covers the deals."
            yield Table(gaps, caption, folded_under=f"Gap closed against {ROLES[str(role)]}")


def _far_behind(suites: pd.DataFrame) -> list[str]:
    """Agents that lose more than the best one gains. In a crowded picture they would squeeze the rest."""
    gains = suites.groupby("agent", sort=False)["gain"].mean()
    return list(gains.index[gains < -gains.max()]) if (gains > 0).sum() >= 4 else []


def _details(suites: pd.DataFrame, differences: pd.DataFrame) -> Iterator[Table]:
    for suite, rows in differences.groupby("suite", sort=False):
        grid = _grid(rows, _cells(rows, "chips_per_hand", "ci95"), "other")
        caption = "The row's chips a hand less the column's, paired match by match."
        yield Table(grid, caption, folded_under=f"Differences between agents: {suite}")
    yield Table(
        suites[["suite", "role", "version", "hands", "matches", "seed"]].drop_duplicates("suite"),
        "Two runs met the same opponents if the versions agree. Matches are for each opponent and seat.",
        folded_under="The suites' versions",
    )


def benchmark_blocks(tables: Mapping[str, pd.DataFrame], pictures: Path, prefix: str) -> Iterator[Block]:
    """`tables` are those of `benchmark_tables`. The pictures are drawn into a folder, with a prefix."""
    suites, summary = tables["suites"], tables["summary"]
    yield Table(
        summary_cells(summary),
        "Gap closed is the mean over each kind of suite. For generated families its interval also covers "
        "which members were drawn. The worst case is the agent's chips a hand against its worst opponent. "
        "Exploitability is what a best response would win from the strategies that it played, on average. "
        f"It is n/a for an agent that shows only single decisions. {MARKS}",
        details=_summary_marks(summary),
    )
    role = next(role for role in ("held-out", *ROLES) if role in set(suites["role"]))
    risk, by_hand = (pictures / f"{prefix}-{name}.png" for name in ("gain-and-risk", "gain-by-hand"))
    chosen = suites[suites["role"] == role]
    behind = _far_behind(chosen)
    draw_gain_against_risk(risk, summary, chosen[~chosen["agent"].isin(behind)])
    left_out = f" Too far below to show in the pictures: {', '.join(behind)}." if behind else ""
    yield Picture(
        risk,
        f"The mean gain against {ROLES[role]}, and the risk over all suites. Up and to the left is "
        f"better.{left_out}",
    )
    yield from _by_role(suites)
    curves = tables["by-hand"]
    draw_gain_by_hand(by_hand, curves[~curves["agent"].isin(behind)], list(summary["agent"]))
    hands = suites["hands"].iloc[0]
    yield Picture(
        by_hand,
        f"How the gain grows over a match of {hands:,} hands, with 95% intervals.",
        folded_under="Gain over the hands of a match, for each suite"
        * (suites["suite"].nunique() > UNFOLDED_PANELS),
    )
    yield from _details(suites, tables["differences"])


def read_benchmark(folder: Path) -> dict[str, pd.DataFrame]:
    """The files of the `benchmark` stage. An agent may be called `null`."""
    names = dict.fromkeys(NAME_COLUMNS, str)
    return {
        table: pd.read_csv(folder / f"{table}.csv", dtype=names, keep_default_na=False, na_values=[""])
        for table in TABLES
    }


def write_benchmark_page(path: StrPath, title: str, rows: Sequence[dict[str, Any]]) -> None:
    """`title` is the game's, and `rows` are what `soulread.benchmark` returns."""
    with tempfile.TemporaryDirectory() as folder:
        blocks = [
            Text(ABOUT),
            *reply_blocks(rows),
            *benchmark_blocks(benchmark_tables(rows), Path(folder), "benchmark"),
        ]
        subtitle = f"Matches of {rows[0]['hands']:,} hands in both seats, seed {rows[0]['seed']}."
        write_text(path, render_page(f"soulread benchmark: {title}", subtitle, blocks))


def report_blocks(reports: Path, titles: Mapping[str, str]) -> Iterator[Block]:
    """The report's section, for the games in `titles` whose `benchmark` stage has run."""
    if games := [game for game in titles if (reports / game / "benchmark").is_dir()]:
        yield Heading("Benchmark", level=2)
        yield Text(ABOUT)
    for game in games:
        yield Heading(titles[game])
        yield from benchmark_blocks(read_benchmark(reports / game / "benchmark"), reports / "pictures", game)
