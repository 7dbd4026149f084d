"""Policies as CSV: a column for each action, or a row for each action and its probability."""

import csv
import io
import re
from collections.abc import Container, Iterator

from soulread.core.errors import SoulreadError
from soulread.games.game import Game
from soulread.games.policy_entries import chances, entries_of, policy_from_entries
from soulread.games.sequence_form import Policy
from soulread.games.specs import ACTIONS

SEPARATORS = ",;\t|"
MAX_TITLE_LINES = 50
# Headings, once all but their letters is dropped.
COLUMNS = {
    **dict.fromkeys(("situation", "state", "infoset", "infostate", "informationstate"), "situation"),
    **dict.fromkeys(("probability", "prob", "p"), "probability"),
    **{name: name for name in ("action", *ACTIONS)},
}


def format_csv(game: Game, policy: Policy) -> str:
    """Situations go by their short names where suits make no difference to the policy."""
    entries = entries_of(game, policy)
    short = dict(zip((situation.key for situation in game.situations), entries.values(), strict=True))
    if [short[situation.key] for situation in game.situations] == list(entries.values()):
        entries = short
    text = io.StringIO()
    writer = csv.DictWriter(text, ["situation", *ACTIONS], lineterminator="\n")
    writer.writeheader()
    writer.writerows({"situation": key, **entry} for key, entry in entries.items())
    return text.getvalue()


def parse_csv(text: str, game: Game) -> Policy:
    entries: dict[str, dict[str, float]] = {}
    lines: dict[str, int] = {}
    for line, row in _rows(text):
        key = " ".join(row.pop("situation").split()).lower()
        if not key:
            raise SoulreadError(f"line {line} names no situation.")
        cells = {row["action"].lower(): row["probability"]} if _is_long(row) else row
        entry = entries.setdefault(key, {})
        if entry.keys() & cells.keys():
            raise SoulreadError(f"line {line}: {key!r:.120} is also on line {lines[key]}.")
        entry |= {action: _number(cell, line) for action, cell in cells.items()}
        lines.setdefault(key, line)

    is_short = any(situation.key.lower() in entries for situation in game.suitless.situations)
    named = game.suitless if is_short else game
    known = {infoset.lower(): index for index, infoset in enumerate(named.infosets)}
    for key, entry in entries.items():
        try:
            if key not in known:
                example = game.suitless.infosets[1]
                raise SoulreadError(f"{key!r:.120} is not a situation of {game.name}, such as {example!r}.")
            chances(entry, named.infosets[known[key]], named.situations[known[key]].legal)
        except SoulreadError as error:
            raise SoulreadError(f"line {lines[key]}: {error}") from None
    policy = policy_from_entries(named, entries)
    return policy[game.pooled] if is_short else policy


def _is_long(columns: Container[str]) -> bool:
    return "action" in columns and "probability" in columns


def _rows(text: str) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row's line number and the cells of the columns that matter."""
    lines = text.splitlines(keepends=True)
    start, separator, columns = _header(lines)
    reader = csv.reader(lines[start:], delimiter=separator, skipinitialspace=True)
    try:
        headings = [cell.strip() for cell in next(reader)]
        for raw in reader:
            cells, line = [cell.strip() for cell in raw], start + reader.line_num
            if not any(cells) or cells[0].startswith("#") or cells == headings:
                continue
            if any(cells[len(headings) :]):
                raise SoulreadError(
                    f"line {line} has more cells than the header. Quote a cell that holds {separator!r}."
                )
            cells += [""] * len(headings)
            yield line, {name: cells[place] for name, place in columns.items()}
    except csv.Error as error:
        raise SoulreadError(f"line {start + reader.line_num}: {error}.") from None


def _header(lines: list[str]) -> tuple[int, str, dict[str, int]]:
    for number, line in enumerate(lines[:MAX_TITLE_LINES]):
        for separator in SEPARATORS:
            names = [COLUMNS.get(re.sub("[^a-z]", "", cell.lower())) for cell in line.split(separator)]
            columns = {name: place for place, name in enumerate(names) if name}
            wanted = ["action", "probability"] if _is_long(columns) else [a for a in ACTIONS if a in columns]
            if "situation" in columns and wanted:
                if repeated := [name for name in ("situation", *wanted) if names.count(name) > 1]:
                    raise SoulreadError(f"line {number + 1}: two columns are called {repeated[0]!r}.")
                return number, separator, {name: columns[name] for name in ("situation", *wanted)}
    raise SoulreadError(
        "this is not JSON, an ACPC strategy or a CSV policy, whose header is "
        f"`situation,{','.join(ACTIONS)}` or `situation,action,probability`."
    )


def _number(cell: str, line: int) -> float:
    """A probability has no thousands, so a comma in one is a decimal comma."""
    try:
        return float(cell.removesuffix("%").replace(",", ".") or 0) / (100 if cell.endswith("%") else 1)
    except ValueError:
        raise SoulreadError(f"line {line}: {cell!r:.40} is not a probability.") from None
