"""One hold'em hand as a log tells it, in any format. Amounts are in the units of `money`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from soulread.core.errors import SoulreadError
from soulread.formats.hand_histories.memo import memoized
from soulread.holdem.cards import NO_CARD, parse_cards

MAX_PLAYERS = 23  # As many as a deck can serve.
FOLD, CHECK, CALL, RAISE, BOARD, DEAL, SHOW, MUCK = range(8)  # A bet is a RAISE from nothing.
Cards = tuple[int, ...]


Action = tuple[int, int, int, Cards]  # A named tuple would take five times as long to unpack.


def action(verb: int, seat: int = 0, amount: int = 0, cards: Cards = ()) -> Action:
    """A RAISE's `amount` is the player's whole bet on this street. A CALL's is what it adds, or 0 for
    "check or call, as is due". A SHOW of no cards turns up those that were dealt, and one of NO_CARD leaves
    them hidden."""
    return verb, seat, amount, cards


class Totals(NamedTuple):
    """A log's own account of a hand, which the replay checks. None is a figure that it does not give."""

    collected: Sequence[int] | None = None
    finishing_stacks: Sequence[int] | None = None
    pot: int | None = None
    uncalled: int | None = None
    rake: int | None = None  # With jackpot drops and other fees.
    # A site's figures must add up. PHH's are often wrong, and are then passed over.
    is_binding: bool = False


@dataclass(slots=True)
class Hand:
    """Seats run from the left of the button to the button, so heads-up the big blind is seat 0."""

    names: list[str]
    stacks: list[int]
    antes: list[int]  # With dead blinds: all that does not count toward a call.
    blinds: list[int]  # With straddles, and the blinds that newcomers post.
    last_blind: int  # The seat of the big blind or last straddle. The next seat acts first.
    big_blind: int
    min_bet: int
    actions: list[Action]
    big_bet: int = 0  # Only fixed limit has one.
    trims_antes: bool = False  # A player who is short of the ante wins only as much of each other ante.
    owes_full_blind: bool = False  # A call is a whole big blind, even if that blind is all in for less.
    totals: Totals = Totals()  # noqa: RUF009 - It is immutable.
    house_money: int = 0  # What the site added to the pot.
    side_payments: Sequence[int] = ()  # From the site to each seat, for cash-outs and insurance.
    venue: str = ""
    number: str = ""
    currency: str = ""  # Empty for chips.
    has_names: bool = True
    details: Mapping[str, Any] = field(default_factory=dict)  # Such as the date, under PHH's field names.


class BadHand(SoulreadError):
    """`offset` is the line of the fault, counted from the hand's first."""

    def __init__(self, fault: str, offset: int = 0) -> None:
        super().__init__(fault)
        self.offset = offset


class IllegalAction(SoulreadError):
    """`index` is a place in `Hand.actions`."""

    def __init__(self, fault: str, index: int = 0) -> None:
        super().__init__(fault)
        self.index = index


class OtherGame(SoulreadError):
    """A hand of Omaha, stud or the like."""


class Cancelled(SoulreadError):
    """The site called the hand off."""


@memoized
def read_cards(text: str) -> Cards:
    """`AhKd` or `Ah Kd`. A card with a `?` in it is unknown."""
    compact = text.replace(" ", "").replace("10", "T")
    pairs = [compact[start : start + 2] for start in range(0, len(compact), 2)]
    try:
        return tuple(NO_CARD if "?" in pair else parse_cards(pair)[0] for pair in pairs)
    except (SoulreadError, IndexError):
        raise SoulreadError(f"{text!r:.30} is not cards such as AhKd") from None
