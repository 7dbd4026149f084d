"""A hold'em player's results and tracker statistics, with intervals."""

from array import array
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

import numpy as np

from soulread.core.errors import SoulreadError
from soulread.core.files import StrPath
from soulread.formats.hand_histories.phh_log import hand_texts, replay
from soulread.formats.match_logs.match_log import Skipped, find_player
from soulread.games.sequence_form import Floats
from soulread.scouting.holdem_counts import hand_counts
from soulread.scouting.results import mean_and_ci95, share_interval

# The part, the whole, and how many of the whole have hidden cards and could go either way.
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


@dataclass(frozen=True, eq=False)
class HoldemDossier:
    player: str
    counts: dict[str, Floats]  # For each hand.
    skipped: Skipped

    def summary(self) -> dict[str, Any]:
        counts, is_settled = self.counts, np.isfinite(self.counts["chips"])
        mbb, ci95 = (
            mean_and_ci95(1000 * counts["big_blinds"][is_settled]) if is_settled.any() else (None, None)
        )
        sizes = np.unique(counts["players"])
        groups = {"all": counts["players"] > 0} | {
            f"{size:.0f}": counts["players"] == size for size in (sizes if sizes.size > 1 else ())
        }
        return {
            "game": "holdem",
            "player": self.player,
            "hands": is_settled.size,
            "skipped": self.skipped.count,
            "first_skipped": self.skipped.first,
            "results": [
                {
                    "hands": int(is_settled.sum()),
                    "net_chips": round(float(counts["chips"][is_settled].sum()), 6),
                    "mbb_per_hand": mbb,
                    "ci95": ci95,
                }
            ],
            "statistics": [
                {"table_size": size, "statistic": name}
                | _share(*(counts[column][chosen] if column else np.zeros(1) for column in columns))
                for size, chosen in groups.items()
                for name, columns in STATISTICS.items()
            ],
        }


def _share(parts: Floats, wholes: Floats, unseen: Floats) -> dict[str, Any]:
    """Cards that get shown are a biased sample. With any unseen, there is no figure, only bounds."""
    counted = {"count": int(parts.sum()), "of": int(wholes.sum()), "unseen": int(unseen.sum())}
    if not wholes.any():
        return {"share": None, "low": None, "high": None} | counted
    low, high = share_interval(parts, wholes)[0], share_interval(parts + unseen, wholes)[1]
    return {
        "share": None if unseen.any() else float(parts.sum() / wholes.sum()),
        "low": low,
        "high": high,
    } | counted


def read_holdem_player(log: StrPath, player: str, skip_bad: bool = False) -> HoldemDossier:
    wanted, names, bad, first = player.strip().casefold(), set[str](), 0, ""
    rows: dict[str, dict[str, array[float]]] = defaultdict(lambda: {name: array("d") for name in COLUMNS})
    named_in = None
    for text in hand_texts(log):
        try:
            hand = replay(text)
            # Names follow the actions, so a file that stops between them would lose a hand unnoticed.
            if hand.history.players is None and named_in == text.path:
                raise SoulreadError(f"line {text.line}: it is cut off, or lacks `players`")
        except SoulreadError as error:
            fault = f"{text.path}: {error}"
            if not skip_bad:
                raise SoulreadError(f"{fault}. --skip-bad leaves out bad hands.") from None
            bad, first = bad + 1, first or fault
            continue
        named_in = text.path if hand.history.players else None
        names.update(filter(None, hand.names))
        for seat, name in enumerate(hand.names):
            if name.casefold() == wanted:
                counts = hand_counts(hand, seat)
                for column, values in rows[name].items():
                    values.append(counts.get(column, 0))
    if not names:
        raise SoulreadError(f"{first}. The log has no legal hand." if bad else f"{log} holds no PHH hand.")
    name = find_player(player, names)
    return HoldemDossier(name, {column: np.array(v) for column, v in rows[name].items()}, Skipped(bad, first))
