"""Put the sections together as one page that loads nothing from outside."""

from pathlib import Path
from typing import Any

import pandas as pd

from soulread.arena.matrix import STANDARD
from soulread.games.specs import game_spec
from soulread.reporting.pages.blocks import Block, Heading, Table, with_interval
from soulread.reporting.pages.html import render_page
from soulread.reporting.report import appendix, fights, games, holdem
from soulread.reporting.results.titles import game_titles
from soulread.settings.schema import Settings


def _overall(reports: Path, game: str) -> pd.DataFrame:
    averages = games.read_table(reports / game / "averages.csv")
    chosen = (averages["condition"] == STANDARD) & (averages["run"] == 0) & (averages["seat"] == "both")
    return averages[chosen].set_index("agent")


def headlines(reports: Path, settings: Settings) -> dict[str, Any]:
    """Chips a hand over both seats, for each game's equilibrium and trained agents, and hold'em's mbb."""
    metrics = {}
    for game in settings.games:
        names = ["gto", *(agent.name for agent in settings.trained_agents.values() if agent.game == game)]
        metrics[game] = _overall(reports, game).loc[names, "chips_per_hand"].round(4).to_dict()
    matches = pd.read_csv(reports / "holdem" / "matches.csv").query("opponent == 'equity-bot'")
    return metrics | {"mbb_vs_equity_bot": matches.set_index("agent")["mbb_per_hand"].round().to_dict()}


def _summary(reports: Path, settings: Settings) -> list[Block]:
    columns = {}
    for game in settings.games:
        overall = _overall(reports, game)
        cells = map(with_interval, overall["chips_per_hand"], overall["ci95"])
        columns[game_spec(game).title] = pd.Series(list(cells), overall.index)
    table = pd.concat(columns, axis=1).fillna("").rename_axis("agent").reset_index()
    caption = (
        "Chips a hand against the whole population, over both seats. gto plays an equilibrium, best-blind is "
        "the best strategy that ignores the opponent, bayes best-responds to the exact posterior, and "
        "best-response knows the opponent."
    )
    bots = holdem.match_table(reports / "holdem")
    return [
        Heading("At a glance", level=2),
        Table(table, caption),
        Table(bots.frame, f"No-limit hold'em against four bots: {bots.caption}"),
    ]


def render_report(reports: Path, settings: Settings) -> str:
    """Also draws the heat maps and curves into reports/pictures."""
    blocks = _summary(reports, settings)
    for game in settings.games:
        blocks += games.blocks(reports, game, settings)
    blocks += fights.blocks(reports, settings)
    blocks += holdem.blocks(reports)
    blocks += appendix.blocks(reports, game_titles(settings.games))
    return render_page("soulread results", f"Preset {settings.preset}, seed {settings.seed}.", blocks)
