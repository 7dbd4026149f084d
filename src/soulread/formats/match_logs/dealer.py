"""Dealing Kuhn and Leduc hands, and writing them as an ACPC dealer does."""

from collections.abc import Container, Iterator

import numpy as np

from soulread.formats.match_logs.hands import dealt_hands
from soulread.games.exact import terminal_probabilities
from soulread.games.game import Game
from soulread.games.sequence_form import SEATS, Ints, Policy


def state_line(
    game: Game, number: int, ending: int, names: tuple[str, str], hidden: Container[int] = ()
) -> str:
    """`names` are by seat, and the cards of the seats in `hidden` are left out."""
    hand, ranks = dealt_hands(game)[ending], list(dict.fromkeys(game.spec.ranks))
    suits = ["hs"[suit] for suit in hand.suits] or [""] * len(hand.ranks)
    first, second, *board = (
        "" if place in hidden else ranks[rank] + suits[place] for place, rank in enumerate(hand.ranks)
    )
    cards, chips = "/".join([f"{first}|{second}", *board]), int(game.form.payoff[ending])
    return f"STATE:{number}:{hand.betting}:{cards}:{chips}|{-chips}:{'|'.join(names)}\n"


def deal(game: Game, player: Policy, other: Policy, hands: int, rng: np.random.Generator) -> Ints:
    """Each hand's ending. The player has seat 0 in even hands."""
    endings = np.empty(hands, np.int64)
    for seat in SEATS:
        chances = terminal_probabilities(game.form, player, other, seat)
        endings[seat::2] = rng.choice(chances.size, endings[seat::2].size, p=chances / chances.sum())
    return endings


def log_lines(
    game: Game, endings: Ints, names: tuple[str, str], mucking: Container[str] = ()
) -> Iterator[str]:
    """The log of `deal`. The players in `mucking` show their card only at a showdown."""
    for number, ending in enumerate(endings.tolist()):
        seated = (names[1], names[0]) if number % 2 else names
        hidden = [
            seat for seat in SEATS if seated[seat] in mucking and not game.terminals[ending].is_showdown
        ]
        yield state_line(game, number, ending, seated, hidden)
