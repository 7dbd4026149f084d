"""Names for the actions and situations of a game that only OpenSpiel describes."""

import re
from collections import Counter
from collections.abc import Sequence

from soulread.games.description import ACTIONS

PLAYER_PREFIX = re.compile(
    r"^(\[P\d+\]|P(layer)?[ :]*\d+([:,]? |(?=\())|player=-?\d+ (move=)?)", re.IGNORECASE
)
# The conversion of a simultaneous game adds this line. Whoever reads a situation knows whose turn it is.
TURN_LINE = re.compile(r"^Current player: -?\d+$", re.MULTILINE)


def printable(text: str) -> str:
    """On one line, with single spaces."""
    return " ".join((text if text.isprintable() else re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text)).split())


def one_line(state: str) -> str:
    """An information state's lines, joined by semicolons."""
    return "; ".join(filter(None, map(printable, state.splitlines())))


def state_text(state: str) -> str:
    """An information state as a player or a language model is told it."""
    return one_line(TURN_LINE.sub("", state))


def told_state(key: str) -> str:
    """A situation's key, without what only says whose turn it is."""
    return re.sub(r"^(seat \d: )?(Current player: \d(; |$))?", "", key) or "start"


def action_names(texts: Sequence[str], numbers: Sequence[int]) -> tuple[str, ...]:
    """`[P0]Bid: 2` becomes `Bid 2`. Names that differ in no more than letter case get OpenSpiel's number."""
    names = [printable(PLAYER_PREFIX.sub("", text).replace(": ", " ")) for text in texts]
    counts = Counter(name.lower() for name in names)
    return tuple(
        name if name and counts[name.lower()] == 1 else f"{name} ({number})".strip()
        for name, number in zip(names, numbers, strict=True)
    )


def action_column(action: str) -> str:
    """Where a probability table holds an action. Brackets keep any game's names apart from other columns."""
    return action if action in ACTIONS else f"[{action}]"


def situation_keys(seats: Sequence[int], states: Sequence[str]) -> list[str]:
    """One line for each information set. They differ in more than letter case, whatever the states do."""
    keys = [one_line(state) or "start" for state in states]
    counts = Counter(map(str.lower, keys))
    keys = [k if counts[k.lower()] == 1 else f"seat {s}: {k}" for s, k in zip(seats, keys, strict=True)]
    counts = Counter(map(str.lower, keys))
    return [key if counts[key.lower()] == 1 else f"{key} ({number})" for number, key in enumerate(keys)]
