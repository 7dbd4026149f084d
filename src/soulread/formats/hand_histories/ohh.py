"""Reading Open Hand History JSON."""

import json
import re
from collections import Counter
from decimal import Decimal
from typing import Any

from soulread.core.errors import SoulreadError
from soulread.formats.hand_histories.hand import (
    BOARD,
    CALL,
    CHECK,
    DEAL,
    FOLD,
    MUCK,
    RAISE,
    SHOW,
    BadHand,
    Cards,
    OtherGame,
    Totals,
    read_cards,
)
from soulread.formats.hand_histories.money import amount
from soulread.formats.hand_histories.phh import SYMBOLS
from soulread.formats.hand_histories.replay import Replay
from soulread.formats.hand_histories.seating import Seating

START = SIGN = re.compile(r'\{\s*"ohh"\s*:')
VERBS = {"fold": FOLD, "check": CHECK, "dealtcards": DEAL, "showscards": SHOW, "muckscards": MUCK}
DATE = re.compile(r"(\d{4})-(\d\d)-(\d\d)T(\d\d:\d\d:\d\d)")
_DECODER = json.JSONDecoder(parse_float=Decimal)


def read(text: str) -> Replay:
    try:
        fields = _DECODER.raw_decode(text)[0]["ohh"]
    except json.JSONDecodeError as error:
        raise BadHand(f"it is cut off, or not JSON ({error.msg})", error.lineno - 1) from None
    except RecursionError:
        raise BadHand("its lists are nested too deeply") from None
    try:
        return _replay(fields, raises_are_totals=False)
    except KeyError as error:
        raise BadHand(f"it lacks {error!s:.40}") from None
    except SoulreadError as error:
        # Most writers give what a raise adds, and some its total. The pots add up only in the right reading.
        try:
            return _replay(fields, raises_are_totals=True)
        except (SoulreadError, KeyError):
            raise error from None


def _word(text: str) -> str:
    return re.sub(r"[\s']", "", text).lower()


def _cards(holder: dict[str, Any]) -> Cards:
    return read_cards("".join(holder.get("cards") or ()))


def _replay(fields: dict[str, Any], raises_are_totals: bool) -> Replay:
    if _word(fields["game_type"]) != "holdem":
        raise OtherGame(f"its game is {fields['game_type']!r:.30}")
    table, names, limit = Seating(), {}, fields.get("bet_limit") or {}
    table.button, big_blind = int(fields["dealer_seat"]), amount(fields["big_blind_amount"])
    cap = amount(limit.get("bet_cap") or 0)
    for player in fields["players"]:
        names[player["id"]], stack = str(player["name"]).strip(), amount(player["starting_stack"])
        table.sit(names[player["id"]], int(player["seat"]), min(stack, cap or stack))
    house_money = sum(
        _read_round(table, names, street, big_blind, raises_are_totals) for street in fields["rounds"]
    )
    pots = fields["pots"]
    for win in (win for pot in pots for win in pot["player_wins"]):
        name, won = names[win["player_id"]], amount(win["win_amount"])
        table.collected[name] += won
        if win.get("cashout_amount"):
            table.side_payments[name] += amount(win["cashout_amount"]) - won
    fees = sum(amount(pot.get(fee) or 0) for pot in pots for fee in ("rake", "jackpot"))
    details: dict[str, Any] = {"table": fields["table_name"]} if fields.get("table_name") else {}
    if date := DATE.match(str(fields.get("start_date_utc"))):
        details |= {"year": int(date[1]), "month": int(date[2]), "day": int(date[3]), "time": date[4]}
        details["time_zone_abbreviation"] = "UTC"
    currency = "" if fields.get("tournament") else str(fields.get("currency") or "")
    return table.replay(
        Totals(
            pot=sum(amount(pot["amount"]) for pot in pots),
            rake=fees if any("rake" in pot for pot in pots) else None,
        ),
        details,
        big_blind=big_blind,
        min_bet=big_blind,
        big_bet=2 * big_blind if limit.get("bet_type") == "FL" else 0,
        house_money=house_money,
        venue=str(fields.get("site_name") or ""),
        number=str(fields.get("game_number") or ""),
        currency=SYMBOLS.get(currency, currency),
    )


def _read_round(
    table: Seating, names: dict[Any, str], street: dict[str, Any], big_blind: int, raises_are_totals: bool
) -> int:
    """Returns what the site added to the pot."""
    house_money, bets = 0, Counter[str]()
    if is_dealt := _word(street["street"]) in ("flop", "turn", "river"):
        table.act((0, street["street"]), BOARD, cards=_cards(street))
    for action in street.get("actions") or ():
        kind, money = _word(action["action"]), amount(action.get("amount") or 0)
        if kind == "addedtopot":
            house_money += money
            continue
        name = names[action["player_id"]]
        place = 0, f"{street['street']}: {name} {action['action']}"
        posted = 0 if is_dealt else table.blinds[name]
        if kind in VERBS:
            if kind != "dealtcards" or _cards(action):
                table.act(place, VERBS[kind], name, cards=_cards(action))
        elif kind == "call":
            bets[name] += money
            table.act(place, CALL, name, money)
        elif kind in ("bet", "raise"):
            bets[name] = money - posted if raises_are_totals else bets[name] + money
            table.act(place, RAISE, name, bets[name] + posted)
        elif kind == "postsb":
            table.post_small_blind(name, money)
        elif kind in ("postbb", "postextrablind"):
            table.post_big_blind(name, money, big_blind)
        elif kind == "straddle":
            table.post_straddle(name, money if raises_are_totals else posted + money)
        elif kind in ("postante", "postdead"):
            (table.antes if kind == "postante" else table.dead)[name] += money
    return house_money
