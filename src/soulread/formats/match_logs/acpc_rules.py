"""Checking an ACPC log's hands against the rules, and telling from them which game and deck it uses."""

import re
from collections import Counter
from collections.abc import Mapping
from functools import cache
from itertools import permutations
from typing import NamedTuple

from soulread.core.errors import SoulreadError
from soulread.formats.acpc import RANKS
from soulread.formats.match_logs.hands import HIDDEN, Hand, dealt_hands, endings_by_hand
from soulread.games.game import Game, load_game
from soulread.games.specs import SPECS

CARD = r"(10|[A-Z0-9])([CDHS]?)"
CARDS = re.compile(rf"(?:{CARD}|\?*)\|(?:{CARD}|\?*)(?:/{CARD})?")
USUAL_DECKS = ("QKA", "JQK", "234")


class Written(NamedTuple):
    """A hand in the log's own letters. A hidden card has an empty rank."""

    betting: str
    ranks: tuple[str, ...]
    suits: tuple[str, ...]
    chips: tuple[float, ...]  # None in a player's own log.


class Rules(NamedTuple):
    game: Game
    ranks: str  # From low to high.
    suits: str


def parse_hand(betting: str, cards: str, chips: str | None) -> Written:
    cards = "".join(cards.split()).upper()
    if cards.count("|") > 1:
        raise SoulreadError("it has more than two players")
    if re.search(rf"([{RANKS}][CDHS]){{2}}", cards):
        raise SoulreadError("it has hold'em's cards, and hold'em is read only from a dealer's log of its own")
    if not (found := CARDS.fullmatch(cards)):
        raise SoulreadError(f"its cards {cards!r:.40} are not written like Kh|As/Qs")
    parts = [part or "" for part in found.groups()[: 6 if "/" in cards else 4]]
    try:
        won = () if chips is None else tuple(map(float, chips.replace("\N{MINUS SIGN}", "-").split("|")))
    except ValueError:
        raise SoulreadError(f"its chips {chips!r:.40} are not written like 3|-3") from None
    ranks = tuple("T" if rank == "10" else rank for rank in parts[::2])
    return Written("".join(betting.split()).lower(), ranks, tuple(parts[1::2]), won)


@cache
def _bettings(game: Game) -> set[str]:
    return {hand.betting for hand in dealt_hands(game.suitless)}


def checked(written: Written, rules: Rules) -> tuple[Hand, float]:
    """The hand and seat 0's chips. The error says what is wrong with it."""
    game, title = rules.game.suitless, rules.game.spec.title
    if written.betting not in _bettings(rules.game):
        is_start = any(betting.startswith(written.betting) for betting in _bettings(rules.game))
        fault = "stops before the hand is over" if is_start else "is not legal"
        raise SoulreadError(f"the betting {written.betting!r:.40} {fault} in {title}")
    if stray := [rank for rank in written.ranks if rank not in rules.ranks]:
        raise SoulreadError(f"the rank {stray[0]} is not among this log's {', '.join(rules.ranks)}")
    if stray := [suit for suit in written.suits if suit not in rules.suits]:
        raise SoulreadError(f"the suit {stray[0].lower()} is one too many for {title}")
    suited = [card for card in zip(written.ranks, written.suits, strict=True) if card[1]]
    if len(written.ranks) != 2 + ("/" in written.betting):
        raise SoulreadError("a board card must be there exactly when there is a second round")
    ranks = tuple(rules.ranks.index(rank) if rank else HIDDEN for rank in written.ranks)
    terminals = endings_by_hand(game).get(Hand(written.betting, ranks))
    if terminals is None or len(set(suited)) < len(suited):
        raise SoulreadError("a card is dealt twice")
    possible = sorted(set(game.form.payoff[terminals].tolist()))
    if not written.chips and len(possible) > 1:
        raise SoulreadError("a showdown must show both cards")
    chips = written.chips or (possible[0], -possible[0])
    if chips not in [(won, -won) for won in possible]:
        right = " or ".join(f"{won + 0:g}|{0 - won:g}" for won in possible)
        raise SoulreadError(f"{title} pays {right} for it, not {'|'.join(f'{won:g}' for won in chips)}")
    has_suits = len(suited) == len(ranks) - ranks.count(HIDDEN) and len(game.spec.ranks) > len(rules.ranks)
    suits = tuple(rules.suits.index(suit) if suit else HIDDEN for suit in written.suits) if has_suits else ()
    return Hand(written.betting, ranks, suits), chips[0]


def likeliest_rules(hands: Mapping[Written, int], game: str | None, ranks: str | None) -> list[Rules]:
    """The games and decks under which the most hands are legal: more than one, if the log cannot tell."""
    letters, suits = Counter[str](), Counter[str]()
    for hand, count in hands.items():
        for rank, suit in zip(hand.ranks, hand.suits, strict=True):
            letters[rank] += count
            suits[suit] += count
    decks = [_given_deck(ranks)] if ranks else _decks([rank for rank, _ in letters.most_common() if rank][:3])
    commonest = [suit for suit, _ in suits.most_common() if suit]
    # Kuhn's three cards may each have a suit of their own.
    candidates = [
        Rules(found, deck, "".join(sorted(commonest[: 2 if len(found.spec.ranks) > 3 else 4])))
        for found in map(load_game, [game] if game else SPECS)
        for deck in decks
    ]
    legal = [sum(count for hand, count in hands.items() if _is_legal(hand, rules)) for rules in candidates]
    best = [rules for rules, count in zip(candidates, legal, strict=True) if count == max(legal)]
    # Where nothing is legal, a second round says which game's faults to name.
    return best[::-1] if any("/" in hand.betting for hand in hands) else best


def _is_legal(hand: Written, rules: Rules) -> bool:
    try:
        checked(hand, rules)
    except SoulreadError:
        return False
    return True


def _given_deck(ranks: str) -> str:
    deck = re.sub(r"[\s,<]", "", ranks.upper().replace("10", "T"))
    if len(deck) != 3 or len(set(deck)) != 3:
        raise SoulreadError(f"--ranks takes three ranks from low to high, such as QKA, not {ranks!r:.40}.")
    return deck


def _decks(letters: list[str]) -> list[str]:
    """Letters that are not ranks are ordered by who wins the showdowns."""
    if len(letters) == 3 and set(letters) <= set(RANKS):
        return ["".join(sorted(letters, key=RANKS.index))]
    usual = [deck for deck in USUAL_DECKS if set(letters) <= set(deck)]
    return usual or list(dict.fromkeys(map("".join, permutations("".join(letters).ljust(3, "*")))))
