"""Leaks: spots in which a player's rate lies outside sound play's range, beyond what luck explains."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any, NamedTuple

from scipy.special import bdtr, bdtrc

from soulread.scouting.holdem.counts import UNSEEN, YES
from soulread.scouting.holdem.spots import Chance

FALSE_LEAK_RATE = 0.05  # Of logs, over all the tests together.
MOST_LEAKS = 8


class Spot(NamedTuple):
    habit: str
    if_too_often: str
    if_too_seldom: str = ""


SPOTS = {
    "open": Spot(
        "enters {share} of unopened pots",
        "Re-raise their opens more, and raise their limps.",
        "Fold more when they open, and re-raise them only with strong hands.",
    ),
    "limp": Spot("limps into {share} of unopened pots", "Raise their limps, to play them alone."),
    "3-bet": Spot(
        "re-raises {share} of opening raises",
        "Fold less to their 3-bets, and 4-bet more.",
        "Open more hands ahead of them, and fold more when they do re-raise.",
    ),
    "cold call": Spot(
        "calls {share} of opening raises outside the big blind",
        "Raise larger with strong hands, and re-raise when they have called.",
    ),
    "big blind": Spot(
        "folds the big blind to {share} of small-blind raises", "Raise their big blind with any hand."
    ),
    "steal": Spot("folds the big blind to {share} of button raises", "Raise more hands from the button."),
    "fold to 3-bet": Spot(
        "folds to {share} of 3-bets after opening", "Re-raise their opens with more hands."
    ),
    "fold": Spot(
        "folds to {share} of {kind} bets",
        "Bluff more with {kind} bets.",
        "Bluff less with {kind} bets, and bet more of your made hands.",
    ),
    "checked to": Spot(
        "bets {share} of the time when checked to on the {kind}",
        "Check strong hands to them on the {kind}, and call more.",
        "Bet strong hands yourself on the {kind}, and fold more when they do bet.",
    ),
    "bluff": Spot(
        "is bluffing in {share} of called river bets",
        "Call their river bets with any hand that beats a bluff.",
        "Fold to their river bets with hands that beat only a bluff.",
    ),
}


@dataclass
class Tally:
    """Sums over a spot's chances."""

    chances: int = 0
    count: int = 0
    unseen: int = 0
    low: float = 0
    high: float = 0
    price: float = 0
    swing: float = 0
    is_priced: bool = True


class Leaks:
    def __init__(self) -> None:
        self.tallies: dict[tuple[str, str, str], Tally] = defaultdict(Tally)

    def add(self, chance: Chance) -> None:
        tally = self.tallies[chance.spot, chance.street, chance.size]
        tally.chances += 1
        tally.count += chance.outcome == YES
        tally.unseen += chance.outcome == UNSEEN
        tally.low += chance.low
        tally.high += chance.high
        tally.price += chance.price
        tally.swing += chance.swing
        tally.is_priced &= chance.swing > 0

    def merge(self, later: "Leaks") -> None:
        for key, more in later.tallies.items():
            tally = self.tallies[key]
            sums = {name: value + getattr(more, name) for name, value in vars(tally).items()}
            self.tallies[key] = Tally(**sums | {"is_priced": tally.is_priced and more.is_priced})

    def rows(self) -> list[dict[str, Any]]:
        """Those with a known gain come first, by what they are worth over the log."""
        found = self._beyond_luck()
        rows = []
        for (spot, street, size), too_often in found:
            sizes = [key for key, way in found if key[:2] == (spot, street) and key[2] and way == too_often]
            is_whole = ((spot, street, ""), too_often) in found
            if (
                is_whole and len(sizes) == 1
            ):  # One size stands for itself, unless the others lean its way too.
                whole, one = self.tallies[spot, street, ""], self.tallies[sizes[0]]
                rest = whole.count - one.count
                is_whole = rest > whole.high - one.high if too_often else rest < whole.low - one.low
            if is_whole != bool(size):
                kind = f"{size} {street}".strip()
                rows.append(_row(spot, kind, self.tallies[spot, street, size], too_often))
        rows.sort(
            key=lambda row: (row["of"] * (row["gain_bb"] or 0), row["of"] * abs(row["share"] - row["limit"]))
        )
        return rows[::-1][:MOST_LEAKS]

    def _beyond_luck(self) -> list[tuple[tuple[str, str, str], bool]]:
        """One-sided binomial tests with Tarone's form of Bonferroni's correction.

        Chances with different limits are tested at their mean, which errs toward no leak (Hoeffding, 1956).
        So do unseen cards, which are counted against the leak.
        """
        tests = []  # The spot, the direction, the p-value, and the least p-value that it could have had.
        for key, tally in self.tallies.items():
            n = tally.chances
            low, high = tally.low / n, tally.high / n
            if high < 1:
                tests.append((key, True, bdtrc(tally.count - 1, n, high), high**n))
            if low > 0:
                tests.append((key, False, bdtr(tally.count + tally.unseen, n, low), (1 - low) ** n))
        # A test with too few chances ever to pass takes no share of the error rate.
        ways = 1
        while sum(least <= FALSE_LEAK_RATE / ways for *_, least in tests) > ways:
            ways += 1
        return [(key, too_often) for key, too_often, p, _ in tests if p <= FALSE_LEAK_RATE / ways]


def _row(spot: str, kind: str, tally: Tally, too_often: bool) -> dict[str, Any]:
    words, n = SPOTS[spot], tally.chances
    count = tally.count if too_often else tally.count + tally.unseen
    share, limit, price = count / n, (tally.high if too_often else tally.low) / n, tally.price / n
    bound = ("at least " if too_often else "at most ") if tally.unseen else ""
    habit = words.habit.format(share=f"{bound}{share:.0%}", kind=kind)
    if tally.is_priced:
        reason = f"a {'call' if spot == 'bluff' else 'bluff'} profits above {price:.0%}"
    else:
        reason = f"sound play stays {'under' if too_often else 'over'} {limit:.0%}"
    # Before the river a bluff that is called can still win, so what it loses is not known.
    has_gain = tally.is_priced and (too_often or kind.endswith("river"))
    return {
        "leak": f"{habit} ({count:,} of {n:,}); {reason}",
        "advice": (words.if_too_often if too_often else words.if_too_seldom).format(kind=kind),
        "gain_bb": abs(share - price) * tally.swing / n if has_gain else None,
        "gain_for": f"each {'call' if spot == 'bluff' else 'bluff'}{'' if too_often else ' not made'}"
        if has_gain
        else None,
        "spot": f"{spot}, {kind}" if kind else spot,
        "too_often": too_often,
        "count": count,
        "of": n,
        "share": share,
        "limit": limit,
        "break_even": price if tally.is_priced else None,
    }
