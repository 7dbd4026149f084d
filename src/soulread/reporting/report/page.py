"""The report: its sections in order, and the headline numbers."""

from pathlib import Path
from typing import Any

import pandas as pd

from soulread.games.specs import game_spec
from soulread.reporting import benchmark_page
from soulread.reporting.pages.blocks import Block
from soulread.reporting.pages.html import render_page
from soulread.reporting.report import (
    appendix,
    checks,
    explorer,
    fights,
    games,
    glance,
    headline,
    holdem,
    provenance,
)
from soulread.reporting.report.seeds import SeedNotes
from soulread.settings.schema import Settings

PURPOSE = "What agents win by reading an opponent, and what they risk."


def headlines(reports: Path, settings: Settings) -> dict[str, Any]:
    """Chips a hand over both seats, for each game's equilibrium and trained agents, and hold'em's mbb."""
    metrics = {}
    for game in settings.games:
        names = ["gto", *(agent.name for agent in settings.trained_agents.values() if agent.game == game)]
        metrics[game] = headline.overall(reports / game).loc[names, "chips_per_hand"].round(4).to_dict()
    matches = pd.read_csv(reports / "holdem" / "matches.csv").query("opponent == 'equity-bot'")
    return metrics | {"mbb_vs_equity_bot": matches.set_index("agent")["mbb_per_hand"].round().to_dict()}


def render_report(reports: Path, settings: Settings) -> str:
    """Also draws the heat maps and curves into reports/pictures."""
    seeds = SeedNotes(reports)
    blocks: list[Block] = [
        *glance.blocks(reports, settings, seeds),
        *explorer.blocks(reports, settings, seeds),
    ]
    titles = {game: game_spec(game).title for game in settings.games}
    blocks += benchmark_page.report_blocks(reports, titles)
    for game in settings.games:
        blocks += games.blocks(reports, game, settings)
    blocks += fights.blocks(reports, settings)
    blocks += holdem.blocks(reports, settings.holdem)
    blocks += checks.blocks(reports, settings)
    blocks += appendix.blocks(reports, titles)
    blocks += provenance.blocks(reports)
    subtitle = f"{PURPOSE} Preset {settings.preset}, seed {settings.seed}."
    return render_page("soulread results", subtitle, blocks, code_spans=True)
