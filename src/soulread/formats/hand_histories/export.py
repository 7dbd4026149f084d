"""Writing hands in the Poker Hand History format."""

import json
from typing import TextIO

import numpy as np

from soulread.holdem.cards import card_names
from soulread.holdem.engine import NOBODY, RIVER
from soulread.holdem.hands import Hands
from soulread.holdem.records import rules_of
from soulread.holdem.wording import turns_of

PLAYER = ("p2", "p1")  # By seat: heads-up, the format lists the big blind first.
NEW_CARDS = (slice(0), slice(4, 7), slice(7, 8), slice(8, 9))  # By street.
WORDS: dict[str | None, str] = {"fold": "f", "check": "cc", "call": "cc"}
UNKNOWN = "????"


def _actions(hand: np.void, cards: list[int], hide_cards: bool) -> list[str]:
    holes = card_names(cards[:2]), card_names(cards[2:4])
    is_hidden = hide_cards and hand["folded"] != NOBODY
    lines = [f"d dh {PLAYER[seat]} {UNKNOWN if is_hidden else holes[seat] or UNKNOWN}" for seat in (1, 0)]
    street = 0
    for turn in turns_of(hand):
        if turn.street > street:
            street = turn.street
            lines.append(f"d db {card_names(cards[NEW_CARDS[street]])}")
        lines.append(f"{PLAYER[turn.seat]} {WORDS.get(turn.name, f'cbr {turn.street_total}')}")
    if hand["folded"] == NOBODY:
        last_to_act = hand["turn_seat"][hand["turn"] - 1]
        lines += [f"{PLAYER[seat]} sm {holes[seat]}" for seat in (1 - last_to_act, last_to_act)]
        lines += [f"d db {card_names(cards[NEW_CARDS[later]])}" for later in range(street + 1, RIVER + 1)]
    return lines


class HandWriter:
    """Appends numbered hands to an open `.phhs` file. `hide_cards` leaves out those that were not shown."""

    def __init__(self, file: TextIO, first: str, second: str, hide_cards: bool = False) -> None:
        self.file, self.hide_cards = file, hide_cards
        names = [first, second] if first != second else [f"{first} (1)", f"{second} (2)"]
        self.names = ["".join(c if c.isprintable() else "?" for c in name) for name in names]
        self.written = 0

    def __call__(self, hands: Hands) -> None:
        for hand, cards, seat, chips in zip(*hands, hands.chips().tolist(), strict=True):
            order, rules = 1 if PLAYER[seat] == "p1" else -1, rules_of(hand)
            fields = {
                "variant": "NT",
                "antes": [0, 0],
                "blinds_or_straddles": [rules.small_blind, rules.big_blind],
                "min_bet": rules.big_blind,
                "starting_stacks": [rules.stack, rules.stack],
                "actions": _actions(hand, cards.tolist(), self.hide_cards),
                "players": self.names[::order],
                "finishing_stacks": [rules.stack + chips, rules.stack - chips][::order],
            }
            self.written += 1
            # For these values JSON is also TOML.
            body = "".join(
                f"{key} = {json.dumps(value, ensure_ascii=False)}\n" for key, value in fields.items()
            )
            self.file.write(f"[{self.written}]\n{body}\n")
