"""The page of `soulread scout`."""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd

from soulread.agents.trained import Packaged, Trained, model_sources
from soulread.core.files import StrPath, write_text
from soulread.core.packaged import say_origin
from soulread.games.sequence_form import Floats
from soulread.reporting.pages.blocks import Block, Heading, Picture, Table
from soulread.reporting.pages.html import render_page
from soulread.reporting.report.scout_pictures import draw_gain_and_risk, draw_strategy, draw_winnings
from soulread.reporting.report.scout_sections import section_blocks
from soulread.scouting.dossier import Dossier
from soulread.scouting.wording import between, headline, printable


def write_scout_page(path: StrPath, summary: dict[str, Any], dossier: Dossier) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        pictures = {
            "Results": _winnings(folder, dossier.log.chips, "Chips"),
            "Counter-strategy": _gain_and_risk(folder, dossier),
        }
        _write(path, summary, [*section_blocks(summary, pictures), *_strategy(folder, summary, dossier)])


def _write(path: StrPath, summary: dict[str, Any], blocks: list[Block]) -> None:
    write_text(path, render_page(f"Scouting {printable(summary['player'])}", headline(summary), blocks))


def _winnings(folder: Path, chips: Floats, unit: str) -> Picture:
    draw_winnings(folder / "winnings.png", chips, unit)
    return Picture(folder / "winnings.png", "Winnings in the order of the log.")


def _gain_and_risk(folder: Path, dossier: Dossier) -> Picture:
    game = dossier.population.game.suitless
    sources = model_sources(Trained(game), Packaged(game))
    told = {name: source for name, source in sources.items() if name in source.language_models}
    strategies = {
        "the counter-strategy": [dossier.counter],
        "best-blind": [dossier.population.policy("best-blind")],
    }
    for name, source in told.items():
        say_origin(name, source.tabulated[name])
        policies = source.tables(name).policies
        strategies[name] = [
            policy[dossier.match.game.pooled]
            for read, policy in policies.items()
            if read.confidence == "sure"
        ]
    points = {
        name: pd.DataFrame(map(dossier.counters.prospects, policies)) for name, policies in strategies.items()
    }
    draw_gain_and_risk(folder / "risk.png", pd.DataFrame(dossier.curve()), points)
    models = " A language model has a point for each style that it can be told." * bool(told)
    return Picture(
        folder / "risk.png", f"The most that each risk can gain from this player, and its interval.{models}"
    )


def _strategy(folder: Path, summary: dict[str, Any], dossier: Dossier) -> Iterator[Block]:
    strategy = pd.DataFrame(summary["strategy"])
    draw_strategy(folder / "strategy.png", strategy, dossier.reference[1:].tolist())
    yield Heading("Estimated strategy", level=2)
    yield Picture(folder / "strategy.png", "The first round, by card. Diamonds mark the nearest equilibrium.")
    rows, pooled = [], dossier.match.game.without_suits(dossier.counter)
    for key, own in strategy.assign(counter=pooled[1:]).groupby("situation", sort=False):
        cards, chances = own["cards_in_log"].iloc[0], own[["action", "probability", "low", "high"]].to_numpy()
        counter = own[own["counter"] >= 0.005]
        rows.append(
            {
                "seat": own["seat"].iloc[0],
                "card": " on ".join(cards),
                "betting": str(key).partition(":")[2].replace(",", ", ").replace("/", " / "),
                "visits": own["visits"].iloc[0],
                "the player": "; ".join(
                    f"{action} {between(p, low, high, '.0%')}" for action, p, low, high in chances
                ),
                "the counter, in their place": ", ".join(
                    map("{} {:.0%}".format, counter["action"], counter["counter"])
                ),
            }
        )
    table = pd.DataFrame(rows).sort_values("visits", ascending=False, kind="stable")
    yield Table(
        table.assign(visits=table["visits"].map("{:,.0f}".format)),
        "Every situation, the commonest first, with suits pooled. One that is seldom seen is estimated from "
        "how the player acts in those like it.",
        folded_under="Every situation, and what the counter-strategy does there",
    )
