"""Real hands as lines of a blueprint's betting tree."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from soulread.formats.hand_histories import hand as verbs
from soulread.holdem.abstraction.tree import Tree
from soulread.holdem.engine import CALL, FOLD
from soulread.holdem.translation import chance_of_smaller
from soulread.scouting.holdem.heads_up.hands import HeadsUpHand

NEAR = 1.25  # A bet within this factor of one of the tree's sizes is near it.


class Lines(NamedTuple):
    taken: list[list[int]]  # For each hand, the nodes that the player's decisions led to.
    decisions: int  # The player's, on the tree or not.
    bets: int  # By either player, on the tree.
    near_bets: int


def follow(tree: Tree, hands: Sequence[HeadsUpHand], rng: np.random.Generator) -> Lines:
    """A size between two of the tree's counts as either, by the pseudo-harmonic mapping.

    One below them all counts as the smallest, not as a check: the answer to it would be lost. A line ends
    where the tree has no such move, as when its stacks run out before the real ones.
    """
    taken, decisions, bets, near_bets = [], 0, 0, 0
    highest = tree.committed.max(axis=1)
    for hand in hands:
        node, own, seat, street = 0, list[int](), 0, 0
        is_on_tree = True
        for move in hand.moves:
            seat, street = (1, move.street) if move.street > street else (seat, street)
            children = [child for child in tree.children(node) if _fits(tree.action[child], move.verb)]
            is_on_tree = is_on_tree and bool(children)
            if is_on_tree:
                place = 0
                if move.verb == verbs.RAISE:
                    sizes = ((highest[children] - highest[node]) / (2 * highest[node])).tolist()
                    place = _counts_as(sizes, move.size, rng)
                    bets += 1
                    near_bets += any(size / NEAR <= move.size <= size * NEAR for size in sizes)
                node = children[place]
                own += [node] * (seat == hand.seat)
            decisions += seat == hand.seat
            seat = 1 - seat
        taken.append(own)
    return Lines(taken, decisions, bets, near_bets)


def _fits(action: int, verb: int) -> bool:
    return action > CALL if verb == verbs.RAISE else action == (FOLD if verb == verbs.FOLD else CALL)


def _counts_as(sizes: list[float], size: float, rng: np.random.Generator) -> int:
    for place in range(len(sizes) - 1):
        if size < sizes[place + 1]:
            smaller, larger = sizes[place : place + 2]
            is_smaller = size <= smaller or rng.random() < chance_of_smaller(smaller, larger, size)
            return place if is_smaller else place + 1
    return len(sizes) - 1
