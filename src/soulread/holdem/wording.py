"""A hand in words, for a person or for a user's agent."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from soulread.holdem.cards import card_names
from soulread.holdem.engine import ACTIONS, CALL, FIRST_SIZE, sized_total, turn_total
from soulread.holdem.records import rules_of

STREETS = ("Before the flop", "Flop", "Turn", "River")


class Turn(NamedTuple):
    street: int
    seat: int
    name: str | None  # Of the action. None for a bet that is none of the rules' sizes.
    to_call: int
    total: int  # The player's chips in the pot after it, over the whole hand. 0 for a fold.
    street_total: int  # The part of those that it put in on this street.


def action_name(action: int, to_call: int, names: tuple[str, ...] = ACTIONS) -> str:
    return names[action] if action != CALL else "call" if to_call else "check"


def before_street(hand: np.void, street: int) -> int:
    """What each player had in when a street began. The blinds belong to the first."""
    return int(hand["turn_pot"][np.argmax(hand["turn_street"] == street)]) // 2 if street else 0


def turns_of(hand: np.void) -> Iterator[Turn]:
    rules, taken = rules_of(hand), hand["turn"]
    columns = (hand[f"turn_{field}"][:taken].tolist() for field in ("street", "seat", "action", "to_call"))
    for turn, (street, seat, action, to_call) in enumerate(zip(*columns, strict=True)):
        total, is_named = turn_total(hand, turn), True
        if action == rules.all_in:
            is_named = total == rules.stack
        elif action > CALL:
            is_named = total == sized_total(hand, turn, rules.bet_sizes[action - FIRST_SIZE])
        name = action_name(action, to_call, rules.actions) if is_named else None
        yield Turn(street, seat, name, to_call, total, max(0, total - before_street(hand, street)))


def _told_action(turn: Turn) -> str:
    if turn.name in ("fold", "check", "call"):
        return turn.name
    is_first_bet = turn.street and not turn.to_call
    if turn.name is None:
        return f"{'bet' if is_first_bet else 'raise to'} {turn.street_total}"
    return f"{'go' if turn.name == 'all in' else 'bet' if is_first_bet else 'raise'} {turn.name}"


def tell_betting(hand: np.void, seat: int) -> str:
    streets: dict[str, list[str]] = {}
    for turn in turns_of(hand):
        who = "you" if turn.seat == seat else "they"
        streets.setdefault(STREETS[turn.street], []).append(f"{who} {_told_action(turn)}")
    return "".join(f"{street}: {', '.join(told)}. " for street, told in streets.items())


def tell_cards(hole: np.ndarray, board: np.ndarray) -> str:
    return " on ".join(filter(None, (card_names(hole.tolist()), card_names(board.tolist()))))


def tell_decision(hand: np.void, hole: np.ndarray, board: np.ndarray) -> str:
    pot, to_call = hand["turn_pot"][hand["turn"]], hand["turn_to_call"][hand["turn"]]
    return (
        f"{tell_betting(hand, hand['seat'])}You hold {tell_cards(hole, board)}. "
        f"The pot is {pot}{f', and it is {to_call} to call' if to_call else ''}."
    )
