"""One hand as a log shows it, and the terminals of the game that it can be."""

from collections import defaultdict
from functools import cache
from itertools import product
from typing import NamedTuple

from soulread.formats.acpc import betting_code
from soulread.games.game import Game
from soulread.games.spiel import decisions

HIDDEN = -1


class Hand(NamedTuple):
    """Cards are those of seat 0, seat 1 and, once it is dealt, the board."""

    betting: str  # In ACPC's letters.
    ranks: tuple[int, ...]  # From 0, or HIDDEN.
    suits: tuple[int, ...] = ()  # Likewise; none where the log does not tell them.


@cache
def dealt_hands(game: Game) -> list[Hand]:
    """Each terminal with its cards face up. They have suits only in a game that tells them apart."""
    order = list(dict.fromkeys(game.spec.ranks))
    hands = [
        Hand(betting_code(terminal.rounds), tuple(map(order.index, (*terminal.cards, *terminal.board))))
        for terminal in game.terminals
    ]
    if len(set(hands)) == len(hands):
        return hands
    seen = [decision.cards for decision in decisions(game).values()]
    cards = [(seen[first][0], *seen[second]) for first, second in game.infoset_of(game.form.last).T]
    copies = len(game.spec.ranks) // len(order)
    return [
        hand._replace(suits=tuple(card % copies for card in dealt))
        for hand, dealt in zip(hands, cards, strict=True)
    ]


@cache
def endings_by_hand(game: Game) -> dict[Hand, list[int]]:
    """Every legal hand, with either player's card shown or hidden."""
    found = defaultdict(list)
    for terminal, hand in enumerate(dealt_hands(game)):
        for hidden in product((False, True), repeat=2):
            ranks, suits = (
                tuple(HIDDEN if hide else card for card, hide in zip(cards, (*hidden, False), strict=False))
                for cards in (hand.ranks, hand.suits)
            )
            found[Hand(hand.betting, ranks, suits)].append(terminal)
    return dict(found)
