"""Training the blueprint: CFR against itself."""

from functools import partial
from typing import Any

import numpy as np

from soulread.agents.holdem.tables.config import BlueprintConfig, SamplingConfig
from soulread.agents.holdem.tables.table import Table
from soulread.arena.holdem.table_matches import table_match
from soulread.core.jobs import UNRECORDED, Job
from soulread.core.seeds import derive_seed, generator
from soulread.holdem.abstraction.buckets import Abstraction
from soulread.holdem.abstraction.deals import sample_deals
from soulread.holdem.abstraction.layout import Layout
from soulread.holdem.abstraction.tree import betting_tree
from soulread.holdem.rules import Rules
from soulread.training.blueprint.cfr import Cfr, Player

SNAPSHOTS = (1 / 16, 1 / 8, 1 / 4, 1 / 2)  # Shares of the training.


def holdem_cfr(rules: Rules, abstraction: Abstraction, sampling: SamplingConfig, seed: int) -> Cfr:
    dealer = partial(sample_deals, abstraction, sampling.batch, sampling.holdings)
    layout = Layout.of(betting_tree(rules), abstraction.shape)
    return Cfr(layout, dealer, sampling.threshold, generator(seed, "cfr"))


def train_blueprint(
    config: BlueprintConfig, rules: Rules, seed: int, job: Job = UNRECORDED
) -> tuple[Table, Table, list[dict[str, Any]]]:
    """The blueprint, its half-trained self, and what it wins from each of its earlier selves."""
    # `scout` imports this module, and the light install has no scikit-learn.
    from soulread.training.blueprint.clustering import fit_abstraction

    betting_tree(rules)  # Rules that are too large are refused before any work.
    abstraction = fit_abstraction(config.buckets, seed)
    cfr = holdem_cfr(rules, abstraction, config.sampling, seed)
    player, rounds = Player.blank(cfr.layout), max(2, -(-config.boards // config.sampling.batch))
    snapshots = {str(max(1, int(share * rounds))): np.zeros(cfr.layout.size, np.uint8) for share in SNAPSHOTS}
    for index, weight in cfr.rounds(rounds, (player.state, snapshots), job, "blueprint"):
        cfr.learn(player, player, weight)
        if str(index + 1) in snapshots:
            snapshots[str(index + 1)][:] = Table.of(rules, abstraction, player.average).weights
    blueprint, log = Table.of(rules, abstraction, player.average), []
    for done, weights in snapshots.items():
        earlier = Table(rules, abstraction, weights)
        won, ci95 = table_match(blueprint, earlier, config.test_boards, derive_seed(seed, "earlier selves"))
        log.append({"boards": int(done) * config.sampling.batch, "mbb_per_hand": won, "ci95": ci95})
    return blueprint, earlier, log
