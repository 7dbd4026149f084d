"""The main pot and side pots of a finished hand, and whom the cards give them to."""

from operator import add, sub
from typing import NamedTuple

import numpy as np

from soulread.formats.hand_histories.betting import Betting
from soulread.formats.hand_histories.hand import Cards
from soulread.holdem.cards import NO_CARD
from soulread.holdem.showdown import hand_ranks


class Pot(NamedTuple):
    amount: int
    seats: list[int]  # Who can win it.


class Shares(NamedTuple):
    """What each seat takes before rake. The three differ only where a showdown has hidden cards."""

    least: list[int]
    most: list[int]
    # If a hand that stays hidden loses to one that is shown. None where even that leaves a winner unknown.
    presumed: list[int | None]


def return_uncalled(betting: Betting) -> tuple[list[int], list[int]]:
    """What each seat paid in the end, and what it got back because no one matched it."""
    antes, returned = betting.antes, _unmatched(betting.staked)
    paid = list(map(sub, betting.staked, returned))
    if any(antes):
        paid = list(map(add, paid, map(sub, antes, _unmatched(antes)) if betting.hand.trims_antes else antes))
    return paid, returned


def _unmatched(amounts: list[int]) -> list[int]:
    unmatched, (second, highest) = [0] * len(amounts), sorted(amounts)[-2:]
    unmatched[amounts.index(highest)] = highest - second
    return unmatched


def build_pots(betting: Betting, paid: list[int]) -> list[Pot]:
    """The main pot comes first."""
    hand, standing = betting.hand, betting.standing
    total = sum(paid) + hand.house_money
    if len(standing) == 1 or (0 not in betting.behind and not hand.trims_antes):
        return [Pot(total, standing)]
    live = paid if hand.trims_antes else [own - ante for own, ante in zip(paid, betting.antes, strict=True)]
    pots, levels, below = [], sorted({live[seat] for seat in standing}), 0
    for level in levels:
        above = sum(own - level for own in live if own > level) if level < levels[-1] else 0
        pots.append(Pot(total - above - below, [seat for seat in standing if live[seat] >= level]))
        below = total - above
    return pots


def share_pots(betting: Betting, pots: list[Pot], chip: int) -> Shares:
    """Each board is played for an equal part of each pot."""
    size = len(betting.holes)
    least, most, presumed, unknown = [0] * size, [0] * size, [0] * size, set[int]()
    for run, board in enumerate(betting.boards):
        ranks = _ranks(betting, board)
        for pot in pots:
            part = _split(pot.amount, len(betting.boards), chip)[run]
            # The last player who is left with cards need not show them.
            seats = [seat for seat in pot.seats if seat not in betting.mucked]
            seats = seats or [max(pot.seats, key=betting.mucked.index)]
            hidden = [seat for seat in seats if seat not in ranks] if len(seats) > 1 else []
            best = max(ranks.get(seat, -1) for seat in seats)
            winners = [seat for seat in seats if seat not in hidden and ranks.get(seat, -1) == best]
            for seat, won in zip(winners, _split(part, len(winners), chip) if winners else (), strict=True):
                least[seat] += 0 if hidden else won
                most[seat] += won
                presumed[seat] += won
            for seat in hidden:
                most[seat] += part
            if hidden and not (winners and betting.shown.intersection(seats)):
                unknown.update(hidden, winners)
    return Shares(least, most, [None if seat in unknown else won for seat, won in enumerate(presumed)])


def _ranks(betting: Betting, board: Cards) -> dict[int, int]:
    seats = [seat for seat in betting.standing if len(betting.holes[seat]) == 2]
    if not seats or NO_CARD in board:
        return {}
    cards = np.array([betting.holes[seat] + board for seat in seats], np.int8)
    return dict(zip(seats, hand_ranks(cards).tolist(), strict=True))


def _split(money: int, ways: int, chip: int) -> list[int]:
    """Odd chips go to the first."""
    each = money // (ways * chip) * chip
    return [money - each * (ways - 1), *[each] * (ways - 1)]
