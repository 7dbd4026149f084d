"""What a poker player tends to do, as a few frequencies for each situation of the one who faces them.

Each is a ratio of two sums over the player's realization plan, so it is exact for a known opponent and as
good as the estimate for any other.
"""

from functools import cache
from typing import NamedTuple

import numpy as np
from scipy.sparse import coo_array, csr_array

from soulread.core.errors import SoulreadError
from soulread.games.game import Game
from soulread.games.sequence_form import Floats
from soulread.games.tree import CHANCE, TERMINAL

# How often they: hold a worse hand here; fold to a bet or raise; hold a worse hand when they do not fold;
# and bet after a check. A hand is worse if it would lose the showdown, and a tie counts as half.
TENDENCIES = ("holds_worse", "folds", "calls_worse", "bets")
AGGRESSIVE, PASSIVE = ("bet", "raise"), ("check", "call")


class Tendencies(NamedTuple):
    """Both are [situation x tendency, sequence], in the suitless game."""

    part: csr_array
    whole: csr_array

    @property
    def applies(self) -> np.ndarray:
        """[situation, tendency]: whether the opponent gets that choice."""
        return (self.whole.sum(axis=1) > 0).reshape(-1, len(TENDENCIES))

    def of(self, plans: Floats) -> Floats:
        """[plan, situation, tendency]. It is 0 where it does not apply, or where the plan never leads."""
        part, whole = (self.part @ plans.T).T, (self.whole @ plans.T).T
        return (part / np.maximum(whole, 1e-300)).reshape(len(plans), -1, len(TENDENCIES))


def _showdown_shares(game: Game) -> Floats:
    """[node]: seat 0's share of the pot if both players only check and call from there on."""
    tree, shares = game.tree, np.zeros(game.tree.player.size)
    for node in reversed(range(shares.size)):
        children = slice(tree.first_child[node], tree.first_child[node] + tree.children[node])
        if tree.player[node] == TERMINAL:
            shares[node] = (1 + np.sign(game.form.payoff[tree.index[node]])) / 2
        elif tree.player[node] == CHANCE:
            shares[node] = tree.probability[children] @ shares[children]
        else:
            shares[node] = shares[children] @ np.isin(game.situations[tree.index[node]].legal, PASSIVE)
    return shares


@cache
def tendencies(game: Game) -> Tendencies:
    """`game` may be the full game or the suitless one."""
    if not game.spec.is_poker:
        raise SoulreadError(f"Tendencies are about bets and folds, and {game.name} is no poker game.")
    game, tree = game.full, game.full.tree
    shares, terms = _showdown_shares(game), []
    # The chance of each node's cards, and each seat's last sequence before it.
    chance, last = np.ones(shares.size), np.zeros((shares.size, 2), np.int64)

    def moves(node: int) -> dict[str, tuple[int, int]]:
        """Each action's child and suitless sequence."""
        infoset = tree.index[node]
        sequences = game.pooled[game.sequences(infoset)]
        return {
            a: (tree.first_child[node] + n, sequences[n])
            for n, a in enumerate(game.situations[infoset].legal)
        }

    for node, seat in enumerate(tree.player.tolist()):
        children = slice(tree.first_child[node], tree.first_child[node] + tree.children[node])
        chance[children], last[children] = chance[node] * tree.probability[children], last[node]
        if seat < 0:
            continue
        worse, before = shares[node] if seat == 0 else 1 - shares[node], last[node, 1 - seat]
        found = [("holds_worse", before, worse)]  # Each is a tendency, a sequence, and its share of the part.
        for action, (child, sequence) in moves(node).items():
            last[child, seat] = sequence
            for reply, (_, theirs) in moves(child).items() if tree.player[child] == 1 - seat else ():
                if action in AGGRESSIVE:
                    found += [("folds", theirs, reply == "fold")] + [("calls_worse", theirs, worse)] * (
                        reply != "fold"
                    )
                elif action == "check":
                    found.append(("bets", theirs, reply == "bet"))
        first_row = game.suitless.infoset_of(sequence) * len(TENDENCIES)
        terms += [
            (first_row + TENDENCIES.index(name), theirs, chance[node], share) for name, theirs, share in found
        ]
    rows, columns, weights, parts = map(np.array, zip(*terms, strict=True))
    shape = len(game.suitless.situations) * len(TENDENCIES), game.suitless.form.action_start[-1]
    return Tendencies(
        *(coo_array((values, (rows, columns)), shape).tocsr() for values in (weights * parts, weights))
    )
