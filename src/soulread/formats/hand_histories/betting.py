"""The rules of a hold'em hand's betting and dealing, for any table size."""

from bisect import bisect
from functools import cached_property
from itertools import filterfalse, permutations, repeat
from operator import sub
from typing import NamedTuple

from soulread.core.errors import SoulreadError
from soulread.formats.hand_histories.hand import (
    BOARD,
    CALL,
    CHECK,
    FOLD,
    MAX_PLAYERS,
    MUCK,
    RAISE,
    SHOW,
    Cards,
    Hand,
    IllegalAction,
)
from soulread.formats.hand_histories.money import UNKNOWN_STACK, digits
from soulread.holdem.cards import DECK, NO_CARD

PREFLOP, FLOP, TURN, RIVER = range(4)
BOARD_SIZES = (0, 3, 4, 5)  # By street.
SEATS = list(range(MAX_PLAYERS))
HOLDINGS = frozenset(permutations(range(DECK), 2))


class Decision(NamedTuple):
    seat: int
    street: int
    verb: int  # FOLD, CHECK, CALL or RAISE.
    paid: int
    to_call: int
    pot: int  # Before the decision, with this street's bets.
    players: int  # Who have not folded.
    can_raise: bool  # It faces a bet, and both it and some other player have chips beyond that.


Turn = tuple[int, int, int, int, int, int, int, bool]  # A Decision's fields, made in a fifth of the time.


class Betting:
    """Plays a hand's actions through. The first that breaks a rule raises IllegalAction."""

    def __init__(self, hand: Hand) -> None:
        stacks, antes, bets = hand.stacks, hand.antes, hand.blinds.copy()
        total_ante = sum(antes)
        behind = list(map(sub, map(sub, stacks, antes) if total_ante else stacks, bets))
        self.has_all_in = min(behind) <= 0
        if self.has_all_in:  # A short stack posts what it can, the ante first.
            antes = list(map(min, antes, stacks))
            bets = list(map(min, bets, map(sub, stacks, antes)))
            behind, total_ante = [max(left, 0) for left in behind], sum(antes)
        self.hand, self.antes, self.behind = hand, antes, behind
        self.bets = bets  # On this street.
        self.staked = bets.copy()  # On every street, without antes.
        self.pot = total_ante + sum(bets) + hand.house_money
        self.standing = SEATS[: len(stacks)]
        self.street = PREFLOP
        self.highest = max(*bets, hand.big_blind) if hand.owes_full_blind else max(bets)
        self.largest_raise = 0
        self.waiting = self._able_after(hand.last_blind)
        self.turns: list[Turn] = []
        self.holes: list[Cards] = [()] * len(stacks)  # The known cards only.
        self.shown: set[int] = set()
        self.mucked: list[int] = []
        self.boards: list[Cards] = [()]  # One for each time that the hand is run.
        self._dealt: set[int] = set()
        self._play()
        if len(self.standing) > 1 and (
            len(self.boards[-1]) < 5 or (self.waiting and not self._close_street())
        ):
            raise SoulreadError("its actions stop before the hand is over")

    @cached_property
    def decisions(self) -> list[Decision]:
        return list(map(tuple.__new__, repeat(Decision), self.turns))

    @property
    def last_street(self) -> int:
        """The street on which the betting ended."""
        return self.turns[-1][1] if self.turns else PREFLOP

    def _play(self) -> None:
        """Most of a replay's time goes here, so folds, checks and calls are handled in place."""
        behind, bets, staked, standing = self.behind, self.bets, self.staked, self.standing
        actions, turns, pot, players = iter(self.hand.actions), self.turns, self.pot, len(standing)
        try:
            for verb, seat, amount, cards in actions:
                if verb >= BOARD:
                    if verb == BOARD:
                        self._deal_board(cards)
                    else:
                        self._see(verb, seat, cards)
                    continue
                if not self.waiting or self.waiting[0] != seat:
                    self._pass_the_turn_to(seat)
                del self.waiting[0]
                due = self.highest - bets[seat]
                if due >= behind[seat]:
                    due, can_raise = behind[seat], False
                else:
                    can_raise = due > 0 and not (
                        self.has_all_in and self._covers_the_rest(seat, self.highest)
                    )
                if verb == FOLD:
                    turns.append((seat, self.street, FOLD, 0, due, pot, players, can_raise))
                    standing.remove(seat)
                    players -= 1
                    if players == 1:
                        self.waiting.clear()
                    continue
                if verb == RAISE:
                    paid = amount - bets[seat]
                    self._raise(seat, amount, paid)
                else:
                    paid = due if verb == CALL and not amount else amount
                    if paid != due and not (paid < due and self._covers_the_rest(seat, bets[seat] + paid)):
                        raise IllegalAction(f"is not legal there: it is {digits(due)} to call")
                    verb = CALL if paid else CHECK
                turns.append((seat, self.street, verb, paid, due, pot, players, can_raise))
                if paid:
                    bets[seat] += paid
                    staked[seat] += paid
                    pot += paid
                    behind[seat] -= paid
                    if not behind[seat]:
                        self.has_all_in = True
        except IllegalAction as error:
            raise IllegalAction(str(error), len(self.hand.actions) - len(list(actions)) - 1) from None
        self.pot = pot

    def _able_after(self, last: int) -> list[int]:
        able = self.standing
        if self.has_all_in:
            able = list(filter(self.behind.__getitem__, able))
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
        return next((Decision(*turn) for turn in reversed(self.turns) if turn[0] == seat), None)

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
            if self.largest_raise > least:
                least = self.largest_raise
            is_full = step >= least
        if step > 0 and not is_full and hand.stacks[seat] == UNKNOWN_STACK:
            self.behind[seat] = paid
        if step <= 0 or not (is_full or paid == self.behind[seat] or self._covers_the_rest(seat, amount)):
            raise IllegalAction(f"is not legal there: the least raise is to {digits(self.highest + least)}")
        self.highest = amount
        if step > self.largest_raise:
            self.largest_raise = step
        self.waiting = self._able_after(seat)
        self.waiting.pop()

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
            self.behind[seat], self.has_all_in = 0, True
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
        boards = self.boards
        if len(boards[-1]) == 5 and self.last_street < RIVER:
            boards.append(boards[0][: BOARD_SIZES[self.last_street]])
        board = boards[-1] + cards
        if len(cards) != (1 if boards[-1] else 3) or len(board) > 5:
            raise IllegalAction("is not legal there: a board is three cards, then one, then one")
        self._take(cards)
        boards[-1] = board
        if len(boards) == 1:
            self.street += 1
            if self.highest:
                self.bets[:], self.highest, self.largest_raise = [0] * len(self.bets), 0, 0
            self.waiting = self._able_after(-1) if self.has_all_in else self.standing.copy()

    def _see(self, verb: int, seat: int, cards: Cards) -> None:
        holes = self.holes
        if not 0 <= seat < len(holes):
            raise IllegalAction("is not legal there: there is no such player")
        known, dealt = holes[seat], self._dealt
        if not known and cards in HOLDINGS and dealt.isdisjoint(cards):
            holes[seat] = known = cards
            dealt.update(cards)
        elif cards != known:
            new = tuple(filterfalse((NO_CARD, *known).__contains__, cards))
            holes[seat] = known = known + new
            if len(known) > 2:
                raise IllegalAction("gives the player more than two cards")
            self._take(new)
        if verb == SHOW:
            if len(known) == 2 and NO_CARD not in cards:
                self.shown.add(seat)
        elif verb == MUCK:
            self.mucked.append(seat)

    def _take(self, cards: Cards) -> None:
        dealt = self._dealt
        for card in cards:
            if card in dealt and card != NO_CARD:
                raise IllegalAction("deals a card that is already out")
            dealt.add(card)
