"""The functions of release 7f901aa that took or gave PokerKit's objects, on top of our own replay."""

import re
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from pokerkit import Card, HandHistory, State

from soulread.core.errors import SoulreadError
from soulread.core.files import StrPath
from soulread.formats.hand_histories import log as hand_log
from soulread.formats.hand_histories import phh
from soulread.formats.hand_histories.detection import PHH, files_in
from soulread.formats.hand_histories.hand import CALL, FOLD, read_cards
from soulread.formats.hand_histories.money import chips
from soulread.formats.hand_histories.phh_writer import hand_text
from soulread.formats.hand_histories.replay import Replay
from soulread.formats.hand_histories.texts import HandText
from soulread.formats.match_logs.match_log import Skipped, find_player
from soulread.games.sequence_form import Floats
from soulread.scouting.holdem import counts
from soulread.scouting.holdem.statistics import counted_share
from soulread.scouting.results import mean_and_ci95

RIVER = 5  # Cards on the board.
SNIFFED_LINES = 50
VARIANTS = tuple(phh.BET_SIZES)
FIELDS = {field.name for field in fields(HandHistory)} - {"automations", "divmod", "rake", "parse_value"}
HEADING = re.compile(r"""\s*\[\s*([\w-]+|"[^"]*"|'[^']*')\s*\]\s*(#.*)?$""")
CARDS_OF = re.compile(r"(?:d dh (?P<dealt>p\d+)|(?P<shown>p\d+) sm) (?P<cards>\w{4})")
# The part, the whole, and how many of the whole have hidden cards.
STATISTICS = {
    "VPIP": ("entered", "hands", ""),
    "PFR": ("raised_preflop", "hands", ""),
    "AFq": ("raises", "actions", ""),
    "WTSD": ("showdown", "saw_flop", ""),
    "fold to bet": ("folds_to_bets", "faced_bets", ""),
    "bluff share": ("bluffs", "bets", "unseen_bets"),
    "bluff share, called on the river": ("called_bluffs", "called_bets", "unseen_called_bets"),
}
COLUMNS = (
    "players",
    "chips",
    "big_blinds",
    *{name for names in STATISTICS.values() for name in names if name},
)


class Replayed(NamedTuple):
    history: HandHistory
    state: State  # At the hand's end.
    names: list[str]


def hand_texts(log: StrPath) -> Iterator[HandText]:
    is_folder = Path(log).is_dir()
    for path in files_in(Path(log)) if is_folder else [Path(log)]:
        if not is_folder or path.suffix.lower() in phh.SUFFIXES:
            for text in hand_log.hand_texts(path, PHH):
                heading = phh.START.match("\n" + text.text)
                yield text._replace(text=text.text[heading.end() - 1 :]) if heading else text


def replay(hand: HandText) -> Replayed:
    try:
        played = phh.read(hand.text)
        with warnings.catch_warnings(action="ignore"):
            history = HandHistory.loads(hand_text(played))
            *_, state = history
    except (ValueError, TypeError) as error:
        raise SoulreadError(f"line {hand.line + getattr(error, 'offset', 0)}: {error}") from None
    return Replayed(history, state, played.hand.names)


def is_bluff(hole: Sequence[Card], board: Sequence[Card]) -> bool:
    return counts.is_bluff(*(read_cards("".join(map(repr, cards))) for cards in (hole, board)))


def hand_counts(hand: Replayed, seat: int) -> dict[str, float]:
    return _counts(phh.read(hand.history.dumps()), seat)


def _counts(played: Replay, seat: int) -> dict[str, float]:
    found, net = Counter(counts.events(played)[seat]), played.net(seat)
    row: dict[str, float] = {}
    for index, (part, whole, unseen) in enumerate(STATISTICS.values()):
        no, yes, hidden = (found[3 * index + outcome] for outcome in range(3))
        row |= {part: yes, whole: no + yes + hidden} | ({unseen: hidden} if unseen else {})
    verbs = [step.verb for step in played.betting.decisions if step.seat == seat]
    return row | {
        "hands": 1,
        "players": len(played.paid),
        "calls": verbs.count(CALL),
        "folds": verbs.count(FOLD),
        "chips": float("nan") if net is None else chips(net),
        "big_blinds": float("nan") if net is None else net / played.hand.big_blind,
    }


@dataclass(frozen=True, eq=False)
class HoldemDossier:
    player: str
    counts: dict[str, Floats]  # For each hand.
    skipped: Skipped

    def summary(self) -> dict[str, Any]:
        own, is_settled = self.counts, np.isfinite(self.counts["chips"])
        mbb, ci95 = mean_and_ci95(1000 * own["big_blinds"][is_settled]) if is_settled.any() else (None, None)
        sizes = np.unique(own["players"])
        groups = {"all": own["players"] > 0} | {
            f"{n:.0f}": own["players"] == n for n in sizes if sizes.size > 1
        }
        net = round(float(own["chips"][is_settled].sum()), 6)
        return {
            "game": "holdem",
            "player": self.player,
            "hands": is_settled.size,
            "skipped": self.skipped.count,
            "first_skipped": self.skipped.first,
            "results": [
                {"hands": int(is_settled.sum()), "net_chips": net, "mbb_per_hand": mbb, "ci95": ci95}
            ],
            "statistics": [
                {"table_size": size, "statistic": name}
                | counted_share(*(own[column][chosen] if column else np.zeros(1) for column in columns))
                for size, chosen in groups.items()
                for name, columns in STATISTICS.items()
            ],
        }


def read_holdem_player(log: StrPath, player: str, skip_bad: bool = False) -> HoldemDossier:
    hands, rows, names = hand_log.HandLog(log, skip_bad), defaultdict(list), set[str]()
    for played in hands:
        names.update(played.hand.names)
        for seat, name in enumerate(played.hand.names):
            if name.casefold() == player.strip().casefold():
                rows[name].append(_counts(played, seat))
    name = find_player(player, names - {""})
    columns = {column: np.array([row[column] for row in rows[name]], float) for column in COLUMNS}
    return HoldemDossier(name, columns, Skipped(hands.left_out.skipped, hands.left_out.first_skipped))
