"""Policies as CSV: a column for each action, or a row for each action and its probability."""

import csv
import io
import re
from collections.abc import Container, Iterator
from contextlib import contextmanager
from itertools import chain, islice

from soulread.core.errors import SoulreadError
from soulread.formats.policy_lines import policy_lines
from soulread.games.game import Game
from soulread.games.policy_entries import chances, check_chance, entries_of, policy_from_entries
from soulread.games.sequence_form import Policy
from soulread.games.specs import ACTIONS

SEPARATORS = ",;\t|"
MAX_TITLE_LINES = 50
LONG = ("situation", "action", "probability")
# Headings, once all but their letters is dropped.
COLUMNS = {
    **dict.fromkeys(("situation", "state", "infoset", "infostate", "informationstate"), "situation"),
    **dict.fromkeys(("probability", "prob", "p"), "probability"),
    **{name: name for name in ("action", *ACTIONS)},
}
# A spreadsheet would run such a cell, or this reader skip its row, unless an apostrophe goes first.
NEEDS_APOSTROPHE = re.compile(r"'*[=+\-@#]")


def format_csv(game: Game, policy: Policy) -> str:
    """Poker gets a column for each action, and short names for situations unless suits make a difference."""
    entries = entries_of(game, policy)
    short = dict(zip((situation.key for situation in game.situations), entries.values(), strict=True))
    if [short[situation.key] for situation in game.situations] == list(entries.values()):
        entries = short
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    if game.spec.is_poker:
        writer.writerow(["situation", *ACTIONS])
        writer.writerows([key, *map(entry.get, ACTIONS)] for key, entry in entries.items())
    else:
        writer.writerow(LONG)
        writer.writerows(
            (_escaped(key), _escaped(action), p)
            for key, entry in entries.items()
            for action, p in entry.items()
        )
    return text.getvalue()


def parse_csv(text: str, game: Game) -> Policy:
    """Each row is checked as it is read. The first tells whether poker's situations have suits."""
    named, known = game.suitless, _numbers(game.suitless)
    entries: dict[int, dict[str, float]] = {}
    lines: dict[int, int] = {}
    for line, key, cells, is_whole in _rows(text, game):
        if not key:
            raise SoulreadError(f"line {line} names no situation.")
        if not entries and key not in known:
            named, known = game, _numbers(game)
        given = {action: _number(cell, line) for action, cell in cells.items()}
        with _at(line):
            if (index := known.get(key)) is None:
                has_suits = entries and named is not game.suitless
                example = game.labels[1] if has_suits else game.situations[1].key
                raise SoulreadError(f"{key!r:.120} is not a situation of {game.name}, such as {example!r}.")
            entry, label, legal = (
                entries.setdefault(index, {}),
                named.labels[index],
                named.situations[index].legal,
            )
            if entry.keys() & given.keys():
                raise SoulreadError(f"{key!r:.120} is also on line {lines[index]}.")
            for action, chance in given.items():
                check_chance(action, chance, label, legal)
            entry |= given
            lines.setdefault(index, line)
            if is_whole:
                chances(entry, label, legal)
    for index, entry in entries.items():
        with _at(lines[index]):
            chances(entry, named.labels[index], named.situations[index].legal)
    policy = policy_from_entries(named, {named.labels[index]: entry for index, entry in entries.items()})
    return policy if named is game else policy[game.pooled]


@contextmanager
def _at(line: int) -> Iterator[None]:
    try:
        yield
    except SoulreadError as error:
        raise SoulreadError(f"line {line}: {error}") from None


def _numbers(game: Game) -> dict[str, int]:
    """Each information set by OpenSpiel's string, where that is unambiguous, and outside poker by its key."""
    numbers: dict[str, int] = {}
    for index, label in enumerate(map(_plain, game.labels)):
        numbers[label] = -1 if label in numbers else index
    keys = {} if game.spec.is_poker else {_plain(s.key): index for index, s in enumerate(game.situations)}
    return {label: index for label, index in numbers.items() if index >= 0} | keys


def _escaped(cell: str) -> str:
    return f"'{cell}" if NEEDS_APOSTROPHE.match(cell) else cell


def _plain(cell: str) -> str:
    return " ".join((cell.lstrip("'") if NEEDS_APOSTROPHE.match(cell) else cell).split()).lower()


def _is_long(columns: Container[str]) -> bool:
    return "action" in columns and "probability" in columns


def _rows(text: str, game: Game) -> Iterator[tuple[int, str, dict[str, str], bool]]:
    """Each row's line number, situation and cells by action, and whether it holds all of the actions."""
    lines = policy_lines(text, game)
    opening = list(islice(lines, MAX_TITLE_LINES))
    start, separator, columns = _header(opening, game)
    where = columns.pop("situation")
    reader = csv.reader(chain(opening[start:], lines), delimiter=separator, skipinitialspace=True)
    try:
        headings = [cell.strip() for cell in next(reader)]
        for raw in reader:
            if not "".join(raw).strip():
                continue
            cells, line = [cell.strip() for cell in raw], start + reader.line_num
            if cells[0].startswith("#") or cells == headings:
                continue
            if any(cells[len(headings) :]):
                raise SoulreadError(
                    f"line {line} has more cells than the header. Quote a cell that holds {separator!r}."
                )
            cells += [""] * len(headings)
            row = {name: cells[place] for name, place in columns.items()}
            given = {_plain(row["action"]): row["probability"]} if _is_long(row) else row
            yield line, _plain(cells[where]), given, not _is_long(row)
    except csv.Error as error:
        raise SoulreadError(f"line {start + reader.line_num}: {error}.") from None


def _header(lines: list[str], game: Game) -> tuple[int, str, dict[str, int]]:
    actions = dict.fromkeys(map(_plain, game.actions))
    for number, line in enumerate(lines):
        for separator in SEPARATORS:
            cells = map(_plain, next(csv.reader([line], delimiter=separator, skipinitialspace=True), []))
            names = [cell if cell in actions else COLUMNS.get(re.sub("[^a-z]", "", cell)) for cell in cells]
            columns = {name: place for place, name in enumerate(names) if name}
            wanted = ["action", "probability"] if _is_long(columns) else [a for a in actions if a in columns]
            if "situation" in columns and wanted:
                if repeated := [name for name in ("situation", *wanted) if names.count(name) > 1]:
                    raise SoulreadError(f"line {number + 1}: two columns are called {repeated[0]!r}.")
                return number, separator, {name: columns[name] for name in ("situation", *wanted)}
    raise SoulreadError(
        "this is not JSON, an ACPC strategy or a CSV policy, whose header is "
        f"`situation,{','.join(game.actions):.80}` or `{','.join(LONG)}`."
    )


def _number(cell: str, line: int) -> float:
    """A probability has no thousands, so a comma in one is a decimal comma."""
    try:
        return float(cell.removesuffix("%").replace(",", ".") or 0) / (100 if cell.endswith("%") else 1)
    except ValueError:
        raise SoulreadError(f"line {line}: {cell!r:.40} is not a probability.") from None
