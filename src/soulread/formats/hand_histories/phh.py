"""Reading hold'em hands in the Poker Hand History format."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import repeat
from operator import sub
from typing import Any, NamedTuple

from soulread.core.errors import SoulreadError
from soulread.formats.hand_histories.hand import (
    BOARD,
    CALL,
    DEAL,
    FOLD,
    MAX_PLAYERS,
    MUCK,
    RAISE,
    SHOW,
    Action,
    BadHand,
    Hand,
    IllegalAction,
    OtherGame,
    Totals,
    action,
    read_cards,
)
from soulread.formats.hand_histories.memo import memoized
from soulread.formats.hand_histories.money import amount, stack
from soulread.formats.hand_histories.phh_fields import read_fields
from soulread.formats.hand_histories.replay import Replay, replay

SUFFIXES = (".phh", ".phhs")
# A table whose name starts with an underscore holds a user's own fields, and starts no hand.
START = re.compile(r"""\n[ \t]*\[[ \t]*(?!_)(?:[\w-]+|"[^"\n]*"|'[^'\n]*')[ \t]*\][ \t]*(?:#.*)?(?=\n|\Z)""")
HEADING = re.compile(START.pattern.removeprefix(r"\n"))
SIGN = re.compile(r"^[ \t]*variant[ \t]*=", re.IGNORECASE | re.MULTILINE)
BET_SIZES = {"NT": ("min_bet",), "FT": ("small_bet", "big_bet")}
STAKES = ("variant", "antes", "blinds_or_straddles", "min_bet", "small_bet", "big_bet", "_big_blind")
RESULTS = frozenset(("winnings", "finishing_stacks", "_rake", "_house_money", "_side_payments"))
TRUE = (True, "true")
OTHER_VARIANTS = ("NS", "PO", "FO/8", "F7S", "F7S/8", "FR", "N2L1D", "F2L3D", "FB")
ACTION = re.compile(
    r"p(?P<seat>\d{1,2}) (?P<verb>f|cc|cbr|sm)(?: (?P<rest>\S+))?"
    r"|d (?:db|dh p(?P<dealt>\d{1,2})) (?P<cards>\S+)"
)
NO_TOTALS = Totals()
UNNAMED = [f"p{seat + 1}" for seat in range(MAX_PLAYERS)]
SYMBOLS = {"USD": "$", "EUR": "€", "GBP": "£"}


def read(text: str) -> Replay:
    heading = HEADING.match(text)
    fields = read_fields(text[heading.end() :] if heading else text)
    try:
        return replay(to_hand(fields))
    except IllegalAction as error:
        written = fields["actions"]
        index = [index for index, one in enumerate(written) if _action(one)][error.index]
        illegal, earlier = written[index], written[:index].count(written[index])
        places = [found.start() for found in re.finditer(rf"""["']{re.escape(illegal)}["']""", text)]
        offset = text.count("\n", 0, places[earlier]) if earlier < len(places) else 0
        raise BadHand(f"action {index + 1}, {illegal!r:.40}, {error}", offset) from None


class Stakes(NamedTuple):
    antes: tuple[int, ...]
    blinds: tuple[int, ...]  # A newcomer's is negative, and leaves the order of play alone.
    posted: tuple[int, ...]  # The blinds without their signs.
    last_blind: int
    big_blind: int
    min_bet: int
    big_bet: int


def to_hand(fields: dict[str, Any]) -> Hand:
    get, listed = fields.get, fields.get("starting_stacks")
    antes, blinds, posted, last_blind, big_blind, min_bet, big_bet = _stakes(
        len(listed) if isinstance(listed, tuple) else 0,
        get("variant"),
        get("antes"),
        get("blinds_or_straddles"),
        get("min_bet"),
        get("small_bet"),
        get("big_bet"),
        get("_big_blind"),
    )
    if not isinstance(actions := get("actions"), tuple):
        raise BadHand("it is cut off, or lacks `actions`")
    stacks, owes_full_blind = list(map(stack, listed or ())), get("_owes_full_blind") in TRUE
    if stacks[last_blind] < antes[last_blind] + blinds[last_blind] and not owes_full_blind:
        # PokerKit, which defines the format, lets the highest blind that was really posted act last.
        room = map(max, map(sub, stacks, antes), repeat(0))
        last_blind = _last_highest(list(map(min, blinds, room)))
    names = _each(fields, "players", len(stacks), _name)
    currency = str(get("currency") or get("currency_symbol", ""))
    hand = Hand(  # In the order of its fields, since keywords take twice as long.
        names or UNNAMED[: len(stacks)],
        stacks,
        list(antes),
        list(posted),
        last_blind,
        big_blind,
        min_bet,
        list(filter(None, map(_action, actions))),
        big_bet,
        get("ante_trimming_status") in TRUE,
        owes_full_blind,
        NO_TOTALS,
        0,
        (),
        str(get("venue", "")),
        str(get("hand", "")),
        SYMBOLS.get(currency, currency),
        bool(names),
        fields,
    )
    if not RESULTS.isdisjoint(fields):
        _read_results(hand, fields)
    return hand


@lru_cache(maxsize=1024)
def _stakes(size: int, *values: Any) -> Stakes:
    fields = {name: value for name, value in zip(STAKES, values, strict=True) if value is not None}
    variant = str(fields.get("variant", "")).strip().upper()
    if variant in OTHER_VARIANTS:
        raise OtherGame(f"its variant is {variant!r}; hold'em's are NT and FT")
    if "variant" in fields and variant not in BET_SIZES:
        raise BadHand(f"its variant is {variant!r:.20}; hold'em's are NT and FT")
    for name in ("variant", "antes", "blinds_or_straddles", *BET_SIZES.get(variant, ())):
        if name not in fields:
            raise BadHand(f"it is cut off, or lacks `{name}`")
    if not 2 <= size <= MAX_PLAYERS:
        raise BadHand(f"it is cut off, or lacks `starting_stacks` for 2 to {MAX_PLAYERS} players")
    min_bet, big_bet, *_ = *(_amount(fields, name) for name in BET_SIZES[variant]), 0
    antes, blinds = _forced(fields, "antes", size), _forced(fields, "blinds_or_straddles", size)
    big_blind = max(blinds[:2]) if max(blinds[:2]) > 0 else min_bet
    if "_big_blind" in fields:
        big_blind = _amount(fields, "_big_blind")
    if size == 2:  # The format lists the small blind first, though the big blind is the first player.
        antes, blinds = antes[::-1], blinds[::-1]
    return Stakes(antes, blinds, tuple(map(abs, blinds)), _last_highest(blinds), big_blind, min_bet, big_bet)


@memoized
def _name(written: object) -> str:
    return str(written).strip()


def _last_highest(blinds: Sequence[int]) -> int:
    return len(blinds) - 1 - blinds[::-1].index(max(blinds))


def _read_results(hand: Hand, fields: dict[str, Any]) -> None:
    size = len(hand.stacks)
    hand.totals = Totals(
        _each(fields, "winnings", size, amount) if "winnings" in fields else None,
        _each(fields, "finishing_stacks", size, stack),
    )
    if "_rake" in fields:
        hand.totals = hand.totals._replace(rake=_amount(fields, "_rake"))
    if "_house_money" in fields:
        hand.house_money = abs(_amount(fields, "_house_money"))
    if "_side_payments" in fields:
        hand.side_payments = _each(fields, "_side_payments", size, amount) or ()


def _amount(fields: dict[str, Any], name: str) -> int:
    try:
        return amount(fields[name])
    except SoulreadError as error:
        raise BadHand(f"it is not a valid hand (`{name}`: {error})") from None


def _each(fields: dict[str, Any], name: str, size: int, convert: Callable[[Any], Any]) -> list[Any] | None:
    if (values := fields.get(name)) is None:
        return None
    if not isinstance(values, tuple) or len(values) != size:
        raise BadHand(f"`{name}` must have one entry for each of its {size} players")
    return list(map(convert, values))


def _forced(fields: dict[str, Any], name: str, size: int) -> tuple[int, ...]:
    """One number stands for every seat, and a short list for the first seats."""
    if not isinstance(values := fields[name], tuple):
        return (_amount(fields, name),) * size
    return (*map(amount, values[:size]), *[0] * (size - len(values)))


@memoized
def _action(text: str) -> Action | None:
    """None for what tells nothing: a comment, or a deal of hidden cards."""
    if not (words := str(text).partition("#")[0].lower().split()):
        return None
    if found := ACTION.fullmatch(" ".join(words)):
        verb, rest, seat = found["verb"], found["rest"], int(found["seat"] or found["dealt"] or 1) - 1
        if found["dealt"] and found["cards"] == "????":
            return None
        if not verb:
            return action(DEAL if found["dealt"] else BOARD, seat, cards=read_cards(found["cards"]))
        if verb == "sm":
            return action(SHOW, seat, cards=read_cards(rest.strip("-"))) if rest else action(MUCK, seat)
        if verb == "cbr" and rest:
            return action(RAISE, seat, amount(rest))
        if verb != "cbr" and not rest:
            return action(FOLD if verb == "f" else CALL, seat)
    raise BadHand(f"{text!r:.40} is not an action of hold'em")
