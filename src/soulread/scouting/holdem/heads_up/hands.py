"""What is kept of a heads-up no-limit hand, in terms that hold at any stakes."""

from typing import NamedTuple

from soulread.formats.hand_histories.hand import RAISE, Cards
from soulread.formats.hand_histories.replay import Replay
from soulread.holdem.cards import NO_CARD

LEAST_DEPTH = 25  # Big blinds. With less, the blueprints' play is no guide.
ENOUGH_HANDS = 1000  # Fewer are not worth the wait, unless a counter-strategy is asked for.
MOST_HANDS = 30_000  # The latest are kept.


class Move(NamedTuple):
    street: int
    verb: int
    size: float  # Of a bet or raise, as a share of the pot after a call.


class HeadsUpHand(NamedTuple):
    seat: int  # The player's, as the engine counts: 0 is the button.
    depth: float  # The shorter stack, in big blinds.
    moves: tuple[Move, ...]
    board: Cards
    hole: Cards  # Empty unless both cards are known.
    other_hole: Cards
    is_showdown: bool
    has_lost: bool


def heads_up_hand(played: Replay, seat: int) -> HeadsUpHand | None:
    """None unless it is no-limit for two, with the usual blinds and deep enough stacks."""
    hand, betting = played.hand, played.betting
    if len(hand.stacks) != 2 or hand.big_bet or any(hand.antes) or NO_CARD in betting.boards[0]:
        return None
    stack, (big, small) = min(hand.stacks), hand.blinds
    if not 0 < small < big == hand.big_blind or stack < LEAST_DEPTH * big:
        return None
    moves = []
    for step in betting.decisions:
        pot = step.pot + step.to_call
        raised = min(step.paid - step.to_call, stack - pot // 2)  # No more than both can match.
        moves.append(Move(step.street, step.verb, raised / pot if step.verb == RAISE else 0))
    hole, other = (
        cards if len(cards) == 2 else () for cards in (betting.holes[seat], betting.holes[1 - seat])
    )
    is_showdown, has_lost = len(betting.standing) == 2, played.collected[seat] == 0
    return HeadsUpHand(
        1 - seat, stack / big, tuple(moves), betting.boards[0], hole, other, is_showdown, has_lost
    )
