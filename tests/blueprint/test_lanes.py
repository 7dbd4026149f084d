"""The sums over one board against plain NumPy, for each kind of processor that has its own code."""

import sys

import numpy as np
import pytest
from llvmlite import binding

from soulread.holdem.abstraction.deals import sample_deals
from soulread.holdem.abstraction.traversal import Pass, traverse

PERMUTE = """
import numpy as np
from numba import njit
from soulread.core.simd import load_row
from soulread.holdem.lanes import load, permuted, store

@njit
def permute(numbers, places):
    store(numbers, 1, permuted(load(numbers, 0), load_row(places, 0, 16)))

rng = np.random.default_rng(0)
numbers, places = rng.random((2, 16), np.float32), rng.integers(0, 255, (1, 16), np.int32)
permute(numbers, places)
assert np.array_equal(numbers[1], numbers[0][places[0] % 16])
"""


@pytest.mark.slow
@pytest.mark.parametrize("features", ["", "+avx,+avx2"])
def test_permuting_lanes_without_the_newest_instructions(shell, tmp_path, features):
    if features and not binding.get_host_cpu_features().get("avx2"):
        pytest.skip("this processor has no AVX2")
    older = {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": features, "NUMBA_CACHE_DIR": str(tmp_path)}
    shell(sys.executable, "-c", PERMUTE, cwd=tmp_path, **older)


def by_matrices(layout, deals, chances, seat):
    """One board's value, regrets and average strategy, from a matrix over both players' holdings."""
    tree, (cards,), (ranks,) = layout.tree, deals.cards, deals.ends.astype(int)
    apart = ~(cards[:, None, :, None] == cards[None, :, None, :]).any(axis=(0, 1))
    regrets, average = np.zeros(len(chances)), np.zeros(len(chances))

    def value(node, reach):
        stake, street = tree.committed[node].min(), tree.street[node]
        if tree.folded[node] >= 0:
            return (-stake if tree.folded[node] == seat else stake) * (apart @ reach)
        if not tree.branches[node]:
            return stake * ((apart * np.sign(ranks[:, None] - ranks)) @ reach)
        texture, clusters = deals.textures[0, street], deals.clusters[0, street]
        taken = layout.block(chances, node)[texture][:, clusters]
        if tree.seat[node] != seat:
            np.add.at(layout.block(average, node)[texture].T, clusters, (taken * reach).T)
            return sum(map(value, tree.children(node), taken * reach))
        values = np.array([value(child, reach) for child in tree.children(node)])
        expected = (taken * values).sum(axis=0)
        np.add.at(layout.block(regrets, node)[texture].T, clusters, (values - expected).T)
        return expected

    return value(0, np.ones(len(ranks))).sum() / deals.pairs, regrets, average


@pytest.mark.parametrize(
    ("holdings", "seat"), [(9, 0), (64, 1), pytest.param(100, 0, marks=pytest.mark.slow)]
)
def test_a_walk_of_every_line_agrees_with_matrices(arbitrary, holdings, seat):
    table = arbitrary(holdings)
    deals = sample_deals(table.abstraction, 1, holdings, np.random.default_rng(holdings))
    chances = table.chances()
    regrets, average = chances.copy(), np.zeros_like(chances)
    (value,) = traverse(table.layout, deals, Pass(seat, regrets, chances, average, 1.0, 1.0, 0.0, 0))
    expected = by_matrices(table.layout, deals, chances, seat)
    assert value == pytest.approx(expected[0], abs=1e-4)
    assert np.allclose(regrets - chances, expected[1], atol=0.05) and np.abs(expected[1]).max() > 10
    assert np.allclose(average, expected[2], atol=1e-3)
