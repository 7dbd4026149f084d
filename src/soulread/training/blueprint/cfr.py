"""Linear CFR on sampled boards, for any tree and any way to deal."""

from collections.abc import Callable, Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager

import numpy as np

from soulread.core.jobs import Job
from soulread.core.progress import progress
from soulread.holdem.abstraction.deals import Deals
from soulread.holdem.abstraction.layout import Layout
from soulread.holdem.abstraction.traversal import Pass, traverse
from soulread.holdem.cores import thread_count

Dealer = Callable[[np.random.Generator], Deals]
UNUSED = np.zeros(0, np.float32)


class Player:
    """Regrets, and the sum of the strategies played so far, for both seats."""

    def __init__(self, regrets: np.ndarray, average: np.ndarray) -> None:
        self.regrets, self.average = regrets, average

    @classmethod
    def blank(cls, layout: Layout) -> "Player":
        return cls(np.zeros(layout.size, np.float32), np.zeros(layout.size, np.float32))

    @classmethod
    def fixed(cls, chances: np.ndarray) -> "Player":
        return cls(chances, UNUSED)

    @property
    def state(self) -> tuple[np.ndarray, np.ndarray]:
        return self.regrets, self.average


class Cfr:
    def __init__(self, layout: Layout, dealer: Dealer, threshold: float, rng: np.random.Generator) -> None:
        self.layout, self.dealer, self.threshold, self.rng = layout, dealer, threshold, rng
        self.pool: Executor | None = None

    @contextmanager
    def _threads(self) -> Iterator[None]:
        with ThreadPoolExecutor(thread_count()) as pool:
            self.pool = pool if thread_count() > 1 else None
            try:
                yield
            finally:
                self.pool = None

    def rounds(self, count: int, state: object, job: Job, name: str) -> Iterator[tuple[int, float]]:
        """Each round that is left to do, and its weight: later ones count for more."""
        with self._threads():
            for index in progress(
                job.checkpoints.steps(name, count, (state, self.rng)), f"CFR rounds, {name}"
            ):
                yield index, (index + 1) / count

    def learn(self, learner: Player, opponent: Player, weight: float, share: float = 1.0) -> None:
        """Update the learner's regrets in both seats, and the opponent's average if it keeps one.

        `share` is the chance that the learner meets this opponent.
        """
        deals, summed = self.dealer(self.rng), weight**2 if len(opponent.average) else 0.0
        for seat in range(2):
            seed = int(self.rng.integers(2**63))
            job = Pass(seat, learner.regrets, *opponent.state, weight * share, summed, self.threshold, seed)
            traverse(self.layout, deals, job, self.pool)
