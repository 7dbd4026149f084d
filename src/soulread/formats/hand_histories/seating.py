"""Builds a hand from a log that goes by names and seat numbers, as sites' logs do."""

from collections import Counter
from typing import Any

from soulread.formats.hand_histories.hand import (
    RAISE,
    BadHand,
    Cards,
    Hand,
    IllegalAction,
    Totals,
)
from soulread.formats.hand_histories.replay import Replay, replay


class Seating:
    def __init__(self) -> None:
        self.seats: dict[str, tuple[int, int]] = {}  # By name: the seat's number, and its stack.
        self.button: int | None = None
        self.antes, self.dead, self.blinds = Counter[str](), Counter[str](), Counter[str]()
        self.small_blind, self.big_blind, self.straddle = "", "", ""  # Who posted them.
        self.collected, self.side_payments = Counter[str](), Counter[str]()
        self.actions: list[tuple[int, str, int, Cards]] = []
        self.places: list[tuple[int, str]] = []  # For each action: its line in the hand, and what to call it.

    def sit(self, name: str, number: int, stack: int) -> None:
        if name in self.seats:
            raise BadHand("two of its players have one name")
        self.seats[name] = number, stack

    def post_small_blind(self, name: str, money: int) -> None:
        """A second small blind is one that the player missed, and is dead."""
        (self.dead if self.small_blind or self.big_blind else self.blinds)[name] += money
        if not (self.small_blind or self.big_blind):
            self.small_blind = name

    def post_big_blind(self, name: str, money: int, full: int) -> None:
        """What a returning player posts beyond a `full` big blind is dead."""
        self.blinds[name] += min(money, full)
        self.dead[name] += max(money - full, 0)
        self.big_blind = self.big_blind or name

    def post_straddle(self, name: str, total: int) -> None:
        self.blinds[name], self.straddle = total, name

    def act(
        self, place: tuple[int, str], verb: int, name: str = "", money: int = 0, cards: Cards = ()
    ) -> None:
        self.actions.append((verb, name, money, cards))
        self.places.append(place)

    def replay(self, totals: Totals, details: dict[str, Any], **rules: Any) -> Replay:
        """`rules` are the other fields of Hand."""
        names = self._order()
        seat_of = {name: seat for seat, name in enumerate(names)} | {"": 0}
        for name in {*self.collected, *(action[1] for action in self.actions)} - seat_of.keys():
            raise BadHand(f"{name!r:.40} has cards or winnings, but takes no part")
        stacks, ante = [self.seats[name][1] for name in names], max(self.antes.values(), default=0)
        hand = Hand(
            names=names,
            stacks=stacks,
            antes=[self.antes.get(name, 0) + self.dead.get(name, 0) for name in names],
            blinds=[self.blinds.get(name, 0) for name in names],
            last_blind=seat_of[self.straddle or self.big_blind or self.small_blind or names[-1]],
            actions=[(verb, seat_of[name], money, cards) for verb, name, money, cards in self.actions],
            trims_antes=len(self.antes) > 1 and min(stacks) < ante,
            owes_full_blind=bool(self.big_blind),
            totals=totals._replace(
                collected=[self.collected.get(name, 0) for name in names], is_binding=True
            ),
            side_payments=[self.side_payments[name] for name in names] if self.side_payments else (),
            details=details | {"seats": [self.seats[name][0] for name in names]},
            **rules,
        )
        try:
            return replay(hand)
        except IllegalAction as error:
            offset, label = self.places[error.index]
            raise BadHand(f"{label!r:.70} {error}", offset) from None

    def _order(self) -> list[str]:
        """Those who were dealt in, from the left of the button."""
        if self.button is None:
            raise BadHand("it does not say where the button is")
        button = self.button
        playing = {name for verb, name, _, _ in self.actions if verb <= RAISE}.union(self.antes, self.blinds)
        return sorted(playing, key=lambda name: (self.seats[name][0] <= button, self.seats[name][0]))
