"""What a heads-up counter-strategy gains, against the length of the log: `python -m benchmarks.counters`.

Each player is the blueprint with a leak from a held-out family, and meets the blueprint in a log that shows
cards only at showdown. The counter-strategy then plays the real player on fresh deals.
"""

import tempfile
import time
from pathlib import Path
from typing import Any

import click
import pandas as pd

import soulread
from soulread.agents.holdem.loading import load_agent
from soulread.agents.holdem.tables.families import held_out_players
from soulread.agents.holdem.tables.leaks import leaky
from soulread.agents.holdem.tables.table import Table
from soulread.arena.holdem.matches import play_match
from soulread.arena.holdem.table_matches import table_match
from soulread.core.files import write_csv
from soulread.core.plots import figure
from soulread.core.seeds import derive_seed
from soulread.core.stats import mean_ci95
from soulread.formats.hand_histories.export import HandWriter

ROOT = Path(__file__).parents[1]
TEST_HANDS, TEST_BOARDS = 200_000, 1500
TARGET = 200


def write_log(path: Path, player: Table, other: Table, hands: int, seed: int) -> None:
    with path.open("w") as file:
        writer = HandWriter(file, "player", "other", hide_cards=True)
        play_match(player, other, hands, seed, watch=writer)


def measure(blueprint: Table, player: Table, hands: int, seed: int, out: Path) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as folder:
        write_log(log := Path(folder, "log.phhs"), player, blueprint, hands, seed)
        start = time.process_time()
        found = soulread.scout(log, "player", out=out)["heads_up"]
    counter, seconds, gain, ci95 = found["counter"], time.process_time() - start, 0.0, 0.0
    if not counter["is_blueprint"]:
        won = play_match(load_agent(out), player, TEST_HANDS, seed + 1)
        usual, error = table_match(blueprint, player, TEST_BOARDS, seed + 1)
        gain, ci95 = won.mbb_per_hand - usual, (won.ci95**2 + error**2) ** 0.5
    risks = {risk["attacker"]: risk["mbb_per_hand"] for risk in counter["risks"]}
    row = {"leaks": len(found["leaks"]), "gain": gain, "ci95": ci95, "expected_gain": counter["gain"]}
    return row | risks | {"seconds": seconds}


def draw(path: Path, rows: pd.DataFrame) -> None:
    with figure(path, 8, 4.2) as canvas:
        axes = canvas.subplots()
        for family, own in rows.groupby("family"):
            axes.errorbar(own["hands"], own["gain"], own["ci95"], marker=".", linewidth=1, label=family)
        gains = rows.pivot_table("gain", "hands", "family")
        axes.plot(gains.mean(axis=1, skipna=False).dropna(), "o-", color="black", linewidth=3, label="mean")
        axes.axhline(TARGET, color="0.6", linestyle=":", label="target at 10,000")
        axes.set(xscale="log", xlabel="Hands in the log", ylabel="mbb a hand more than the blueprint wins")
        axes.set_xticks(lengths := rows["hands"].unique(), [f"{hands:,}" for hands in lengths])
        axes.minorticks_off()
        canvas.legend(loc="outside right center")


@click.command()
@click.option("--hands", "lengths", multiple=True, default=(10_000, 1000, 100), show_default=True)
@click.option("--family", "families", multiple=True, help="Only these are measured.  [default: all]")
@click.option("--seed", default=0, show_default=True)
@click.option(
    "--keep", type=Path, help="A folder for the counter-strategies, to attack with `holdem exploit`."
)
@click.option("--table", type=Path, default=ROOT / "benchmarks/counters.csv")
@click.option("--plot", type=Path, default=ROOT / "docs/pictures/counters.png")
def main(
    lengths: tuple[int, ...], families: tuple[str, ...], seed: int, keep: Path | None, table: Path, plot: Path
) -> None:
    """One player of each family, and the blueprint itself, for each length.

    Rows that are in the table are kept. Delete it to measure them again.
    """
    blueprint, rows = load_agent("blueprint"), pd.read_csv(table).to_dict("records") if table.exists() else []
    assert isinstance(blueprint, Table)
    with tempfile.TemporaryDirectory() as scratch:
        for hands in lengths:
            for family, leak in [("blueprint", ()), *held_out_players(1, seed)]:
                is_known = any((row["family"], row["hands"]) == (family, hands) for row in rows)
                if is_known or (families and family not in families):
                    continue
                out, own_seed = Path(keep or scratch, f"{family}-{hands}"), derive_seed(seed, family, hands)
                found = measure(blueprint, leaky(blueprint, leak), hands, own_seed, out)
                rows.append({"family": family, "hands": hands} | found)
                write_csv(table, pd.DataFrame(rows).round(0))
    frame = pd.DataFrame(rows).sort_values("hands", kind="stable")
    click.echo(frame.round(0).to_string(index=False))
    draw(plot, frame := frame[frame["family"] != "blueprint"])
    for hands, own in frame.groupby("hands"):
        click.echo("{:,} hands: {:.0f} ± {:.0f} over the families".format(hands, *mean_ci95(own["gain"])))


if __name__ == "__main__":
    main()
