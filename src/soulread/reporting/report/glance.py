"""The report's opening: who does best in each game, the words that it takes to read on, and the figures."""

from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path

import pandas as pd

from soulread.games.specs import game_spec
from soulread.reporting.pages.blocks import Block, Detail, Heading, Picture, Table, Terms, Text, with_interval
from soulread.reporting.pages.marks import MARKS, ranks
from soulread.reporting.report import games, headline, holdem, opening_picture, seeds
from soulread.reporting.report.holdem_risk import TABLES_ONLY, declared_as, read_bounds, read_results
from soulread.reporting.report.names import BOTS, HOLDEM, OWN, About, described
from soulread.settings.schema import Settings

HOLDEM_TITLE = "No-limit hold'em"
TERMS = {
    "Chips a hand": "Mean winnings over both seats. In hold'em the unit is mbb, a thousandth of a big blind.",
    "Known and held-out opponents": "Agents are built from the known ones. No agent was trained or tuned on "
    "the held-out ones. A learner studies the agent during the match, and counters it.",
    "Gap closed": "0% is what the equilibrium, gto, wins from an opponent. 100% is the most that can be won.",
    "Risk": "What a perfect counter would win from the agent's play: its exploitability. In hold'em it is "
    "the most that an attacker won, so the truth may be worse.",
    "Intervals": "± is a 95% interval over the deals, and for held-out gap closed also over which "
    "opponents were drawn. A figure with none is exact, unless its caption says otherwise.",
    "Seeds": seeds.MEANING,
}
LEAKS, BOT, RISK = "held-out strong players with a leak", "equity-bot", "risk"


def _finding(values: pd.Series, ci95: pd.Series, about: Mapping[str, str], deed: str, digits: int) -> str:
    """`deed` has a place for the figure."""
    ranked = pd.Series(ranks(values, ci95, values.index, digits), values.index)
    leaders: list[str] = [*ranked.index[ranked == "best"], *ranked.index[ranked == "tied"]]
    best, *ties = leaders
    level = f" Within its interval: {', '.join(f'`{name}`' for name in ties)}." if ties else ""
    figure = with_interval(values[best], ci95[best], digits)
    return f"`{best}` {deed.format(figure)}. It {about.get(best, OWN.sentence)}.{level}"


def _small_game_finding(rows: pd.DataFrame, names: Mapping[str, About]) -> str:
    about = {name: each.sentence for name, each in names.items()}
    if "held_out" in rows:
        deed = "gains most from opponents it never met: {} percent of what there is to gain"
        return _finding(rows["held_out"], rows["held_out_ci95"], about, deed, 0)
    return _finding(
        rows["known"], rows["known_ci95"], about, "wins most from the known opponents: {} chips a hand", 3
    )


def _holdem_rows(folder: Path, settings: Settings) -> dict[str, pd.DataFrame]:
    """For each column, a row by agent, with the `file` and `name` under which its figure is declared."""
    leaks = read_results(folder / "leaks.csv").query("family == 'all'").sort_values("mbb_per_hand")[::-1]
    matches = read_results(folder / "matches.csv").query(f"opponent == {BOT!r}")
    bounds = read_bounds(folder, settings.holdem.attacked).query(f"attacker != {TABLES_ONLY!r}")
    worst = bounds.sort_values("mbb_per_hand", kind="stable").drop_duplicates("agent", keep="last")
    columns = {
        LEAKS: leaks.assign(
            file="leaks.csv", name=[f"{declared_as(agent)} vs all" for agent in leaks["agent"]]
        ),
        BOT: matches.assign(
            file="matches.csv", name=[f"{declared_as(a)} vs {BOT}" for a in matches["agent"]]
        ),
        RISK: worst.assign(
            name=[f"{by} vs {declared_as(a)}" for a, by in worst[["agent", "attacker"]].to_numpy()]
        ),
    }
    return {title: rows.set_index("agent").reindex(leaks["agent"]) for title, rows in columns.items()}


def _holdem_table(columns: Mapping[str, pd.DataFrame], notes: seeds.SeedNotes) -> Table:
    cells, details = {}, {}
    for subject, rows in columns.items():
        title = "risk, in mbb a hand" if subject == RISK else f"mbb a hand from {subject}"
        cells[title] = holdem.numbers(rows, "mbb_per_hand", "ci95")
        for agent, rank in zip(
            rows.index, ranks(rows["mbb_per_hand"], rows["ci95"], rows.index, 0), strict=True
        ):
            file, name = rows.loc[agent, ["file", "name"]]
            note = "" if pd.isna(name) else notes(f"holdem/{file}", "mbb_per_hand", name, True, digits=0)
            details[agent, title] = Detail(note, "" if subject == RISK else rank)
            if subject == LEAKS:
                details[agent, "agent"] = Detail(HOLDEM.get(agent, ""), "leader" if rank else "")
    return Table(
        pd.DataFrame(cells, columns[LEAKS].index).reset_index(),
        f"{MARKS} The players with a leak are copies of the blueprint, each with one bad habit. {BOT} "
        f"{BOTS[BOT]}; results against it guided the design of ppo and adaptive. Risk leaves out the true "
        "best response, which can attack only the blueprint.",
        details=seeds.once_a_row(details),
    )


def _picture(path: Path, figures: Mapping[str, pd.DataFrame], settings: Settings) -> Iterator[Picture]:
    """Controls have no gloss, and agents that lose to the equilibrium by far would squeeze the rest."""
    points = {}
    for game, rows in figures.items():
        if "held_out" in rows and "risk" in rows:
            names = described(settings, game)
            glossed = rows.assign(gloss=[names.get(agent, OWN).gloss for agent in rows.index])
            points[game_spec(game).title] = glossed.query("gloss != '' and held_out > -25 and risk >= 0")
    if points:
        opening_picture.draw_opening_picture(path, points)
        yield Picture(path, opening_picture.CAPTION)


def _seed_note(
    notes: seeds.SeedNotes, game: str, trained: set[str], agent: str, column: headline.Column
) -> str:
    return notes(
        f"{game}/{column.file}", column.value, column.name.format(agent), agent in trained, column.digits
    )


def blocks(reports: Path, settings: Settings, notes: seeds.SeedNotes) -> Iterator[Block]:
    figures = {game: headline.figures(reports / game) for game in settings.games}
    columns = _holdem_rows(reports / "holdem", settings)
    findings = {
        game_spec(game).title: _small_game_finding(rows, described(settings, game))
        for game, rows in figures.items()
    }
    deed = "wins most from strong players it never met: {} thousandths of a big blind (mbb) a hand"
    findings[HOLDEM_TITLE] = _finding(columns[LEAKS]["mbb_per_hand"], columns[LEAKS]["ci95"], HOLDEM, deed, 0)
    yield Heading("At a glance", level=2)
    yield Terms(findings)
    yield Text("± is a 95% interval. It covers the luck of the deals, but not that of training.")
    yield from _picture(reports / "pictures" / "gain-and-risk.png", figures, settings)
    yield Heading("How to read the figures")
    yield Terms(TERMS)
    for game in settings.games:
        # The control `lookup` reads with the profiler, which is trained.
        trained = {
            "lookup",
            *(agent.name for agent in settings.trained_agents.values() if agent.game == game),
        }
        yield Heading(game_spec(game).title)
        yield from headline.blocks(
            reports / game,
            games.language_models(settings, game),
            described(settings, game),
            partial(_seed_note, notes, game, trained),
        )
    yield Heading(HOLDEM_TITLE)
    yield _holdem_table(columns, notes)
