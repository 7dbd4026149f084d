"""Writing any replayed hand in the Poker Hand History format."""

import json
import re
from collections.abc import Iterable
from typing import Any

from soulread.core.files import StrPath, replacing
from soulread.formats.hand_histories import phh
from soulread.formats.hand_histories.betting import BOARD_SIZES, RIVER
from soulread.formats.hand_histories.hand import FOLD, RAISE, Cards
from soulread.formats.hand_histories.money import UNKNOWN_STACK, digits
from soulread.formats.hand_histories.replay import Replay
from soulread.holdem.cards import card_names

TEXT_DETAILS = (
    "author",
    "event",
    "url",
    "city",
    "region",
    "country",
    "table",
    "time_zone",
    "time_zone_abbreviation",
)
BARE_DETAILS = ("level", "year", "month", "day", "time", "seats", "seat_count")
BARE = re.compile(r"(?:0|[1-9]\d*)|(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d|\[[1-9]\d*(?:, [1-9]\d*)*\]")


def write_phhs(path: StrPath, hands: Iterable[Replay]) -> int:
    """Returns the number of hands written."""
    number = 0
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8", newline="\n") as file:
        for number, played in enumerate(hands, start=1):
            file.write(f"[{number}]\n{hand_text(played)}\n")
    return number


def hand_text(played: Replay) -> str:
    """What PHH has no field for goes in fields of our own, whose names start with an underscore."""
    if played.betting.mucked and played.betting.last_street < RIVER:
        # PHH has every hand turned up at an all-in, and PokerKit refuses a later muck. It seldom matters.
        text = _text(played, mucked=[])
        if phh.read(text).collected == played.collected:
            return text
    return _text(played, played.betting.mucked)


def _text(played: Replay, mucked: list[int]) -> str:
    hand, order = played.hand, -1 if len(played.paid) == 2 else 1
    fields = {
        "variant": _quoted("FT" if hand.big_bet else "NT"),
        "ante_trimming_status": str(hand.trims_antes).lower(),
        "antes": _amounts(hand.antes[::order]),
        "blinds_or_straddles": _amounts(_blinds(played)[::order]),
    }
    if hand.big_bet:
        fields |= {"small_bet": digits(hand.min_bet), "big_bet": digits(hand.big_bet)}
    else:
        fields["min_bet"] = digits(hand.min_bet)
    fields |= {
        "starting_stacks": _amounts(hand.stacks),
        "actions": _quoted(_actions(played, mucked)),
        "players": _quoted(hand.names),
    }
    if hand.venue:
        fields["venue"] = _quoted(hand.venue)
    if hand.number:
        fields["hand"] = (
            hand.number if re.fullmatch(r"0|[1-9]\d{0,17}", hand.number) else _quoted(hand.number)
        )
    if hand.currency:
        fields["currency" if hand.currency.isalpha() else "currency_symbol"] = _quoted(hand.currency)
    fields |= {name: _quoted(str(hand.details[name])) for name in TEXT_DETAILS if name in hand.details}
    bare = {name: str(hand.details.get(name)).replace("'", "") for name in BARE_DETAILS}
    fields |= {name: text for name, text in bare.items() if BARE.fullmatch(text)}
    return "".join(f"{name} = {text}\n" for name, text in (fields | _results(played)).items())


def _results(played: Replay) -> dict[str, str]:
    hand, fields = played.hand, {}
    if played.rake is not None:
        if UNKNOWN_STACK not in hand.stacks:
            ends = [stack + (played.net(seat) or 0) for seat, stack in enumerate(hand.stacks)]
            fields["finishing_stacks"] = _amounts(ends)
        fields |= {"winnings": _amounts(won or 0 for won in played.collected), "_rake": digits(played.rake)}
    if hand.house_money:
        fields["_house_money"] = digits(hand.house_money)
    if hand.side_payments:
        fields["_side_payments"] = _amounts(hand.side_payments)
    last = hand.last_blind
    if hand.owes_full_blind and hand.stacks[last] - hand.antes[last] < max(hand.big_blind, hand.blinds[last]):
        fields["_owes_full_blind"] = "true"
    if max(_blinds(played)[:2]) != hand.big_blind:
        fields["_big_blind"] = digits(hand.big_blind)
    return fields


def _blinds(played: Replay) -> list[int]:
    """The highest blind sets the order of play. A newcomer's is negative, so that it does not."""
    hand, blinds = played.hand, played.hand.blinds.copy()
    last = hand.last_blind
    if hand.owes_full_blind:
        blinds[last] = max(blinds[last], hand.big_blind)
    return [
        -blind
        if seat != last and (seat > last or blind > blinds[last]) and blind >= hand.big_blind
        else blind
        for seat, blind in enumerate(blinds)
    ]


def _actions(played: Replay, mucked: list[int]) -> list[str]:
    betting, last_street = played.betting, played.betting.last_street
    lines = [f"d dh p{seat + 1} {_cards(hole, 2)}" for seat, hole in enumerate(betting.holes)]
    raises = (amount for verb, _, amount, _ in played.hand.actions if verb == RAISE)
    street = 0
    for step in betting.decisions:
        lines += _deals(betting.boards[0], street, step.street)
        deed = f"cbr {digits(next(raises))}" if step.verb == RAISE else "f" if step.verb == FOLD else "cc"
        lines.append(f"p{step.seat + 1} {deed}")
        street = step.street
    if len(betting.standing) > 1:
        for seat in betting.standing:
            is_shown = seat in betting.shown or played.rake is not None
            if seat not in mucked or last_street < RIVER:
                lines.append(f"p{seat + 1} sm {_cards(betting.holes[seat] if is_shown else (), 2)}")
        lines += [line for board in betting.boards for line in _deals(board, last_street, RIVER)]
        lines += [f"p{seat + 1} sm" for seat in dict.fromkeys(mucked) if seat in betting.standing]
    return lines


def _deals(board: Cards, after: int, street: int) -> list[str]:
    parts = [board[BOARD_SIZES[earlier] : BOARD_SIZES[earlier + 1]] for earlier in range(after, street)]
    return [f"d db {_cards(part, len(part))}" for part in parts]


def _cards(cards: Cards, size: int) -> str:
    return card_names(cards).ljust(2 * size, "?")


def _amounts(values: Iterable[int]) -> str:
    return f"[{', '.join(map(digits, values))}]"


def _quoted(value: Any) -> str:
    """JSON's strings are TOML's, but for one control character."""
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
