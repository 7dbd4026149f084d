"""A hand's result, worked out from its actions and checked against the log's own figures."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise
from operator import add, sub
from typing import NamedTuple

from soulread.core.errors import SoulreadError
from soulread.formats.hand_histories.betting import Betting
from soulread.formats.hand_histories.hand import MAX_PLAYERS, Hand
from soulread.formats.hand_histories.money import CENT, CHIP, UNKNOWN_STACK, digits
from soulread.formats.hand_histories.pots import (
    Pot,
    Shares,
    build_pots,
    return_uncalled,
    share_pots,
    sole_winner,
)

MAX_RAKE_PERCENT = 10
MAX_STATED_DROP = 3  # Big blinds that a log may also say were taken, as for a jackpot.
_new = tuple.__new__  # Makes a named tuple in a third of the time.


class Replay(NamedTuple):
    """Amounts are in the units of `money`, by seat."""

    hand: Hand
    betting: Betting
    paid: list[int]  # Without a bet that came back uncalled.
    pots: list[Pot]
    collected: Sequence[int | None]  # None where the winner is unknown.
    rake: int | None  # None if the log does not tell. `collected` is then before rake.
    is_overruled: bool  # The log gave a result that the actions rule out.

    def net(self, seat: int) -> int | None:
        if (collected := self.collected[seat]) is None:
            return None
        payments = self.hand.side_payments
        return collected - self.paid[seat] + (payments[seat] if payments else 0)


def replay(hand: Hand) -> Replay:
    """Check a hand against the rules and settle it. A hand that cannot have happened raises SoulreadError."""
    _check_table(hand)
    betting = Betting(hand)
    paid, returned = return_uncalled(betting)
    total, totals = sum(paid) + hand.house_money, hand.totals
    pots = build_pots(betting, paid, total)
    if (winner := sole_winner(betting, pots)) is not None:
        won = [0] * len(paid)
        won[winner] = total
        if not totals.is_binding:
            if not (totals.finishing_stacks or any(totals.collected or ())):
                return _new(Replay, (hand, betting, paid, pots, won, None, False))
            if not totals.rake and next(_claims(hand, paid, returned), None) == won:
                return _new(Replay, (hand, betting, paid, pots, won, 0, False))
    chip = _smallest_chip(hand, paid) if len(betting.standing) > 1 else 0
    shares = share_pots(betting, pots, chip) if winner is None else Shares(won, won, list(won))
    if totals.is_binding:
        _check_pot(hand, total, sum(returned))
    faults = []
    for claimed in _claims(hand, paid, returned):
        if not hand.totals.is_binding:  # A rebuy in a loser's stack says nothing about the winner's.
            claimed = [own if most else 0 for own, most in zip(claimed, shares.most, strict=True)]
        if not (fault := _fault(hand, claimed, pots, shares, chip)):
            return Replay(hand, betting, paid, pots, claimed, total - sum(claimed), False)
        faults.append(fault)
    if faults and hand.totals.is_binding:
        raise SoulreadError(faults[0])
    return Replay(hand, betting, paid, pots, shares.presumed, None, bool(faults))


def _check_table(hand: Hand) -> None:
    if not 2 <= len(hand.stacks) <= MAX_PLAYERS:
        raise SoulreadError(f"it has {len(hand.stacks)} players, and a table seats 2 to {MAX_PLAYERS}")
    if (
        min(hand.stacks) <= 0
        or hand.min_bet <= 0
        or hand.big_blind <= 0
        or hand.big_bet < 0
        or min(hand.antes + hand.blinds) < 0
    ):
        raise SoulreadError("its stacks and least bet must be above 0, and its antes 0 or more")
    repeats = len(hand.names) - len(set(hand.names))
    if repeats and repeats != hand.names.count("") - 1:
        raise SoulreadError("two of its players have one name")


def _smallest_chip(hand: Hand, paid: list[int]) -> int:
    step = math.gcd(*paid, *hand.stacks, hand.min_bet)
    return CHIP if step % CHIP == 0 and not hand.currency else CENT if step % CENT == 0 else 1


def _check_pot(hand: Hand, total: int, uncalled: int) -> None:
    totals = hand.totals
    # Logs differ on whether the pot counts what the site added, and a bet that came back but is not listed.
    unlisted = uncalled if totals.uncalled is None else 0
    if totals.pot not in (None, total, total - hand.house_money, total + unlisted):
        raise SoulreadError(f"its bets come to {digits(total)}, but it says {digits(totals.pot or 0)}")
    if totals.uncalled not in (None, uncalled):
        raise SoulreadError(f"{digits(uncalled)} is uncalled, but it returns {digits(totals.uncalled or 0)}")


def _claims(hand: Hand, paid: list[int], returned: list[int]) -> Iterator[Sequence[int]]:
    """Each way to read what the log says that the seats collected, the likeliest first."""
    totals = hand.totals
    if totals.finishing_stacks is not None and UNKNOWN_STACK not in hand.stacks:
        won = map(add, map(sub, totals.finishing_stacks, hand.stacks), paid)
        yield list(map(sub, won, hand.side_payments) if hand.side_payments else won)
    if totals.collected is not None and (totals.is_binding or any(totals.collected)):
        less = [max(won - back, 0) for won, back in zip(totals.collected, returned, strict=True)]
        # PartyPoker counts a bet that comes back as won.
        yield from (less, totals.collected) if "party" in hand.venue.lower() else (totals.collected, less)


def _fault(hand: Hand, claimed: Sequence[int], pots: list[Pot], shares: Shares, chip: int) -> str:
    """Why the seats cannot have collected these amounts, if they cannot."""
    if claimed == shares.least == shares.most and not hand.totals.rake:
        return ""
    total, stated = sum([pot.amount for pot in pots]), hand.totals.rake
    rake, odd_chips = total - sum(claimed), chip * len(claimed) * len(pots)
    drop = MAX_STATED_DROP * hand.big_blind if stated or hand.totals.is_binding else 0
    if stated not in (None, rake) or not 0 <= rake <= total * MAX_RAKE_PERCENT // 100 + CENT + drop:
        beside = "" if stated is None else f", with a rake of {digits(stated)}"
        return f"its pot is {digits(total)}, but it pays out {digits(sum(claimed))}{beside}"
    for seat, (won, least, most) in enumerate(zip(claimed, shares.least, shares.most, strict=True)):
        if won < max(least - rake - odd_chips, 0) or won > (most and most + odd_chips):
            return f"it pays {hand.names[seat]!r:.40} {digits(won)}, which is not what the cards give"
    below = 0
    for pot, above in pairwise(pots):
        below += pot.amount
        if sum(won for seat, won in enumerate(claimed) if seat not in above.seats) > below:
            return "it pays a side pot to players who have no part in it"
    return ""
