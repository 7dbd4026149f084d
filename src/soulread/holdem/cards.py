"""Cards as numbers and as text. A card is 4 * rank + suit, so the two of clubs is 0."""

import re
from collections.abc import Iterable

from soulread.core.errors import SoulreadError

RANKS = "23456789TJQKA"
SUITS = "cdhs"
DECK = 52
NO_CARD = -1

_SUIT_SYMBOLS = str.maketrans("♣♦♥♠♧♢♡♤", SUITS * 2, "\N{VARIATION SELECTOR-16}")


def card_names(cards: Iterable[int]) -> str:
    return "".join(RANKS[card // 4] + SUITS[card % 4] for card in cards if card != NO_CARD)


def parse_cards(text: str) -> list[int]:
    """Read cards as people type them: `AhKd`, `ah, kd`, `10♠ 9♠`."""
    compact = re.sub(r"[\s,]", "", text.translate(_SUIT_SYMBOLS)).replace("10", "T")
    cards = []
    for start in range(0, len(compact), 2):
        rank, suit = compact[start], compact[start + 1 : start + 2]
        if rank.upper() not in list(RANKS) or suit.lower() not in list(SUITS):
            raise SoulreadError(
                f"{rank + suit!r} in {text!r:.60} is not a card. "
                "Give a rank (2 to 9, T, J, Q, K, A) and then a suit (c, d, h, s), as in AhKd."
            )
        cards.append(4 * RANKS.index(rank.upper()) + SUITS.index(suit.lower()))
    return cards


def parse_deal(first: str, second: str, board: str) -> tuple[list[int], list[int], list[int]]:
    """Two holdings and a board that could be dealt from one deck."""
    holdings = parse_cards(first), parse_cards(second)
    for text, holding in zip((first, second), holdings, strict=True):
        if len(holding) != 2:
            raise SoulreadError(f"A hand has two cards, but {text!r:.60} has {len(holding)}.")
    shared = parse_cards(board)
    if len(shared) not in (0, 3, 4, 5):
        raise SoulreadError(f"A board has three, four or five cards, but {board!r:.60} has {len(shared)}.")
    dealt = [*holdings[0], *holdings[1], *shared]
    for card in dealt:
        if dealt.count(card) > 1:
            raise SoulreadError(f"Duplicate card: {card_names([card])} appears more than once.")
    return *holdings, shared
