"""What the reader can pick from: each agent's result against each style, and how it plays there."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd

from soulread.arena.habits import COLUMNS, MOST_SITUATIONS
from soulread.games.naming import told_state
from soulread.games.specs import game_spec
from soulread.reporting.pages.blocks import Block, Explorer, Heading, with_interval
from soulread.reporting.pages.looks import look
from soulread.reporting.pages.marks import CEILING
from soulread.reporting.report.games import read_table, styles_seen
from soulread.reporting.report.names import OWN, described
from soulread.reporting.report.seeds import SeedNotes
from soulread.settings.schema import Settings

YARDSTICKS = {"gto": "the equilibrium", CEILING: "the most that can be won"}
CARDS = {"J": "Jack", "Q": "Queen", "K": "King"}
CAPTION = (
    f"The agent's {MOST_SITUATIONS} commonest situations at most, over whole matches and all of the style's "
    "opponents. Seat 0 acts first. ± is a 95% interval over the matches, and covers neither the training "
    "seed nor an action that was never seen. “Differs” marks a chance that is clearly over 25 points from "
    "the equilibrium's. A game may have other equilibria."
)


def situation_in_words(key: str, seat: int) -> tuple[str, str]:
    """A poker situation's cards, and its betting so far."""
    cards, _, betting = key.partition(":")
    card, board = cards[0], cards[1:]
    title = CARDS[card] + "".join(f", with a {CARDS[shared].lower()} on the board" for shared in board)
    rounds = [
        ", ".join(
            f"{'it' if turn % 2 == seat else 'opponent'} {action}s"
            for turn, action in enumerate(filter(None, actions.split(",")))
        )
        or "it is first to act"
        for actions in betting.split("/")
    ]
    story = ". Round 2: ".join(rounds)
    return title, f"{story[0].upper()}{story[1:]}."


def _habits(path: Path, is_poker: bool) -> tuple[list[dict[str, Any]], dict[tuple[str, str], list[Any]]]:
    """Each situation once, and the rows of each agent and style, which give it by number."""
    names = dict.fromkeys(("agent", "style", "situation", "action"), str)
    # Results from an earlier release have no such file.
    rows = pd.read_csv(path, dtype=names, keep_default_na=False)[COLUMNS].to_numpy() if path.is_file() else []
    moves: dict[tuple[Any, ...], list[tuple[Any, ...]]] = {}
    for agent, style, seat, key, reach, *move in rows:
        moves.setdefault((agent, style, seat, key, reach), []).append(tuple(move))
    situations: list[dict[str, Any]] = []
    numbers, played = dict[str, int](), dict[tuple[str, str], list[Any]]()
    for (agent, style, seat, key, reach), own in moves.items():
        actions, chances, intervals, equilibrium = zip(*own, strict=True)
        if numbers.setdefault(key, len(situations)) == len(situations):
            title, betting = situation_in_words(key, seat) if is_poker else (told_state(key), "")
            situations.append(
                {
                    "title": title,
                    "betting": betting,
                    "seat": seat,
                    "actions": actions,
                    "equilibrium": equilibrium,
                }
            )
        played.setdefault((agent, style), []).append([numbers[key], reach, chances, intervals])
    return situations, played


def _game(folder: Path, game: str, settings: Settings, seeds: SeedNotes) -> dict[str, Any]:
    results = read_table(folder / "by-style.csv").query("run == 0").astype({"style": str})
    situations, played = _habits(folder / "habits.csv", game_spec(game).is_poker)
    about, seen = described(settings, game), styles_seen(folder, game, settings)
    names, styles = list(results["agent"].unique()), list(results["style"].unique())

    def against(agent: str, style: str, chips: float, ci95: float) -> dict[str, Any]:
        note = seeds(f"{game}/by-style.csv", "chips_per_hand", f"{agent} vs {style}", agent in seen)
        return {
            "result": with_interval(chips, ci95),
            "note": note or ("" if ci95 else "exact"),
            "unmet": bool(seen.get(agent)) and style not in seen[agent],
            "rows": played.get((agent, style), []),
        }

    agents = [
        {
            "name": name,
            "about": about.get(str(name), OWN).sentence,
            "colour": look(str(name)).colour,
            "against": [
                against(*row) for row in own[["agent", "style", "chips_per_hand", "ci95"]].to_numpy()
            ],
        }
        for name, own in results.groupby("agent", sort=False)
    ]
    # It opens on the best agent, against the style from which that gains most.
    chips = results.pivot(index="agent", columns="style", values="chips_per_hand")
    best = chips.drop(CEILING).mean(axis=1).idxmax()
    gains = (chips.loc[best] - chips.loc["gto"]).drop("random", errors="ignore")
    wordings = {name: style.wordings[0] for name, style in settings.styles.get(game, {}).items()}
    return {
        "title": game_spec(game).title,
        "agents": agents,
        "styles": [
            {"name": name, "about": wordings.get(name, "is one of the known ones.")} for name in styles
        ],
        "situations": situations,
        "yardsticks": [(names.index(name), remark) for name, remark in YARDSTICKS.items()],
        "first": (names.index(best), styles.index(gains.idxmax()) if len(gains) else 0),
    }


def blocks(reports: Path, settings: Settings, seeds: SeedNotes) -> Iterator[Block]:
    if games := [_game(reports / game, game, settings, seeds) for game in settings.games]:
        yield Heading("Pick an agent and an opponent", level=2)
        yield Explorer(games, CAPTION)
