"""The likelihood of a player's decisions, summed over every holding that they may have had.

Shown cards are a biased sample. A hand whose cards stay hidden counts for each holding, by how well that
explains the betting, and so the bias cancels.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numba import njit

from soulread.core.progress import progress
from soulread.holdem.abstraction.buckets import clusters_on
from soulread.holdem.abstraction.equities import HOLDING, HOLDINGS
from soulread.holdem.abstraction.layout import look_up
from soulread.holdem.showdown import hand_rank, hand_ranks
from soulread.scouting.holdem.heads_up.habits import BANDS, Spots
from soulread.scouting.holdem.heads_up.hands import HeadsUpHand

SLIP = 0.001  # The chance of any action for no reason, so that one odd hand proves nothing.
ALL_SHOWN = 0.98
_CARDS = (1 << HOLDINGS.astype(np.int64)).sum(axis=1)


class Evidence(NamedTuple):
    """A hand has decisions, and paths: holdings that have the same cluster on each street.

    A decision has a case for each cluster that the player may have been in.
    """

    first_decision: np.ndarray  # By hand, and last the number of all. Likewise the next.
    first_path: np.ndarray
    clusters: np.ndarray  # [path, street]
    holdings: np.ndarray  # [path]: its share of the hand's possible holdings.
    street: np.ndarray  # By decision, as are the next three.
    spot: np.ndarray
    action: np.ndarray
    first_case: np.ndarray
    cluster: np.ndarray  # By case, as are the next two.
    band: np.ndarray
    blueprint: np.ndarray  # [case, action]


def gather(spots: Spots, hands: Sequence[HeadsUpHand], taken: list[list[int]]) -> Evidence:
    """`taken` is from `lines.follow`."""
    table, tree = spots.blueprint, spots.blueprint.layout.tree
    # Cards that a player chose to show say more about the choice than about their play.
    folded = [bool(hand.hole) for hand in hands if not hand.is_showdown]
    is_all_shown = sum(folded) >= ALL_SHOWN * len(folded)
    paths, shares, cases, textures = [], [], [], []
    for hand, own in progress(zip(hands, taken, strict=True), "Ranges", len(hands)):
        if not own:
            continue
        holdings, streets = _possible(hand, is_all_shown), tree.street[tree.parent[own]].tolist()
        clusters, board = (
            np.zeros((4, len(holdings)), np.uint8),
            np.array([*hand.board, *[0] * 5][:5], np.int8),
        )
        found = {
            street: clusters_on(table.abstraction.lookup, board, street, holdings, clusters[street])
            for street in set(streets)
        }
        different, counts = np.unique(clusters.T.copy().view(np.uint32), return_counts=True)
        paths.append(different)
        shares.append(counts / len(holdings))
        cases += [np.bincount(clusters[street]).nonzero()[0] for street in streets]
        textures += [found[street] for street in streets]
    children = np.concatenate([own for own in taken if own])
    nodes, cluster, sizes = tree.parent[children], np.concatenate(cases), list(map(len, cases))
    node, texture = nodes.repeat(sizes), np.repeat(textures, sizes).astype(np.uint8)
    return Evidence(
        _starts([len(own) for own in taken if own]),
        _starts(list(map(len, paths))),
        np.concatenate(paths).view(np.uint8).reshape(-1, 4),
        np.concatenate(shares).astype(np.float32),
        tree.street[nodes],
        spots.of_node[nodes],
        tree.action[children],
        _starts(sizes),
        cluster.astype(np.uint8),
        spots.bands[tree.street[node], texture, cluster],
        look_up(table.layout, table.weights, node, texture, cluster.astype(np.uint8), spots.shape[-1]),
    )


def _starts(sizes: list[int]) -> np.ndarray:
    return np.cumsum([0, *sizes])


def _possible(hand: HeadsUpHand, is_all_shown: bool) -> np.ndarray:
    if hand.hole and (hand.is_showdown or is_all_shown):
        return HOLDING[hand.hole][None].astype(np.int64)
    holdings = np.flatnonzero(_CARDS & sum(1 << card for card in hand.board + hand.other_hole) == 0)
    if hand.is_showdown and hand.has_lost and hand.other_hole:  # A mucked hand was beaten.
        cards = np.hstack([HOLDINGS[holdings], np.tile(hand.board, (len(holdings), 1))]).astype(np.int8)
        is_beaten = hand_ranks(cards) < hand_rank(hand.other_hole + hand.board)
        return holdings[is_beaten] if is_beaten.any() else holdings
    return holdings


@njit(cache=True, fastmath=True)
def weigh(evidence: Evidence, transfers: np.ndarray) -> tuple[float, np.ndarray]:
    """The log-likelihood, and its gradient in each decision's own `transfers[spot, :, :, action]`."""
    e, actions = evidence, transfers.shape[-1]
    longest = np.diff(e.first_decision).max()
    chance, posterior = np.empty((longest, 256)), np.zeros((4, 256))
    total, gradient = 0.0, np.zeros((len(e.action), BANDS, actions))
    for hand in range(len(e.first_path) - 1):
        first, end = e.first_decision[hand : hand + 2]
        for decision in range(first, end):
            into = transfers[e.spot[decision], :, :, e.action[decision]]
            for case in range(e.first_case[decision], e.first_case[decision + 1]):
                own = SLIP
                for source in range(actions):
                    own += e.blueprint[case, source] * into[e.band[case], source]
                chance[decision - first, e.cluster[case]] = own
                posterior[e.street[decision], e.cluster[case]] = 0
        likelihood = 0.0
        for path in range(e.first_path[hand], e.first_path[hand + 1]):
            weight = np.float64(e.holdings[path])
            for decision in range(first, end):
                weight *= chance[decision - first, e.clusters[path, e.street[decision]]]
            likelihood += weight
            for street in range(e.street[end - 1] + 1):
                posterior[street, e.clusters[path, street]] += weight
        total += np.log(likelihood)
        for decision in range(first, end):
            for case in range(e.first_case[decision], e.first_case[decision + 1]):
                cluster = e.cluster[case]
                weight = posterior[e.street[decision], cluster] / (
                    likelihood * chance[decision - first, cluster]
                )
                for source in range(actions):
                    gradient[decision, e.band[case], source] += weight * e.blueprint[case, source]
    return total, gradient
