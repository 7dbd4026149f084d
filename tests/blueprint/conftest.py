import numpy as np
import pytest

from soulread.agents.holdem.tables.config import BlueprintConfig, BucketsConfig
from soulread.agents.holdem.tables.table import Table
from soulread.holdem.abstraction.layout import Layout
from soulread.holdem.abstraction.tree import betting_tree
from soulread.holdem.rules import Rules
from soulread.training.blueprint.clustering import fit_abstraction
from soulread.training.blueprint.training import train_blueprint


@pytest.fixture(scope="session")
def short():
    """Short stacks, which still leave a bet and a raise on any street."""
    return Rules(stack=6)


@pytest.fixture(scope="session")
def tiny():
    buckets = BucketsConfig(clusters=(4, 4, 5), textures=(False, True, True), boards=2)
    return BlueprintConfig(boards=4096, buckets=buckets, test_boards=200)


@pytest.fixture(scope="session")
def abstraction(tiny):
    return fit_abstraction(tiny.buckets, seed=1)


@pytest.fixture(scope="session")
def arbitrary(short, abstraction):
    """A random table, in which some actions are never taken."""

    def make(seed):
        size = Layout.of(betting_tree(short), abstraction.shape).size
        return Table.of(
            short, abstraction, np.random.default_rng(seed).normal(0.5, 1, size).astype(np.float32)
        )

    return make


@pytest.fixture(scope="session")
def trained(tiny, short):
    return train_blueprint(tiny, short, seed=1)[0]
