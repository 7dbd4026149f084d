"""The report: its sections in order, and the headline numbers."""

from pathlib import Path
from typing import Any

import pandas as pd

from soulread.games.specs import game_spec
from soulread.reporting import benchmark_page
from soulread.reporting.pages.blocks import Block, Heading, Text
from soulread.reporting.pages.html import render_page
from soulread.reporting.report import appendix, fights, games, headline, holdem
from soulread.settings.schema import Settings


def headlines(reports: Path, settings: Settings) -> dict[str, Any]:
    """Chips a hand over both seats, for each game's equilibrium and trained agents, and hold'em's mbb."""
    metrics = {}
    for game in settings.games:
        names = ["gto", *(agent.name for agent in settings.trained_agents.values() if agent.game == game)]
        metrics[game] = headline.overall(reports / game).loc[names, "chips_per_hand"].round(4).to_dict()
    matches = pd.read_csv(reports / "holdem" / "matches.csv").query("opponent == 'equity-bot'")
    return metrics | {"mbb_vs_equity_bot": matches.set_index("agent")["mbb_per_hand"].round().to_dict()}


def _summary(reports: Path, settings: Settings) -> list[Block]:
    agents = [agent for game in settings.games for agent in headline.overall(reports / game).index]
    blocks: list[Block] = [Heading("At a glance", level=2)]
    blocks.append(
        Text(
            f"± is a 95% interval, and a figure with none is exact unless its caption says otherwise. "
            f"{headline.about(agents)}".strip()
        )
    )
    for game in settings.games:
        blocks.append(Heading(game_spec(game).title))
        blocks += headline.blocks(reports / game, games.language_models(settings, game))
    return [*blocks, Heading("No-limit hold'em against four bots"), holdem.match_table(reports / "holdem")]


def render_report(reports: Path, settings: Settings) -> str:
    """Also draws the heat maps and curves into reports/pictures."""
    blocks = _summary(reports, settings)
    titles = {game: game_spec(game).title for game in settings.games}
    blocks += benchmark_page.report_blocks(reports, titles)
    for game in settings.games:
        blocks += games.blocks(reports, game, settings)
    blocks += fights.blocks(reports, settings)
    blocks += holdem.blocks(reports, settings.holdem)
    blocks += appendix.blocks(reports, titles)
    return render_page("soulread results", f"Preset {settings.preset}, seed {settings.seed}.", blocks)
