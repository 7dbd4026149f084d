"""What the hold'em agents gain, beside what they risk."""

from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from soulread.core.plots import figure
from soulread.reporting.report.holdem_plots import SHOWN_AS

GAINS = {"leaks": "From strong players with a leak (held out)", "bots": "From the four bots"}
TICKS = -1000, -250, 0, 250, 1000, 5000, 30_000
TABLES_ONLY = "true-best-response"
LINEAR_UP_TO = 500  # mbb. Beyond it the axis of risk is logarithmic.


def read_results(path: Path) -> pd.DataFrame:
    """With the PPO agent under its telling name."""
    return pd.read_csv(path).replace({"agent": SHOWN_AS, "opponent": SHOWN_AS})


def read_bounds(folder: Path, attacked: Iterable[str] | None = None) -> pd.DataFrame:
    """Every attacker's row. With `attacked`, a file that an agent has left from earlier params is ignored."""
    own = (
        sorted(folder.glob("attacks/*.csv"))
        if attacked is None
        else [folder / f"attacks/{n}.csv" for n in attacked]
    )
    files = [folder / "exploit.csv", *own, folder / "true-best-response.csv"]
    tables = [read_results(file) for file in files if file.is_file()]
    bounds = pd.concat([table for table in tables if len(table)] or tables[:1], ignore_index=True)
    return bounds.drop_duplicates(["agent", "attacker"])


def gain_and_risk(folder: Path, bounds: pd.DataFrame) -> pd.DataFrame:
    """A row for each trained agent that was attacked. Its risk is the largest figure of any attacker."""
    worst, shared = (
        rows.sort_values("mbb_per_hand").groupby("agent").tail(1).set_index("agent")
        for rows in (bounds, bounds[bounds["attacker"] != TABLES_ONLY])
    )
    leaks = read_results(folder / "leaks.csv").query("family == 'all'").set_index("agent")
    bots = read_results(folder / "matches.csv").groupby("agent")
    columns = {
        "leaks": leaks["mbb_per_hand"],
        "leaks_ci95": leaks["ci95"],
        "bots": bots["mbb_per_hand"].mean(),
        "bots_ci95": bots["ci95"].agg(lambda ci95: (ci95**2).sum() ** 0.5 / len(ci95)),
        "risk": worst["mbb_per_hand"],
        "risk_ci95": worst["ci95"],
        "attacker": worst["attacker"],
        "shared_risk": shared["mbb_per_hand"],
        "shared_risk_ci95": shared["ci95"],
    }
    return pd.DataFrame(columns).loc[leaks.index.intersection(worst.index)].rename_axis("agent").reset_index()


def draw_gain_against_risk(points: pd.DataFrame, path: Path) -> None:
    with figure(path, 9, 4) as canvas:
        for axes, (gain, title) in zip(canvas.subplots(1, 2, sharex=True), GAINS.items(), strict=True):
            for row, marker in zip(points.to_dict("records"), "osD^", strict=False):
                style = {"yerr": row[f"{gain}_ci95"], "fmt": marker, "capsize": 2}
                shared = axes.errorbar(
                    row["shared_risk"], row[gain], xerr=row["shared_risk_ci95"], **style, label=row["agent"]
                )
                if row["attacker"] == TABLES_ONLY:  # Apart, or those that it cannot attack seem safer.
                    style |= {"color": shared[0].get_color(), "markerfacecolor": "white"}
                    label = f"{row['agent']}, against the\ntrue best response"
                    axes.errorbar(row["risk"], row[gain], xerr=row["risk_ci95"], **style, label=label)
            axes.axhline(0, color="grey", linewidth=0.5)
            axes.axvline(0, color="grey", linewidth=0.5)
            axes.set_xscale("symlog", linthresh=LINEAR_UP_TO)
            axes.set_xticks([tick for tick in TICKS if axes.get_xlim()[0] <= tick <= axes.get_xlim()[1]])
            axes.xaxis.set_major_formatter("{x:,.0f}")
            axes.yaxis.set_major_formatter("{x:,.0f}")
            axes.set_title(title)
        canvas.legend(*axes.get_legend_handles_labels(), loc="outside right center")
        canvas.supylabel("Gain (mbb a hand)", fontsize=9)
        canvas.supxlabel(
            f"Risk: the most that any attacker won (mbb a hand, logarithmic beyond {LINEAR_UP_TO})",
            fontsize=9,
        )
