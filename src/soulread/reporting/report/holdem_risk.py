"""What the hold'em agents gain, beside what they risk."""

from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from soulread.core.plots import panels
from soulread.reporting.pages.looks import look
from soulread.reporting.pages.point_labels import Label, label_points
from soulread.reporting.report.holdem_plots import SHOWN_AS

GAINS = {"leaks": "From strong players with a leak (held out)", "bots": "From the four bots"}
TICKS = -1000, 0, 500, 3000, 30_000
TABLES_ONLY = "true-best-response"
LINEAR_UP_TO = 500  # mbb. Beyond it the axis of risk is logarithmic.


def read_results(path: Path) -> pd.DataFrame:
    """With the PPO agent under its telling name."""
    return pd.read_csv(path).replace({"agent": SHOWN_AS, "opponent": SHOWN_AS})


def declared_as(agent: str) -> str:
    """Its name in the files, where `read_results` gives the one that is shown."""
    return next((name for name, shown in SHOWN_AS.items() if shown == agent), agent)


def read_bounds(folder: Path, attacked: Iterable[str] | None = None) -> pd.DataFrame:
    """Every attacker's row. With `attacked`, a file that an agent has left from earlier params is ignored."""
    own = (
        sorted(folder.glob("attacks/*.csv"))
        if attacked is None
        else [folder / f"attacks/{n}.csv" for n in attacked]
    )
    files = [folder / "exploit.csv", *own, folder / "true-best-response.csv"]
    tables = [
        read_results(file).assign(file=file.relative_to(folder).as_posix())
        for file in files
        if file.is_file()
    ]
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
    with panels(path) as sheet:
        for gain, title in GAINS.items():
            axes, labels = sheet.panel(title, 3.2), []
            for row in points.to_dict("records"):
                style = {"yerr": row[f"{gain}_ci95"], "fmt": "o", "ms": 5, "color": look(row["agent"]).colour}
                axes.errorbar(row["shared_risk"], row[gain], xerr=row["shared_risk_ci95"], **style)
                labels.append(Label(row["shared_risk"], row[gain], row["agent"], style["color"]))
                if row["attacker"] == TABLES_ONLY:  # Apart, or those that it cannot attack seem safer.
                    axes.errorbar(row["risk"], row[gain], xerr=row["risk_ci95"], mfc="white", **style)
                    labels.append(
                        Label(row["risk"], row[gain], row["agent"], style["color"], "true best response")
                    )
            axes.axhline(0, color="grey", linewidth=0.5)
            axes.axvline(0, color="grey", linewidth=0.5)
            axes.set_xscale("symlog", linthresh=LINEAR_UP_TO)
            axes.margins(0.08, 0.15)
            axes.set_xticks([tick for tick in TICKS if axes.get_xlim()[0] <= tick <= axes.get_xlim()[1]])
            axes.xaxis.set_major_formatter("{x:,.0f}")
            axes.yaxis.set_major_formatter("{x:,.0f}")
            axes.set(xlabel=f"Risk (mbb a hand, log scale past {LINEAR_UP_TO})", ylabel="Gain (mbb a hand)")
            label_points(axes, [label for label in labels if pd.notna(label.x)])
