"""The main pot and side pots of a finished hand, and whom the cards give them to."""

from itertools import repeat
from operator import add
from typing import NamedTuple

from soulread.formats.hand_histories.betting import Betting
from soulread.formats.hand_histories.hand import Cards
from soulread.holdem.cards import NO_CARD
from soulread.holdem.showdown import hand_rank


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
    antes, staked = betting.antes, betting.staked
    paid, returned, ordered = staked.copy(), [0] * len(staked), sorted(staked)
    if ordered[-1] > ordered[-2]:
        seat = staked.index(ordered[-1])
        paid[seat], returned[seat] = ordered[-2], ordered[-1] - ordered[-2]
    if any(antes):
        most = sorted(antes)[-2] if betting.hand.trims_antes else max(antes)
        paid = list(map(add, paid, map(min, antes, repeat(most))))
    return paid, returned


def build_pots(betting: Betting, paid: list[int], total: int) -> list[Pot]:
    """The main pot comes first. `total` is what they hold together."""
    hand, standing = betting.hand, betting.standing
    if len(standing) == 1 or not (betting.has_all_in or (hand.trims_antes and any(betting.antes))):
        return [tuple.__new__(Pot, (total, standing))]  # Half the time of a call.
    live = paid if hand.trims_antes else [own - ante for own, ante in zip(paid, betting.antes, strict=True)]
    pots, levels, below = [], sorted({live[seat] for seat in standing}), 0
    for level in levels:
        above = sum(own - level for own in live if own > level) if level < levels[-1] else 0
        pots.append(Pot(total - above - below, [seat for seat in standing if live[seat] >= level]))
        below = total - above
    return pots


def sole_winner(betting: Betting, pots: list[Pot]) -> int | None:
    """The seat that takes everything, where that is plain to see. Most hands need no `share_pots`."""
    standing = betting.standing
    if len(standing) == 1:
        return standing[0]
    if len(pots) > 1 or betting.mucked or len(betting.boards) > 1:
        return None
    ranks = _ranks(betting, betting.boards[0])
    if len(ranks) < len(standing):
        return None
    *_, second, best = sorted(ranks, key=ranks.__getitem__)
    return best if ranks[best] > ranks[second] else None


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
    holes = betting.holes
    if NO_CARD in board:
        return {}
    return {seat: hand_rank(holes[seat] + board) for seat in betting.standing if len(holes[seat]) == 2}


def _split(money: int, ways: int, chip: int) -> list[int]:
    """Odd chips go to the first."""
    each = money // (ways * chip) * chip
    return [money - each * (ways - 1), *[each] * (ways - 1)]
