"""Writing hands in the Poker Hand History format."""

import json
from typing import TextIO

import numpy as np

from soulread.holdem.cards import card_names
from soulread.holdem.engine import BIG_BLIND, CALL, FOLD, NOBODY, RIVER, SMALL_BLIND, STACK, raise_to
from soulread.holdem.hands import Hands

PLAYER = ("p2", "p1")  # By seat: heads-up, the format lists the big blind first.
NEW_CARDS = (slice(0), slice(4, 7), slice(7, 8), slice(8, 9))  # By street.


def _actions(hand: np.void, cards: list[int]) -> list[str]:
    holes = card_names(cards[:2]), card_names(cards[2:4])
    lines = [f"d dh {PLAYER[seat]} {holes[seat]}" for seat in (1, 0)]
    street, highest, before_street = 0, BIG_BLIND, 0
    for turn in range(hand["turn"]):
        if hand["turn_street"][turn] > street:
            street, before_street = street + 1, highest
            lines.append(f"d db {card_names(cards[NEW_CARDS[street]])}")
        action, player = int(hand["turn_action"][turn]), PLAYER[hand["turn_seat"][turn]]
        if action > CALL:
            highest = raise_to(highest, action, STACK)
            lines.append(f"{player} cbr {highest - before_street}")
        else:
            lines.append(f"{player} {'f' if action == FOLD else 'cc'}")
    if hand["folded"] == NOBODY:
        last_to_act = hand["turn_seat"][hand["turn"] - 1]
        lines += [f"{PLAYER[seat]} sm {holes[seat]}" for seat in (1 - last_to_act, last_to_act)]
        lines += [f"d db {card_names(cards[NEW_CARDS[later]])}" for later in range(street + 1, RIVER + 1)]
    return lines


class HandWriter:
    """Appends numbered hands to an open `.phhs` file."""

    def __init__(self, file: TextIO, first: str, second: str) -> None:
        self.file = file
        names = [first, second] if first != second else [f"{first} (1)", f"{second} (2)"]
        self.names = ["".join(c if c.isprintable() else "?" for c in name) for name in names]
        self.written = 0

    def __call__(self, hands: Hands) -> None:
        for hand, cards, seat, chips in zip(*hands, hands.chips().tolist(), strict=True):
            order = 1 if PLAYER[seat] == "p1" else -1
            fields = {
                "variant": "NT",
                "antes": [0, 0],
                "blinds_or_straddles": [SMALL_BLIND, BIG_BLIND],
                "min_bet": BIG_BLIND,
                "starting_stacks": [STACK, STACK],
                "actions": _actions(hand, cards.tolist()),
                "players": self.names[::order],
                "finishing_stacks": [STACK + chips, STACK - chips][::order],
            }
            self.written += 1
            # For these values JSON is also TOML.
            body = "".join(
                f"{key} = {json.dumps(value, ensure_ascii=False)}\n" for key, value in fields.items()
            )
            self.file.write(f"[{self.written}]\n{body}\n")
