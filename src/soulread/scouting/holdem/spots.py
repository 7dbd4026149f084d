"""The decisions in which a leak is looked for, each with the range of rates that sound play allows.

Where the pot gives a price, the range is set around that price. Other ranges are wide rules of thumb.
A spot arises at most once in a hand, so its chances are independent.
"""

from collections.abc import Iterator
from typing import NamedTuple

from soulread.formats.hand_histories.betting import FLOP, PREFLOP, RIVER, TURN, Decision
from soulread.formats.hand_histories.hand import CALL, FOLD, RAISE
from soulread.formats.hand_histories.replay import Replay
from soulread.scouting.holdem.counts import bluffed, called_river_bet

STREETS = {FLOP: "flop", TURN: "turn", RIVER: "river"}
# Each size is a bet of up to this share of the pot.
SIZES = {"small": 0.4, "half-pot": 0.6, "three-quarter-pot": 0.85, "pot-sized": 1.2, "over-pot": float("inf")}
# Sound play folds more than the price alone says, since bluffs could also win by checking or improving.
FOLD_MARGINS = {PREFLOP: 0.10, FLOP: 0.20, TURN: 0.15, RIVER: 0.08}
LEAST_PRICE = 1 / 3  # Smaller bets, such as limit's, may draw as many folds as a half-pot bet.
BLUFF_MARGIN = 0.15
OPENING_RANGES = {
    "EP": (0.07, 0.30),
    "LJ": (0.10, 0.35),
    "HJ": (0.12, 0.40),
    "CO": (0.17, 0.50),
    "BTN": (0.25, 0.70),
    "SB": (0.25, 1.0),
}
HEADS_UP_OPENING = (0.60, 1.0)
DEEP_STACK = 25  # Big blinds. Shorter stacks rightly play other ranges before the flop.
USUAL_OPEN = 4  # Big blinds at most.


class Chance(NamedTuple):
    spot: str  # A key of `leaks.SPOTS`.
    street: str
    size: str
    outcome: int  # NO, YES or UNSEEN.
    low: float  # Sound play's rate lies between these two.
    high: float
    price: float = 0  # The rate at which the other side breaks even.
    swing: float = 0  # Big blinds between the other side's two outcomes.


def chances(played: Replay, seat: int, position: str) -> Iterator[Chance]:
    hand, betting = played.hand, played.betting
    depth = min(hand.stacks[seat], max(stack for other, stack in enumerate(hand.stacks) if other != seat))
    is_usual = depth >= DEEP_STACK * hand.big_blind and sum(hand.blinds) < 2 * hand.big_blind
    earlier: list[Decision] = []  # On this street.
    for step in betting.decisions:
        if earlier and earlier[0].street < step.street:
            earlier = []
        if step.seat == seat and step.street > PREFLOP:
            yield from _after_the_flop(step, earlier, hand.big_blind)
        elif step.seat == seat and is_usual:
            yield from _before_the_flop(played, step, earlier, position)
        earlier.append(step)
    bet = called_river_bet(betting)
    if bet and bet.seat == seat and bet.players == 2 and not bet.to_call:
        called = betting.decisions[-1].paid
        price, swing = called / (bet.pot + 2 * called), (bet.pot + 2 * called) / hand.big_blind
        yield Chance(
            "bluff", "river", "", bluffed(betting, bet), price / 2, price + BLUFF_MARGIN, price, swing
        )


def _before_the_flop(
    played: Replay, step: Decision, earlier: list[Decision], position: str
) -> Iterator[Chance]:
    hand, verb = played.hand, step.verb
    entered, is_heads_up = [other for other in earlier if other.verb != FOLD], len(hand.names) == 2
    raises = [other for other in entered if other.verb == RAISE]
    if not entered and position != "BB":
        yield Chance(
            "open", "", "", verb != FOLD, *(HEADS_UP_OPENING if is_heads_up else OPENING_RANGES[position])
        )
        if not is_heads_up and position != "SB":
            yield Chance("limp", "", "", verb == CALL, 0, 0.08)
    elif len(entered) == len(raises) == 1 and raises[0].paid <= USUAL_OPEN * hand.big_blind:
        yield Chance("3-bet", "", "", verb == RAISE, 0.02, 0.45 if step.players == 2 else 0.25)
        if position != "BB":
            yield Chance("cold call", "", "", verb == CALL, 0, 0.30)
        elif raises[0].players == 2:
            yield _facing("big blind", "", step, raises[0], hand.big_blind)._replace(low=0)
        elif raises[0].players == 3:
            yield Chance("steal", "", "", verb == FOLD, 0, 0.80)
    elif len(entered) == len(raises) == 2 and raises[0].seat == step.seat and step.can_raise:
        chance = _facing("fold to 3-bet", "", step, raises[1], hand.big_blind)._replace(low=0)
        # With others still to act, this player's folds alone do not win the pot.
        yield chance if raises[1].players == 2 else chance._replace(swing=0)


def _after_the_flop(step: Decision, earlier: list[Decision], big_blind: int) -> Iterator[Chance]:
    if not earlier or earlier[0].players > 2:
        return
    bets, street = [other for other in earlier if other.verb == RAISE], STREETS[step.street]
    if not bets:
        yield Chance("checked to", street, "", step.verb == RAISE, 0.15, 1 if step.street == FLOP else 0.85)
    elif len(bets) == 1:
        size = next(name for name, most in SIZES.items() if step.to_call <= most * bets[0].pot)
        chance = _facing("fold", street, step, bets[0], big_blind)
        yield from (chance, chance._replace(size=size))


def _facing(spot: str, street: str, step: Decision, bet: Decision, big_blind: int) -> Chance:
    """A bluff that risks r to win a pot of p breaks even at r / (p + r) folds."""
    risk = bet.paid if step.street == PREFLOP else step.to_call
    price = risk / (bet.pot + risk)
    low = price / (3 if step.street == FLOP else 2)  # On the flop most hands can still improve.
    high = min(max(price, LEAST_PRICE) + FOLD_MARGINS[step.street], 1)
    return Chance(spot, street, "", step.verb == FOLD, low, high, price, (bet.pot + risk) / big_blind)
