"""Fitting the buckets: k-means on each texture, over the holdings' exact distributions of final equity."""

import warnings

import numpy as np
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning
from threadpoolctl import threadpool_limits

from soulread.agents.holdem.tables.config import BucketsConfig
from soulread.core.progress import progress
from soulread.core.seeds import generator
from soulread.holdem.abstraction.buckets import STARTING_HAND, Abstraction
from soulread.holdem.abstraction.equities import HOLDINGS, profiles, river_memo
from soulread.holdem.abstraction.textures import TEXTURES, texture_of
from soulread.holdem.cards import DECK
from soulread.holdem.engine import FLOP
from soulread.holdem.preflop import preflop_outlook

POINTS = 12_000  # For each texture.


def _percentiles(strength: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """The middle of each cluster's share of all holdings, when those are put in order of strength."""
    order = strength.argsort(kind="stable")
    shares = np.empty(len(order))
    shares[order] = (sizes[order].cumsum() - sizes[order] / 2) / (sizes.sum() + 1)
    return shares


def _points(cards: int, texture: int, textures: int, boards: int, rng: np.random.Generator) -> np.ndarray:
    found: list[np.ndarray] = []
    while len(found) < boards:
        board = rng.choice(DECK, cards, replace=False).astype(np.int8)
        if texture_of(board) % textures == texture:
            found.append(profiles(river_memo(), board)[~np.isin(HOLDINGS, board).any(axis=1)])
    return rng.permutation(np.concatenate(found))[:POINTS]


def _fit(points: np.ndarray, clusters: int, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # Clusters that are left over stay empty.
        fitted = KMeans(clusters, n_init=1, random_state=int(rng.integers(2**31))).fit(points)
    strength = fitted.cluster_centers_.sum(axis=1)
    shares = _percentiles(strength, np.bincount(fitted.labels_, minlength=clusters))
    order = strength.argsort(kind="stable")
    return fitted.cluster_centers_[order], shares[order]


@threadpool_limits.wrap(limits=1)
def fit_abstraction(config: BucketsConfig, seed: int) -> Abstraction:
    _, examples, sizes = np.unique(STARTING_HAND, return_index=True, return_counts=True)
    equity = preflop_outlook(HOLDINGS[examples].astype(np.int8))[:, 0]
    centres, strengths = [], [_percentiles(equity, sizes)[None]]
    for street, (clusters, told_apart) in enumerate(zip(config.clusters, config.textures, strict=True), FLOP):
        textures, rng = TEXTURES[street] if told_apart else 1, generator(seed, "buckets", street)
        fits = [
            _fit(_points(street + 2, texture, textures, config.boards, rng), clusters, rng)
            for texture in progress(range(textures), f"Buckets of street {street}")
        ]
        centres.append(np.array([fit[0] for fit in fits]))
        strengths.append(np.array([fit[1] for fit in fits]))
    return Abstraction(centres, strengths)
