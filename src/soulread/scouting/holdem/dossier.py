"""One pass over a hold'em log: all that it says about one player, or the list of its players."""

import unicodedata
from collections import Counter, defaultdict, deque
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from functools import partial
from itertools import repeat
from operator import add
from typing import Any

from soulread.core.errors import SoulreadError
from soulread.core.files import StrPath
from soulread.formats.hand_histories.hand import Cards
from soulread.formats.hand_histories.log import HandLog
from soulread.formats.hand_histories.money import chips
from soulread.formats.hand_histories.reading import LeftOut
from soulread.formats.hand_histories.replay import Replay
from soulread.formats.match_logs.match_log import find_player
from soulread.holdem.cards import RANKS
from soulread.scouting.holdem.counts import PFR, VPIP, YES, events, positions
from soulread.scouting.holdem.heads_up.hands import MOST_HANDS, HeadsUpHand, heads_up_hand
from soulread.scouting.holdem.leaks import Leaks
from soulread.scouting.holdem.spots import chances
from soulread.scouting.holdem.statistics import Everyone, Place, Statistics
from soulread.scouting.holdem.winnings import Winnings

MAX_LISTED_PLAYERS = 500_000


@dataclass(eq=False)
class HoldemDossier:
    player: str
    everyone: Everyone = field(default_factory=Everyone)
    left_out: LeftOut = field(default_factory=LeftOut)
    winnings: Winnings = field(default_factory=Winnings)
    statistics: Statistics = field(default_factory=Statistics)
    leaks: Leaks = field(default_factory=Leaks)
    starting_hands: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    heads_up: deque[HeadsUpHand] = field(default_factory=partial(deque, maxlen=MOST_HANDS))

    def add(self, played: Replay, seat: int, position: str, own: list[int]) -> None:
        """`own` is the seat's events."""
        self.winnings.add(played, seat)
        self.statistics.add((len(played.paid), position), own)
        for chance in chances(played, seat, position):
            self.leaks.add(chance)
        if hand := heads_up_hand(played, seat):
            self.heads_up.append(hand)
        hole = played.betting.holes[seat]
        if len(hole) == 2 and (VPIP in own or VPIP + YES in own):
            counts = self.starting_hands[starting_hand(hole)]
            counts["seen"] += 1
            counts["played"] += VPIP + YES in own
            counts["raised"] += PFR + YES in own

    def merge(self, later: "HoldemDossier") -> None:
        self.winnings.merge(later.winnings)
        self.statistics.merge(later.statistics)
        self.leaks.merge(later.leaks)
        self.heads_up += later.heads_up
        for name, counts in later.starting_hands.items():
            self.starting_hands[name].update(counts)

    def summary(self) -> dict[str, Any]:
        by_size, by_position = self.statistics.rows(self.player, self.everyone)
        return {
            "game": "holdem",
            "player": self.player,
            "hands": len(self.winnings.plain),
            **asdict(self.left_out),
            **self.winnings.summary(),
            "leaks": self.leaks.rows(),
            "statistics": by_size,
            "positions": by_position,
            "starting_hands": [{"hand": name, **own} for name, own in sorted(self.starting_hands.items())],
        }


def starting_hand(hole: Cards) -> str:
    """Such as `AKs`, `T9o` or `55`."""
    high, low = max(hole), min(hole)
    suits = "" if high // 4 == low // 4 else "s" if high % 4 == low % 4 else "o"
    return RANKS[high // 4] + RANKS[low // 4] + suits


def read_holdem_player(log: StrPath, player: str, skip_bad: bool = False) -> HoldemDossier:
    player = unicodedata.normalize("NFC", player)
    hands, everyone, wanted = HandLog(log, skip_bad), Everyone(), player.strip().casefold()
    dossiers: dict[str, HoldemDossier] = {}  # Several names may differ only in letter case.
    for own, others in hands.summarised(partial(_study, wanted)):
        everyone.merge(others)
        for name, dossier in own.items():
            dossiers.setdefault(name, HoldemDossier(name, everyone, hands.left_out)).merge(dossier)
    return dossiers[find_player(player, {*dossiers, *everyone.by_player} - {""})]


def _study(wanted: str, hands: Iterator[Replay]) -> tuple[dict[str, HoldemDossier], Everyone]:
    dossiers: dict[str, HoldemDossier] = {}
    names, places, found = list[str](), list[Place](), list[list[int]]()
    for played in hands:
        seated, by_seat = positions(played.hand), events(played)
        names += played.hand.names
        places += zip(repeat(len(seated)), seated)
        found += by_seat
        for seat, name in enumerate(played.hand.names):
            if name.casefold() == wanted and name:
                if name not in dossiers:
                    dossiers[name] = HoldemDossier(name)
                dossiers[name].add(played, seat, seated[seat], by_seat[seat])
    return dossiers, Everyone.of(names, places, found)


def _add_up(hands: Iterator[Replay]) -> tuple[Counter[str], dict[tuple[str, str], list[Any]]]:
    """By player and currency: hands, hands with a known result, money and big blinds."""
    notes = Counter[str]()
    sums: dict[tuple[str, str], list[Any]] = defaultdict([0, 0, 0, 0.0].copy)
    for played in hands:
        hand = played.hand
        notes["hands"] += 1
        notes["unknown_winner"] += None in played.collected
        notes["overruled"] += played.is_overruled
        notes["pots_before_rake" if played.rake is None else "pots_after_rake"] += 1
        for seat, name in enumerate(hand.names):
            own = sums[name, hand.currency]
            own[0] += 1
            if (net := played.net(seat)) is not None:
                own[1:] = own[1] + 1, own[2] + net, own[3] + net / hand.big_blind
    return notes, sums


def list_players(log: StrPath, skip_bad: bool = False) -> dict[str, Any]:
    """A row for each player and currency, those with most hands first."""
    hands, (notes, sums) = HandLog(log, skip_bad), _add_up(iter(()))
    for more_notes, more_sums in hands.summarised(_add_up):
        notes.update(more_notes)
        for key, more in more_sums.items():
            sums[key] = list(map(add, sums[key], more))
        if len(sums) > MAX_LISTED_PLAYERS:
            raise SoulreadError(
                f"{log} has over {MAX_LISTED_PLAYERS:,} players to list. Name one with --player."
            )
    players = [
        {
            "player": name,
            "hands": count,
            "net_chips": chips(net),
            "currency": currency or "chips",
            "bb_per_100": 100 * big_blinds / settled if settled else None,
        }
        for (name, currency), (count, settled, net, big_blinds) in sums.items()
        if name
    ]
    counted = ("hands", "unknown_winner", "overruled", "pots_after_rake", "pots_before_rake")
    return {
        "game": "holdem",
        **{name: notes[name] for name in counted},
        **asdict(hands.left_out),
        "rake_included": not notes["pots_before_rake"],
        "players": sorted(players, key=lambda row: (-row["hands"], row["player"])),
    }
