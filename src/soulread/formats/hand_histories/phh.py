"""Reading hold'em hands in the Poker Hand History format."""

import operator
import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any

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
    read_cards,
)
from soulread.formats.hand_histories.money import amount, stack
from soulread.formats.hand_histories.phh_fields import read_fields
from soulread.formats.hand_histories.replay import Replay, replay

SUFFIXES = (".phh", ".phhs")
# A table whose name starts with an underscore holds a user's own fields, and starts no hand.
START = re.compile(r"""\n[ \t]*\[[ \t]*(?!_)(?:[\w-]+|"[^"\n]*"|'[^'\n]*')[ \t]*\][ \t]*(?:#.*)?(?=\n|\Z)""")
SIGN = re.compile(r"^[ \t]*variant[ \t]*=", re.IGNORECASE | re.MULTILINE)
BET_SIZES = {"NT": ("min_bet",), "FT": ("small_bet", "big_bet")}
OTHER_VARIANTS = ("NS", "PO", "FO/8", "F7S", "F7S/8", "FR", "N2L1D", "F2L3D", "FB")
ACTION = re.compile(
    r"p(?P<seat>\d{1,2}) (?P<verb>f|cc|cbr|sm)(?: (?P<rest>\S+))?"
    r"|d (?:db|dh p(?P<dealt>\d{1,2})) (?P<cards>\S+)"
)
SYMBOLS = {"USD": "$", "EUR": "€", "GBP": "£"}


def read(text: str) -> Replay:
    heading = START.match("\n" + text)
    fields = read_fields(text[heading.end() - 1 :] if heading else text)
    try:
        return replay(to_hand(fields))
    except IllegalAction as error:
        written = [action for action in fields["actions"] if _action(action)]
        action, earlier = written[error.index], written[: error.index].count(written[error.index])
        places = [found.start() for found in re.finditer(rf"""["']{re.escape(action)}["']""", text)]
        offset = text.count("\n", 0, places[earlier]) if earlier < len(places) else 0
        raise BadHand(f"action {error.index + 1}, {action!r:.40}, {error}", offset) from None


def to_hand(fields: dict[str, Any]) -> Hand:
    variant = str(fields.get("variant", "")).strip().upper()
    if variant in OTHER_VARIANTS:
        raise OtherGame(f"its variant is {variant!r}; hold'em's are NT and FT")
    if variant and variant not in BET_SIZES:
        raise BadHand(f"its variant is {variant!r:.20}; hold'em's are NT and FT")
    for name in (
        "variant",
        "antes",
        "blinds_or_straddles",
        *BET_SIZES.get(variant, ()),
        "starting_stacks",
        "actions",
    ):
        if fields.get(name, "") == "":
            raise BadHand(f"it is cut off, or lacks `{name}`")
    if not isinstance(fields["starting_stacks"], list) or not isinstance(fields["actions"], list):
        raise BadHand("`starting_stacks` and `actions` must be lists")
    size = len(fields["starting_stacks"])
    if not 2 <= size <= MAX_PLAYERS:
        raise BadHand(f"it has {size} players, and a table seats 2 to {MAX_PLAYERS}")
    sizes = [_amount(fields, name) for name in BET_SIZES[variant]]
    antes, blinds = _forced(fields, "antes", size), _forced(fields, "blinds_or_straddles", size)
    big_blind = max(blinds[:2]) if max(blinds[:2]) > 0 else sizes[0]
    if size == 2:  # The format lists the small blind first, though the big blind is the first player.
        antes, blinds = antes[::-1], blinds[::-1]
    stacks, owes_full_blind = (
        _each(fields, "starting_stacks", size, stack) or [],
        _is_set(fields, "_owes_full_blind"),
    )
    # The highest blind acts last. PokerKit, which defines the format, goes by what a short stack could post.
    posted = (
        blinds
        if owes_full_blind
        else list(map(min, blinds, map(operator.sub, stacks, map(min, antes, stacks))))
    )
    currency = str(fields.get("currency") or fields.get("currency_symbol", ""))
    return Hand(
        names=_each(fields, "players", size, _name) or [f"p{seat + 1}" for seat in range(size)],
        stacks=stacks,
        antes=antes,
        blinds=list(map(abs, blinds)),  # A newcomer's blind is negative, and leaves the order of play alone.
        last_blind=size - 1 - posted[::-1].index(max(posted)),
        big_blind=abs(_amount(fields, "_big_blind")) if "_big_blind" in fields else big_blind,
        min_bet=sizes[0],
        big_bet=sizes[1] if variant == "FT" else 0,
        actions=list(filter(None, map(_action, fields["actions"]))),
        trims_antes=_is_set(fields, "ante_trimming_status"),
        owes_full_blind=owes_full_blind,
        totals=Totals(
            collected=_each(fields, "winnings", size, amount),
            finishing_stacks=_each(fields, "finishing_stacks", size, stack),
            rake=_amount(fields, "_rake") if "_rake" in fields else None,
        ),
        house_money=abs(_amount(fields, "_house_money")) if "_house_money" in fields else 0,
        side_payments=_each(fields, "_side_payments", size, amount) or (),
        venue=str(fields.get("venue", "")),
        number=str(fields.get("hand", "")),
        currency=SYMBOLS.get(currency, currency),
        has_names="players" in fields,
        details=fields,
    )


def _amount(fields: dict[str, Any], name: str) -> int:
    try:
        return amount(fields[name])
    except SoulreadError as error:
        raise BadHand(f"it is not a valid hand (`{name}`: {error})") from None


def _is_set(fields: dict[str, Any], name: str) -> bool:
    return fields.get(name) in (True, "true")


def _name(value: object) -> str:
    return str(value).strip()


def _each(fields: dict[str, Any], name: str, size: int, convert: Callable[[Any], Any]) -> list[Any] | None:
    if (values := fields.get(name)) is None:
        return None
    if not isinstance(values, list) or len(values) != size:
        raise BadHand(f"`{name}` must have one entry for each of its {size} players")
    return list(map(convert, values))


def _forced(fields: dict[str, Any], name: str, size: int) -> list[int]:
    """One number stands for every seat, and a short list for the first seats."""
    if not isinstance(values := fields[name], list):
        return [_amount(fields, name)] * size
    return [*map(amount, values[:size]), *[0] * (size - len(values))]


@lru_cache(maxsize=2**15)
def _action(text: str) -> Action | None:
    """None for a mere comment."""
    if not (words := str(text).partition("#")[0].lower().split()):
        return None
    if found := ACTION.fullmatch(" ".join(words)):
        verb, rest, seat = found["verb"], found["rest"], int(found["seat"] or found["dealt"] or 1) - 1
        if not verb:
            return Action(DEAL if found["dealt"] else BOARD, seat, cards=read_cards(found["cards"]))
        if verb == "sm":
            return Action(SHOW, seat, cards=read_cards(rest.strip("-"))) if rest else Action(MUCK, seat)
        if verb == "cbr" and rest:
            return Action(RAISE, seat, amount(rest))
        if verb != "cbr" and not rest:
            return Action(FOLD if verb == "f" else CALL, seat)
    raise BadHand(f"{text!r:.40} is not an action of hold'em")
