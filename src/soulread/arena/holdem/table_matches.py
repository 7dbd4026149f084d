"""One table against another, over many holdings at once: far less noise than dealing hands."""

import numpy as np

from soulread.agents.holdem.tables.table import Table
from soulread.core.errors import SoulreadError
from soulread.core.seeds import derive_seed, generator
from soulread.core.stats import mean_ci95
from soulread.holdem.abstraction.deals import sample_deals
from soulread.holdem.abstraction.traversal import Pass, traverse

HOLDINGS, THRESHOLD, BATCH = 48, 0.2, 2000


def board_values(first: Table, second: Table, boards: int, seed: int) -> np.ndarray:
    """What the first wins on each board, in mbb a hand, over both seats. The seed alone fixes the cards."""
    shared = zip(first.abstraction.centres, second.abstraction.centres, strict=True)
    if first.rules != second.rules or not all(np.array_equal(*pair) for pair in shared):
        raise SoulreadError("Only tables with the same rules and buckets can be compared board by board.")
    mine, theirs = first.weights.astype(np.float32), second.weights.astype(np.float32)
    rng, values = generator(seed, "boards"), []
    for start in range(0, boards, BATCH):
        deals = sample_deals(first.abstraction, min(BATCH, boards - start), HOLDINGS, rng)
        jobs = (
            Pass(seat, mine, theirs, mine[:0], 0.0, 0.0, THRESHOLD, derive_seed(seed, start))
            for seat in range(2)
        )
        values.append(sum(traverse(first.layout, deals, job) for job in jobs) / 2)
    return np.concatenate(values) * first.rules.mbb_per_chip


def table_match(first: Table, second: Table, boards: int, seed: int) -> tuple[float, float]:
    """The first table's mbb a hand, and the half-width of its 95% interval."""
    return mean_ci95(board_values(first, second, boards, seed))
