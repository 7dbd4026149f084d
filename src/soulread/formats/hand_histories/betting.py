"""The rules of a hold'em hand's betting and dealing, for any table size."""

from bisect import bisect
from functools import partial
from operator import sub
from typing import NamedTuple

from soulread.core.errors import SoulreadError
from soulread.formats.hand_histories.hand import (
    BOARD,
    CALL,
    CHECK,
    FOLD,
    MUCK,
    RAISE,
    SHOW,
    Cards,
    Hand,
    IllegalAction,
)
from soulread.formats.hand_histories.money import UNKNOWN_STACK, digits
from soulread.holdem.cards import NO_CARD

PREFLOP, FLOP, TURN, RIVER = range(4)
BOARD_SIZES = (0, 3, 4, 5)  # By street.


class Decision(NamedTuple):
    seat: int
    street: int
    verb: int  # FOLD, CHECK, CALL or RAISE.
    paid: int
    to_call: int
    pot: int  # Before the decision, with this street's bets.
    players: int  # Who have not folded.
    can_raise: bool  # It faces a bet, and both it and some other player have chips beyond that.


_decision = partial(tuple.__new__, Decision)  # From one tuple, in a third of the time.


class Betting:
    """Plays a hand's actions through. The first that breaks a rule raises IllegalAction."""

    def __init__(self, hand: Hand) -> None:
        self.hand, size = hand, len(hand.stacks)
        self.antes, self.bets = hand.antes, hand.blinds.copy()  # The bets are this street's.
        self.behind = list(map(sub, map(sub, hand.stacks, self.antes), self.bets))
        if min(self.behind) < 0:  # A short stack posts what it can, the ante first.
            self.antes = list(map(min, hand.antes, hand.stacks))
            self.bets = list(map(min, hand.blinds, map(sub, hand.stacks, self.antes)))
            self.behind = [max(left, 0) for left in self.behind]
        self.staked = self.bets.copy()  # On every street, without antes.
        self.pot = sum(self.antes) + sum(self.bets) + hand.house_money
        self.standing = list(range(size))
        self.street = PREFLOP
        self.highest = max(*self.bets, hand.big_blind if hand.owes_full_blind else 0)
        self.largest_raise = 0
        self.waiting = self._able_after(hand.last_blind)
        self.decisions: list[Decision] = []
        self.holes: list[Cards] = [()] * size  # The known cards only.
        self.shown: set[int] = set()
        self.mucked: list[int] = []
        self.boards: list[Cards] = [()]  # One for each time that the hand is run.
        self._dealt: set[int] = set()
        self._play()
        if len(self.standing) > 1 and not (len(self.boards[-1]) == 5 and self._close_street()):
            raise SoulreadError("its actions stop before the hand is over")

    @property
    def last_street(self) -> int:
        """The street on which the betting ended."""
        return self.decisions[-1].street if self.decisions else PREFLOP

    def _play(self) -> None:
        """Most of a replay's time goes here, so folds, checks and calls are handled in place."""
        behind, bets, standing, index = self.behind, self.bets, self.standing, 0
        try:
            for index, (verb, seat, amount, cards) in enumerate(self.hand.actions):  # noqa: B007
                if verb == BOARD:
                    self._deal_board(cards)
                    continue
                if verb > BOARD:
                    self._see(verb, seat, cards)
                    continue
                if not self.waiting or self.waiting[0] != seat:
                    self._pass_the_turn_to(seat)
                del self.waiting[0]
                due, players = self.highest - bets[seat], len(standing)
                if due >= behind[seat]:
                    due, can_raise = behind[seat], False
                else:
                    can_raise = due > 0 and (0 not in behind or not self._covers_the_rest(seat, self.highest))
                if verb == FOLD:
                    paid = 0
                    standing.remove(seat)
                    if players == 2:
                        self.waiting.clear()
                elif verb == RAISE:
                    paid = amount - bets[seat]
                    self._raise(seat, amount, paid)
                else:
                    paid = due if verb == CALL and not amount else amount
                    if paid != due and not (paid < due and self._covers_the_rest(seat, bets[seat] + paid)):
                        raise IllegalAction(f"is not legal there: it is {digits(due)} to call")
                    verb = CALL if paid else CHECK
                self.decisions.append(
                    _decision((seat, self.street, verb, paid, due, self.pot, players, can_raise))
                )
                if paid:
                    bets[seat] += paid
                    self.staked[seat] += paid
                    behind[seat] -= paid
                    self.pot += paid
        except IllegalAction as error:
            raise IllegalAction(str(error), index) from None

    def _able_after(self, last: int) -> list[int]:
        able = [seat for seat in self.standing if self.behind[seat]] if 0 in self.behind else self.standing
        first = bisect(able, last)
        return able[first:] + able[:first]

    def _pass_the_turn_to(self, seat: int) -> None:
        waiting = self.waiting
        while waiting and waiting[0] != seat and self._passes(waiting[0]):
            del waiting[0]
        if not waiting or waiting[0] != seat:
            turn = f"{self.hand.names[waiting[0]]!r:.40} is to act" if waiting else "the betting is over"
            raise IllegalAction(f"is not legal there: {turn}")

    def _last_decision(self, seat: int) -> Decision | None:
        return next((step for step in reversed(self.decisions) if step.seat == seat), None)

    def _raise(self, seat: int, amount: int, paid: int) -> None:
        hand, step = self.hand, amount - self.highest
        least = hand.big_bet if hand.big_bet and self.street >= TURN else hand.min_bet
        if paid > self.behind[seat]:
            raise IllegalAction(f"is not legal there: the player has only {digits(self.behind[seat])} left")
        if hand.big_bet:
            if step > least:
                raise IllegalAction(f"is not legal there: the limit is {digits(least)}")
            is_full = step == least or amount % least == 0  # It may complete a short all-in.
        else:
            is_short = self.highest - self.bets[seat] < self.largest_raise
            if is_short and (last := self._last_decision(seat)) and last.street == self.street:
                raise IllegalAction("is not legal there: a short all-in does not reopen the betting")
            least = max(least, self.largest_raise)
            is_full = step >= least
        if step > 0 and not is_full and hand.stacks[seat] == UNKNOWN_STACK:
            self.behind[seat] = paid
        if step <= 0 or not (is_full or paid == self.behind[seat] or self._covers_the_rest(seat, amount)):
            raise IllegalAction(f"is not legal there: the least raise is to {digits(self.highest + least)}")
        self.highest, self.largest_raise = amount, max(step, self.largest_raise)
        self.waiting = self._able_after(seat)[:-1]

    def _covers_the_rest(self, seat: int, bet: int) -> bool:
        """No one could match more. Sites differ on whether the rest is put in and handed back."""
        for other in self.standing:
            if self.bets[other] + self.behind[other] > bet and other != seat:
                return False
        return True

    def _passes(self, seat: int) -> bool:
        """Whether a log may leave out this player's turn.

        One who has the others covered need not check. And where a stack is unknown, an all-in shows only in
        that the player takes no more turns, so the stack is then taken to be spent.
        """
        if self._covers_the_rest(seat, self.bets[seat]):
            return True
        last = self._last_decision(seat)
        if self.hand.stacks[seat] == UNKNOWN_STACK and last and last.paid and last.street < self.street:
            self.behind[seat] = 0
        return not self.behind[seat]

    def _close_street(self) -> bool:
        """Whether the betting can end here. One player's all-in can excuse another, so it looks twice."""
        for _ in range(2):
            self.waiting = [seat for seat in self.waiting if not self._passes(seat)]
        return not self.waiting

    def _deal_board(self, cards: Cards) -> None:
        if len(self.standing) == 1:
            raise IllegalAction("is not legal there: the hand is over")
        if self.waiting and not self._close_street():
            raise IllegalAction(f"is not legal there: {self.hand.names[self.waiting[0]]!r:.40} is to act")
        if len(self.boards[-1]) == 5 and self.last_street < RIVER:
            self.boards.append(self.boards[0][: BOARD_SIZES[self.last_street]])
        board = self.boards[-1] + cards
        if len(cards) != (1 if self.boards[-1] else 3) or len(board) > 5:
            raise IllegalAction("is not legal there: a board is three cards, then one, then one")
        self._take(cards)
        self.boards[-1] = board
        if len(self.boards) == 1:
            self.street += 1
            self.bets[:], self.highest, self.largest_raise = [0] * len(self.bets), 0, 0
            self.waiting = self._able_after(-1)

    def _see(self, verb: int, seat: int, cards: Cards) -> None:
        if not 0 <= seat < len(self.holes):
            raise IllegalAction("is not legal there: there is no such player")
        known = self.holes[seat]
        if known or NO_CARD in cards:
            new = tuple([card for card in cards if card != NO_CARD and card not in known])
        else:
            new = cards
        self.holes[seat] = known = known + new
        if len(known) > 2:
            raise IllegalAction("gives the player more than two cards")
        self._take(new)
        if verb == SHOW and len(known) == 2 and NO_CARD not in cards:
            self.shown.add(seat)
        if verb == MUCK:
            self.mucked.append(seat)

    def _take(self, cards: Cards) -> None:
        for card in cards:
            if card in self._dealt and card != NO_CARD:
                raise IllegalAction("deals a card that is already out")
            self._dealt.add(card)
