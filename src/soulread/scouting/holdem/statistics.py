"""A player's tracker statistics, beside those of the other players in the log: the pool."""

from collections import Counter, defaultdict
from itertools import chain
from typing import Any

import numpy as np

from soulread.scouting.holdem.counts import DEFINITIONS, NO, POSITIONS, UNSEEN, YES
from soulread.scouting.results import share_interval

EVENTS = 3 * len(DEFINITIONS)
BY_POSITION = (
    "VPIP",
    "PFR",
    "3-bet",
    "fold to 3-bet",
    "continuation bet",
    "fold to continuation bet",
    "check-raise",
    "WTSD",
    "won at showdown",
)
MAX_COMPARED_PLAYERS = 20_000  # Enough to measure how players differ. Some sites rename them every hand.
# The pool counts for this many of the player's own chances, unless it has enough players to tell.
USUAL_WEIGHT, WEIGHT_LIMITS, ENOUGH_PLAYERS = 20, (2, 200), 10
Place = tuple[int, str]  # A table size and a position.


class Everyone:
    """Counts of each event over all players, by place and by player."""

    def __init__(self) -> None:
        self.by_place: dict[Place, np.ndarray] = {}
        self.by_player: dict[str, np.ndarray] = {}

    @classmethod
    def of(cls, names: list[str], places: list[Place], events: list[list[int]]) -> "Everyone":
        """The three lists have an entry for each seat of each hand."""
        everyone, lengths = cls(), np.fromiter(map(len, events), int, len(events))
        flat = np.fromiter(chain.from_iterable(events), int)

        def count(keys: list[Any]) -> dict[Any, np.ndarray]:
            rows = {key: row for row, key in enumerate(dict.fromkeys(keys))}
            starts = EVENTS * np.fromiter(map(rows.__getitem__, keys), int, len(keys))
            counts = np.bincount(starts.repeat(lengths) + flat, minlength=EVENTS * len(rows))
            return dict(zip(rows, counts.reshape(-1, EVENTS), strict=True))

        everyone.by_place, everyone.by_player = count(places), count(names)
        return everyone

    def merge(self, later: "Everyone") -> None:
        for place, counts in later.by_place.items():
            self.by_place[place] = self.by_place.get(place, 0) + counts
        for name, counts in later.by_player.items():
            if name in self.by_player or len(self.by_player) < MAX_COMPARED_PLAYERS:
                self.by_player[name] = self.by_player.get(name, 0) + counts


class Statistics:
    """One player's counts. Hands are kept apart, since the choices within one go together."""

    def __init__(self) -> None:
        self.hands: dict[Place, Counter[tuple[int, ...]]] = defaultdict(Counter)

    def add(self, place: Place, events: list[int]) -> None:
        self.hands[place][tuple(sorted(events))] += 1

    def merge(self, later: "Statistics") -> None:
        for place, hands in later.hands.items():
            self.hands[place].update(hands)

    def rows(self, player: str, everyone: Everyone) -> tuple[list[dict[str, Any]], list[dict[str, Any]]]:
        """For all tables and each size, and then for each position."""
        others = [counts for name, counts in everyone.by_player.items() if name != player]
        by_player = np.array(others, float).reshape(len(others), len(DEFINITIONS), 3)
        weights = [pool_weight(own[:, YES], own[:, NO] + own[:, YES]) for own in by_player.swapaxes(0, 1)]
        sizes = sorted({size for size, _ in self.hands})

        def table(size: int | None, position: str | None) -> list[dict[str, Any]]:
            places = [
                place
                for place in everyone.by_place
                if place[0] in ([size] if size else sizes) and position in (None, place[1])
            ]
            return self._table(places, everyone, weights)

        by_size = [
            {"table_size": str(size or "all")} | row
            for size in (None, *(sizes if len(sizes) > 1 else ()))
            for row in table(size, None)
        ]
        by_position = [
            {"position": position} | row
            for position in POSITIONS
            if any(position == place[1] for place in self.hands)
            for row in table(None, position)
            if row["statistic"] in BY_POSITION
        ]
        return by_size, by_position

    def _table(self, places: list[Place], everyone: Everyone, weights: list[float]) -> list[dict[str, Any]]:
        kinds = [(place[0], *kind) for place in places for kind in self.hands.get(place, {}).items()]
        counts = np.array([np.bincount(np.array(events, int), minlength=EVENTS) for _, events, _ in kinds])
        counts = counts.reshape(len(kinds), len(DEFINITIONS), 3)
        repeats, sizes = np.array([kind[2] for kind in kinds]), np.array([kind[0] for kind in kinds])
        own, pool = [], []  # By table size.
        for size in sorted({size for size, _ in places}):
            own.append(np.tensordot(repeats * (sizes == size), counts, 1))
            total = np.sum([everyone.by_place[place] for place in places if place[0] == size], axis=0)
            pool.append(total.reshape(-1, 3) - own[-1])
        rows = []
        for index, name in enumerate(DEFINITIONS):
            hands = counts[:, index].astype(np.int16).repeat(repeats, axis=0)
            row = {"statistic": name} | counted_share(hands[:, YES], hands.sum(axis=1), hands[:, UNSEEN])
            rows.append(row | _beside(row, np.array(own)[:, index], np.array(pool)[:, index], weights[index]))
        return rows


def counted_share(parts: np.ndarray, wholes: np.ndarray, unseen: np.ndarray) -> dict[str, Any]:
    """Cards that get shown are a biased sample. With any unseen, there is no figure, only bounds."""
    counted = {"count": int(parts.sum()), "of": int(wholes.sum()), "unseen": int(unseen.sum())}
    if not wholes.any():
        return {"share": None, "low": None, "high": None} | counted
    low, high = share_interval(parts, wholes)[0], share_interval(parts + unseen, wholes)[1]
    share = None if unseen.any() else counted["count"] / counted["of"]
    return {"share": share, "low": low, "high": high} | counted


def _beside(row: dict[str, Any], own: np.ndarray, pool: np.ndarray, weight: float) -> dict[str, Any]:
    """`own` and `pool` are [table size, outcome]. The pool is given the player's mix of table sizes."""
    chances, mix = pool.sum(axis=1), own.sum(axis=1)
    if not chances.any() or pool[:, UNSEEN].any():
        return {"pool": None, "pool_of": int(chances.sum()), "shrunk": row["share"]}
    shares = np.where(chances > 0, pool[:, YES] / chances.clip(1), pool[:, YES].sum() / chances.sum())
    share, weight = (
        float(np.average(shares, weights=mix if mix.any() else chances)),
        min(weight, chances.sum()),
    )
    shrunk = None if row["unseen"] else float((row["count"] + weight * share) / (row["of"] + weight))
    return {"pool": share, "pool_of": int(chances.sum()), "shrunk": shrunk}


def pool_weight(counts: np.ndarray, chances: np.ndarray) -> float:
    """The strength of a beta prior, by the method of moments: the more players differ, the less it is."""
    counts, chances = counts[chances > 1], chances[chances > 1]
    if counts.size < ENOUGH_PLAYERS:
        return USUAL_WEIGHT
    total, shares = chances.sum(), counts / chances
    between = (chances * (shares - counts.sum() / total) ** 2).sum() / (counts.size - 1)
    within = (counts * (1 - shares)).sum() / (total - counts.size)
    usual_chances = (total - (chances**2).sum() / total) / (counts.size - 1)
    if between <= within:
        return WEIGHT_LIMITS[1]
    return float(np.clip(within * usual_chances / (between - within), *WEIGHT_LIMITS))
