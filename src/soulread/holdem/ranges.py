"""What a known agent may be holding, given how it has played: Bayes' rule on sampled holdings."""

from typing import NamedTuple

import numpy as np

from soulread.holdem.cards import DECK, NO_CARD
from soulread.holdem.engine import replay
from soulread.holdem.view import Agent, View, draw_seeds, is_memoryless, visible_board

# The true holding may not be among those sampled, so no action rules one out altogether.
DOUBT = 1e-4
IMPOSSIBLE = 1e-100  # Not 0, so that weights sum to 1 even if every candidate is impossible.


def rewind(betting: np.ndarray, turn: np.ndarray) -> np.ndarray:
    """Each hand as it stood when the given turn opened."""
    replayed = np.zeros(len(betting), betting.dtype)
    replay(betting, turn.astype(np.int64), replayed)
    return replayed


class Range(NamedTuple):
    """Candidate holdings of `target` for each row of `view`, which is its opponent's."""

    target: Agent
    view: View
    holes: np.ndarray  # [rows, candidates, 2]
    seeds: np.ndarray  # [rows, candidates]: the target's own sampling is hidden too.
    weights: np.ndarray
    asked: np.ndarray | None = None  # The holdings that the target is shown, if not `holes`.

    def imagined(self, rows: np.ndarray, betting: np.ndarray) -> View:
        """What the target would see in `betting`: for each of `rows`, a row for each holding."""
        candidates = self.seeds.shape[1]
        return View(
            betting.take(np.arange(len(rows)).repeat(candidates)),
            (self.holes if self.asked is None else self.asked)[rows].reshape(-1, 2),
            visible_board(self.view.board[rows], betting["street"]).repeat(candidates, axis=0),
            self.seeds[rows].reshape(-1),
            self.view.table[rows].repeat(candidates),
            (self.view.table_reads[1], np.broadcast_to(np.float32(0), self.view.table_reads[0].shape)),
        )

    def responses(self, rows: np.ndarray, betting: np.ndarray) -> np.ndarray:
        """[rows, candidates, actions]: how the target would act in `betting` with each holding."""
        ask = getattr(self.target, "imagine", self.target.probabilities)
        return ask(self.imagined(rows, betting)).reshape(len(rows), self.seeds.shape[1], -1)


def _draw_holdings(dead: np.ndarray, candidates: int, rng: np.random.Generator) -> np.ndarray:
    """[rows, candidates, 2], with none of a row's `dead` cards."""
    count = len(dead)
    seen = np.zeros((count, DECK + 1), bool)  # The spare column takes NO_CARD.
    seen[np.arange(count)[:, None], dead] = True
    unseen = np.argsort(seen[:, :NO_CARD], axis=1, kind="stable").astype(np.int8)
    left = DECK - seen[:, :NO_CARD].sum(axis=1, keepdims=True)
    first = rng.integers(left, size=(count, candidates))
    second = (first + rng.integers(1, left, size=first.shape)) % left
    return np.stack([np.take_along_axis(unseen, place, axis=1) for place in (first, second)], axis=2)


def infer_range(
    target: Agent, seat: np.ndarray, view: View, candidates: int, rng: np.random.Generator
) -> Range:
    """The range of `target`, in `seat`, as seen by the player who holds `view.hole`."""
    holes = _draw_holdings(np.hstack([view.hole, view.board]), candidates, rng)
    held = Range(target, view, holes, draw_seeds(holes.shape[:2], rng), np.ones(holes.shape[:2]))
    if not is_memoryless(target):
        # It could tell the player's cards as the two that it is never asked about. So it is asked about
        # those too, and the answers get no weight.
        asked = _draw_holdings(view.board, candidates, rng)
        clash = (asked[..., None] == view.hole[:, None, None]).any(axis=(2, 3))
        holes = np.where(clash[..., None], holes, asked)
        held = held._replace(holes=holes, weights=np.where(clash, IMPOSSIBLE, 1.0), asked=asked)

    betting, weights = view.betting, held.weights
    for turn in range(int(betting["turn"].max())):
        rows = np.flatnonzero((betting["turn"] > turn) & (betting["turn_seat"][:, turn] == seat))
        if len(rows):
            responses = held.responses(rows, rewind(betting[rows], np.full(len(rows), turn)))
            weights[rows] *= responses[np.arange(len(rows)), :, betting["turn_action"][rows, turn]] + DOUBT
    weights /= weights.sum(axis=1, keepdims=True)
    return held
