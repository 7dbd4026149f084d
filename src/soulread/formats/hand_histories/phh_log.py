"""Reading hold'em hands in the Poker Hand History format. PokerKit replays each, and so checks it."""

import re
import tomllib
import warnings
from collections.abc import Iterator
from dataclasses import fields
from numbers import Number
from pathlib import Path
from typing import Any, NamedTuple

from pokerkit import HandHistory, State, parse_action, parse_value

from soulread.core.errors import SoulreadError
from soulread.core.files import StrPath
from soulread.core.progress import progress
from soulread.formats.lines import numbered_lines

SUFFIXES = (".phh", ".phhs")
VARIANTS = ("NT", "FT")
MAX_HAND_CHARACTERS = 200_000
MAX_PLAYERS = 23  # As many as a deck can serve.
FIELDS = {field.name for field in fields(HandHistory)} - {"automations", "divmod", "rake", "parse_value"}
HEADING = re.compile(r"""\s*\[\s*([\w-]+|"[^"]*"|'[^']*')\s*\]\s*(#.*)?$""")
CARDS_OF = re.compile(r"(?:d dh (?P<dealt>p\d+)|(?P<shown>p\d+) sm) (?P<cards>\w{4})")
FIRST_FIELD = re.compile(r"\s*variant\s*=", re.IGNORECASE)


class HandText(NamedTuple):
    path: Path
    line: int
    text: str


class Replayed(NamedTuple):
    history: HandHistory
    state: State  # At the hand's end.
    names: list[str]


def hand_texts(log: StrPath) -> Iterator[HandText]:
    """Each hand of a file, or of a folder's files. Each is parsed alone, so a bad one spoils no other."""
    if not Path(log).is_dir():
        yield from _split(Path(log))
        return
    paths = sorted(
        path for path in Path(log).rglob("*") if path.suffix.lower() in SUFFIXES and path.is_file()
    )
    for path in progress(paths, "Reading files"):
        yield from _split(path)


def _split(path: Path) -> Iterator[HandText]:
    start, size, lines, has_heading = 1, 0, list[str](), False
    for number, line in numbered_lines(path):
        # A hand of its own may end in tables of user's fields, whose names start with an underscore.
        heading = HEADING.match(line.lstrip("\ufeff"))
        if heading and not heading[1].startswith("_"):
            if has_heading or any(map(FIRST_FIELD.match, lines)):
                yield HandText(path, start, "".join(lines))
            start, size, lines, has_heading = number, 0, ["\n"], True
            continue
        lines.append(line)
        size += len(line)
        if size > MAX_HAND_CHARACTERS:
            raise SoulreadError(
                f"{path}: line {start}: a hand has more than {MAX_HAND_CHARACTERS:,} characters."
            )
    if has_heading or "".join(lines).strip():
        yield HandText(path, start, "".join(lines))


def replay(hand: HandText) -> Replayed:
    """The error names the line and the fault."""
    try:
        with warnings.catch_warnings(record=True) as warned:
            warnings.simplefilter("always")
            history = _history(hand)
            state = _play(history, hand, warned)
    except SoulreadError:
        raise
    except Exception as error:  # PokerKit checks no types, and fails in many ways on a wrong one.
        raise SoulreadError(f"line {hand.line}: it is not a valid hand ({error!s:.200})") from None
    return Replayed(history, state, _names(history, hand.line))


def _history(hand: HandText) -> HandHistory:
    try:
        content = tomllib.loads(hand.text, parse_float=parse_value)
    except tomllib.TOMLDecodeError as error:
        reason, _, place = str(error).partition(" (at ")
        line = (
            int(found[1]) if (found := re.match(r"line (\d+)", place)) else hand.text.rstrip().count("\n") + 1
        )
        raise SoulreadError(f"line {hand.line + line - 1}: it is cut off, or not TOML ({reason})") from None
    given: dict[str, Any] = {key.lower(): value for key, value in content.items() if key.lower() in FIELDS}
    variant = given["variant"] = str(given.get("variant", "")).strip().upper()
    if variant not in VARIANTS:
        raise SoulreadError(f"line {hand.line}: its variant is {variant!r:.20}; hold'em's are NT and FT")
    if missing := [name for name in HandHistory.required_field_names[variant] if name not in given]:
        raise SoulreadError(f"line {hand.line}: it is cut off, or lacks `{missing[0]}`")
    if len(given["starting_stacks"]) > MAX_PLAYERS:
        raise SoulreadError(f"line {hand.line}: it has more than {MAX_PLAYERS} players")
    given["actions"] = list(map(_in_usual_case, given["actions"]))
    return HandHistory(**given)


def _in_usual_case(action: str) -> str:
    words = action.partition("#")[0].lower().split()
    if len(words) > 2 and words[1] in ("dh", "db", "sm"):
        words[-1] = re.sub(r"[tjqka](?=[cdhs?])", lambda rank: rank[0].upper(), words[-1])
    return " ".join(words)


def _play(history: HandHistory, hand: HandText, warned: list[warnings.WarningMessage]) -> State:
    """PokerKit's own replay mends a bad hand by making players fold, and only warns of a card dealt twice."""
    state, known = history.create_state(), dict[str, str]()
    for action in history.actions:
        if found := CARDS_OF.fullmatch(action):
            known.setdefault(found["dealt"] or found["shown"], found["cards"])
    for number, action in enumerate(history.actions):
        words = action.split()
        is_show = words[1:2] == ["sm"]
        # A card that is shown in the end is played as known throughout, so that the right hand wins.
        if words[-1:] == ["????"] and (owner := words[0 if is_show else -2]) in known:
            words[-1] = known[owner]
        try:
            if words and (state.status or not is_show):
                _catch_up(state, is_deal=words[:2] == ["d", "dh"], is_show=is_show)
                parse_action(state, " ".join(words))
        except (ValueError, IndexError):
            raise _fault(hand, history.actions, number, "is not legal there") from None
        if any("not recommended" in str(warning.message) for warning in warned):
            raise _fault(hand, history.actions, number, "deals a card that is already out")
    _catch_up(state, is_deal=False, is_show=False)
    if state.status:
        raise SoulreadError(f"line {hand.line}: its actions stop before the hand is over")
    return state


def _catch_up(state: State, is_deal: bool, is_show: bool) -> None:
    """The steps that a history may leave out, since no one chooses them."""
    while not is_deal and any(state.hole_dealing_statuses):
        state.deal_hole("??")
    while not is_show and state.showdown_index is not None:
        state.show_or_muck_hole_cards(True if all(state.hole_cards[state.showdown_index]) else ())
    if not is_show and state.card_burning_status:
        state.burn_card("??")


def _fault(hand: HandText, actions: list[str], number: int, what: str) -> SoulreadError:
    action, earlier = actions[number], actions[:number].count(actions[number])
    places = [found.start() for found in re.finditer(rf"""["']{re.escape(action)}\s*["'#]""", hand.text)]
    offset = hand.text.count("\n", 0, places[earlier]) if earlier < len(places) else 0
    return SoulreadError(f"line {hand.line + offset}: action {number + 1}, {action!r:.40}, {what}")


def _names(history: HandHistory, line: int) -> list[str]:
    seats = len(history.starting_stacks)
    names = [f"p{seat + 1}" for seat in range(seats)] if history.players is None else history.players
    for name in ("players", "finishing_stacks", "winnings"):
        values, kinds = getattr(history, name), (str, int) if name == "players" else Number
        if values is not None and not (
            isinstance(values, list) and len(values) == seats and all(isinstance(v, kinds) for v in values)
        ):
            raise SoulreadError(f"line {line}: `{name}` must have one entry for each of its {seats} players")
    names = [str(name).strip() for name in names]
    if any(name and names.count(name) > 1 for name in names):
        raise SoulreadError(f"line {line}: two of its players have one name")
    return names
