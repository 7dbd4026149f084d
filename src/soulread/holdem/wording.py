"""A hand in words, for a person or for a user's agent."""

import numpy as np

from soulread.holdem.cards import card_names
from soulread.holdem.engine import ACTIONS, ALL_IN, CALL

STREETS = ("Before the flop", "Flop", "Turn", "River")


def action_name(action: int, to_call: int) -> str:
    return ACTIONS[action] if action != CALL else "call" if to_call else "check"


def tell_betting(hand: np.void, seat: int) -> str:
    streets: dict[str, list[str]] = {}
    for turn in range(hand["turn"]):
        action = int(hand["turn_action"][turn])
        is_first_bet = hand["turn_street"][turn] and not hand["turn_to_call"][turn]
        verb = "go " if action == ALL_IN else "" if action <= CALL else "bet " if is_first_bet else "raise "
        who = "you" if hand["turn_seat"][turn] == seat else "they"
        told = f"{who} {verb}{action_name(action, hand['turn_to_call'][turn])}"
        streets.setdefault(STREETS[hand["turn_street"][turn]], []).append(told)
    return "".join(f"{street}: {', '.join(told)}. " for street, told in streets.items())


def tell_cards(hole: np.ndarray, board: np.ndarray) -> str:
    return " on ".join(filter(None, (card_names(hole.tolist()), card_names(board.tolist()))))


def tell_decision(hand: np.void, hole: np.ndarray, board: np.ndarray) -> str:
    pot, to_call = hand["turn_pot"][hand["turn"]], hand["turn_to_call"][hand["turn"]]
    return (
        f"{tell_betting(hand, hand['seat'])}You hold {tell_cards(hole, board)}. "
        f"The pot is {pot}{f', and it is {to_call} to call' if to_call else ''}."
    )
