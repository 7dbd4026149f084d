"""Reading PokerStars' text hand histories, and GGPoker's dialect of them."""

import re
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
    Cancelled,
    Cards,
    OtherGame,
    Totals,
    read_cards,
)
from soulread.formats.hand_histories.money import written_amount as money
from soulread.formats.hand_histories.replay import Replay
from soulread.formats.hand_histories.seating import Seating

TITLE = r"(PokerStars|Poker|GGPoker) (?:[A-Z]\w+ ){0,2}(?:Hand|Game) #(\w+):"
START = re.compile(rf"\n[ \t]*{TITLE}")
SIGN = re.compile(rf"^[ \t]*{TITLE}", re.MULTILINE)
GAME = re.compile(r"(?<!6\+ )Hold\W?em (No Limit|Pot Limit|Limit)")
STAKES = re.compile(r"[( ](([^\w\s(]?)\d[\d,.]*)/([^\w\s]?\d[\d,.]*)")
CAP = re.compile(r" - (\S+) Cap\b")
DATE = re.compile(r"(\d{4})/(\d\d)/(\d\d) (\d\d?:\d\d:\d\d)(?: ([A-Z]+))?")
TABLE = re.compile(r"Table ['\u2018\u2019](.*)['\u2019] .*Seat #(\d+) is the button")
SEAT = re.compile(r"Seat (\d+): (.+) \((\S+) in chips")
STREET = re.compile(r"\*\*\* (?:\w+ )?(?:FLOP|TURN|RIVER) \*\*\*(?: \[([\w ]+)\])?.* \[([\w ]+)\]$")
DEALT = re.compile(r"Dealt to (.+) \[([^\[\]]+)\]$")
UNCALLED = re.compile(r"Uncalled bet \((\S+)\) returned to ")
PAID = re.compile(
    r"(.+) (?:collected (\S+) from [\w -]*pot[\d -]*|cashed out the hand for (\S+)(?: \|[^:]*)?)$"
)
OUTCOME = re.compile(r"Seat (\d+): .* (?:mucked|showed) \[([^\[\]]+)\](.*)")
FEES = re.compile(r"\| \w+ (\S+)")
IN_BRACKETS = re.compile(r"\(([^()]+)\)$")
SIDE_PAYMENTS = {"Receives Cashout": 1, "Pays Cashout Risk": -1, "get compensation": 1, "pay premium": -1}


def read(text: str) -> Replay:
    first, *lines = map(str.strip, text.split("\n"))
    reader = _Reader(first)
    for offset, line in enumerate(lines, start=1):
        try:
            if line:
                reader.read(line, offset)
        except Cancelled:
            raise
        except SoulreadError as error:
            raise BadHand(str(error), offset) from None
        except IndexError:
            raise BadHand(f"{line!r:.70} is cut off", offset) from None
    return reader.replay()


class _Reader:
    """Lines that move no money, such as chat, are passed over. The hand's totals show if one did."""

    def __init__(self, first: str) -> None:
        title, game = SIGN.match(first), GAME.search(first)
        if not game and DATE.search(first):
            raise OtherGame(f"it is {first!r:.100}")
        if not (title and game and (stakes := STAKES.search(first, game.end()))):
            raise BadHand("its first line is cut off, or gives no game and stakes")
        self.venue, self.number = "PokerStars" if title[1] == "PokerStars" else "GGPoker", title[2]
        self.stakes, self.currency = (money(stakes[1]), money(stakes[3])), stakes[2]
        self.is_limit = game[1] == "Limit"
        self.big_blind = self.stakes[0 if self.is_limit else 1]  # Limit's stakes are its two bets.
        self.cap = money(cap[1]) if (cap := CAP.search(first, game.end())) else None
        self.details: dict[str, Any] = {}
        if date := DATE.search(first):
            self.details = {"year": int(date[1]), "month": int(date[2]), "day": int(date[3])}
            self.details["time"] = date[4].zfill(8)
            self.details |= {"time_zone_abbreviation": date[5]} if date[5] else {}
        self.table, self.totals, self.house_money = Seating(), Totals(uncalled=0), 0
        self.board: set[int] = set()
        self.odd_names: tuple[str, ...] = ()  # A line about `a: folds` is no deed of `a`.
        self.in_summary = False

    def read(self, line: str, offset: int) -> None:
        name, _, deed = line.rpartition(": ")
        if name in self.table.seats and not self.in_summary and not line.startswith(self.odd_names):
            self._read_deed(name, deed, (offset, line))
        elif line.startswith("***"):
            self.in_summary |= line.startswith("*** SUMMARY")
            if found := STREET.match(line):
                self._read_board(read_cards(found[1] or ""), read_cards(found[2]), (offset, line))
        elif self.in_summary:
            self._read_summary(line, offset)
        elif not (self.table.blinds or self.table.actions) and (found := SEAT.match(line)):
            self.table.sit(found[2], int(found[1]), min(money(found[3]), self.cap or money(found[3])))
            self.odd_names += (f"{found[2]} ",) if ": " in found[2] else ()
        elif (found := DEALT.match(line)) and found[1] in self.table.seats:
            self.table.act((offset, line), DEAL, found[1], cards=read_cards(found[2]))
        elif found := UNCALLED.match(line):
            self.totals = self.totals._replace(uncalled=(self.totals.uncalled or 0) + money(found[1]))
        elif (found := PAID.match(line)) and found[1] in self.table.seats:
            (self.table.collected if found[2] else self.table.side_payments)[found[1]] += money(
                found[2] or found[3]
            )
        elif self.table.button is None and (found := TABLE.match(line)):
            self.details["table"], self.table.button = found[1], int(found[2])
        elif line.startswith("Cash Drop to Pot :"):
            self.house_money += money(line.split()[-1])
        elif line == "Hand cancelled":
            raise Cancelled("the site cancelled it")

    def _read_deed(self, name: str, deed: str, place: tuple[int, str]) -> None:
        table, words = self.table, deed.partition(" and ")[0].split()
        verb = words[0]
        if verb == "folds":
            table.act(place, FOLD, name)
        elif verb == "checks":
            table.act(place, CHECK, name)
        elif verb == "calls":
            table.act(place, CALL, name, money(words[1]))
        elif verb in ("bets", "raises"):
            table.act(place, RAISE, name, money(words[1 if verb == "bets" else 3]))
        elif verb in ("posts", "straddle"):
            self._read_post(name, words[:-1], money(words[-1]))
        elif verb == "mucks":
            table.act(place, MUCK, name)
        elif sign := next((sign for start, sign in SIDE_PAYMENTS.items() if deed.startswith(start)), 0):
            table.side_payments[name] += sign * money(IN_BRACKETS.findall(deed)[0])
        if verb in ("shows", "folds") and "[" in deed:
            cards = read_cards(deed.partition("[")[2].partition("]")[0])
            table.act(place, SHOW if verb == "shows" else DEAL, name, cards=cards)

    def _read_post(self, name: str, words: list[str], posted: int) -> None:
        table = self.table
        if "ante" in words:
            table.antes[name] += posted
        elif "straddle" in words:
            table.post_straddle(name, posted)
        elif "big" in words:
            if self.is_limit and not table.big_blind and "&" not in words and posted == self.stakes[1]:
                self.big_blind = posted  # Some limit games name their blinds instead.
            table.post_big_blind(name, posted, self.big_blind)
        elif "small" in words:
            table.post_small_blind(name, posted)
        else:
            table.dead[name] += posted

    def _read_board(self, earlier: Cards, new: Cards, place: tuple[int, str]) -> None:
        if not self.board.issuperset(earlier):
            raise BadHand(f"{place[1]!r:.70} changes the board")
        if "*** SECOND" in place[1] and self.board.issuperset(new):  # A street that both runs share.
            return
        self.board.update(new)
        self.table.act(place, BOARD, cards=new)

    def _read_summary(self, line: str, offset: int) -> None:
        table = self.table
        if line.startswith("Total pot "):
            fees = list(map(money, FEES.findall(line)))
            self.totals = self.totals._replace(pot=money(line.split()[2]), rake=sum(fees) if fees else None)
        elif found := OUTCOME.match(line):
            name = next((name for name, seat in table.seats.items() if seat[0] == int(found[1])), line)
            table.act((offset, line), DEAL, name, cards=read_cards(found[2]))
            if "pot not awarded" in found[3]:  # The site keeps the winnings of a player who cashed out.
                kept = sum(map(money, re.findall(r"won \((\S+)\)", found[3]))) - table.collected[name]
                table.collected[name] += kept
                table.side_payments[name] -= kept

    def replay(self) -> Replay:
        if self.totals.pot is None:
            raise BadHand("it is cut off before its summary")
        return self.table.replay(
            self.totals,
            self.details,
            big_blind=self.big_blind,
            min_bet=self.big_blind,
            big_bet=2 * self.big_blind if self.is_limit else 0,
            house_money=self.house_money,
            venue=self.venue,
            number=self.number,
            currency=self.currency,
        )
