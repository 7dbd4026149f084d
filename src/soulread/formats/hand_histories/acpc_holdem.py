"""Reading an ACPC dealer's log of limit or no-limit hold'em.

A line such as `STATE:0:r300c/cr700f:2c7d|AsAh/Kd9h4s:-300|300:Ann|Bob` gives neither the blinds nor the
stacks, so they are found from the log's first hands.
"""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from soulread.core.errors import SoulreadError
from soulread.formats.hand_histories.hand import (
    BOARD,
    CALL,
    DEAL,
    FOLD,
    RAISE,
    SHOW,
    Action,
    BadHand,
    Hand,
    IllegalAction,
    Totals,
    action,
    read_cards,
)
from soulread.formats.hand_histories.money import CHIP, UNKNOWN_STACK, amount
from soulread.formats.hand_histories.replay import Replay, replay

START = re.compile(r'\n[ \t"]*STATE:', re.IGNORECASE)
SIGN = re.compile(r'^[ \t"]*STATE:\d+:[^:\n]*:\|*(?:[2-9TJQKA][cdhs]){2}', re.IGNORECASE | re.MULTILINE)
LINE = re.compile(r'[ \t"]*STATE:(\d+):((?:[cfk/]|r\d*+)*+):([^:\n]*):([^:\n]*):([^\n]*)', re.IGNORECASE)
MOVE = re.compile(r"[cfk/]|r\d*")
ALL_IN = re.compile(r"r(\d+)[cf]+/+$")
SMALL_BLINDS = (50, 5, 1, 10, 25)  # The competition's no-limit and limit games come first.
COMPETITION_STACK = 20_000 * CHIP  # Heads-up, at blinds of 50 and 100.
HANDS_TRIED = 100


class Rules(NamedTuple):
    small_blind: int
    is_limit: bool
    stack: int


def reader(head: str) -> Callable[[str], Replay]:
    """`head` is the start of the file."""
    lines = list(LINE.finditer(head))
    sizes = [size for line in lines for size in re.findall(r"r(\d*)", line[2].lower())]
    all_ins = [amount(found[1]) for line in lines if (found := ALL_IN.search(line[2].lower()))]

    def rules(small_blind: int) -> Rules:
        is_limit = not any(sizes) if sizes else small_blind == 5
        is_usual = not is_limit and small_blind == 50 and lines[0][4].count("|") == 1
        usual = COMPETITION_STACK if is_usual else UNKNOWN_STACK
        return Rules(small_blind * CHIP, is_limit, max(all_ins, default=usual))

    def legal_hands(tried: Rules) -> int:
        count = 0
        for line in lines[:HANDS_TRIED]:
            with suppress(SoulreadError):
                count += bool(read(tried, line[0]))
        return count

    if not lines:
        return partial(read, Rules(SMALL_BLINDS[0] * CHIP, False, COMPETITION_STACK))
    return partial(read, max(map(rules, SMALL_BLINDS), key=legal_hands))


def read(rules: Rules, text: str) -> Replay:
    if not (found := LINE.match(text)):
        raise BadHand("it is cut off, or not like STATE:0:r300f:2c7d|AsAh:-100|100:Ann|Bob")
    holes, *board = found[3].split("/")
    names = [name.strip() for name in found[5].rstrip(' \t,;"').split("|")]
    results, size = list(map(amount, found[4].split("|"))), holes.count("|") + 1
    if not 2 <= size == len(names) == len(results):
        raise BadHand("it is cut off, or does not give each player cards, a result and a name")
    blinds = [rules.small_blind, 2 * rules.small_blind, *[0] * (size - 2)][:: -1 if size == 2 else 1]
    deals = [action(DEAL, seat, cards=read_cards(hole)) for seat, hole in enumerate(holes.split("|"))]
    moves = MOVE.findall(found[2].lower())
    betting, standing = _betting(moves, board, blinds)
    shows = [action(SHOW, seat) for seat in standing if len(standing) > 1]
    hand = Hand(
        names=names,
        stacks=[rules.stack] * size,
        antes=[0] * size,
        blinds=blinds,
        last_blind=blinds.index(max(blinds)),
        big_blind=max(blinds),
        min_bet=max(blinds),
        big_bet=2 * max(blinds) if rules.is_limit else 0,
        actions=deals + betting + shows,
        number=found[1],
    )
    try:
        played = replay(hand)
    except IllegalAction as error:
        move = (
            f"move {error.index - size + 1}, {moves[error.index - size]!r:.30},"
            if error.index >= size
            else "it"
        )
        raise BadHand(f"{move} {error}") from None
    # The dealer splits a pot into fractions of a chip, which it prints rounded.
    collected = [paid + result for paid, result in zip(played.paid, results, strict=True)]
    if abs(rounding := sum(results)) < CHIP // 100:
        collected[collected.index(max(collected))] -= rounding
    if collected == played.collected:
        return played._replace(rake=0)
    hand.totals = Totals(collected, rake=0, is_binding=True)
    return replay(hand)


def _betting(moves: list[str], board: list[str], blinds: list[int]) -> tuple[list[Action], list[int]]:
    """The log does not say who acts. Stacks are equal, so no one who is all in is passed over."""
    actions, standing, highest = [], list(range(len(blinds))), max(blinds)
    last, street, before_street = blinds.index(highest), 0, 0
    if moves.count("/") != len(board):
        raise BadHand("its board and its betting have different numbers of rounds")
    for move in moves:
        if move == "/":
            actions.append(action(BOARD, cards=read_cards(board[street])))
            last, street, before_street = -1, street + 1, highest
            continue
        if len(standing) == 1:
            raise BadHand("its betting goes on after the hand is over")
        last = next((seat for seat in standing if seat > last), standing[0])
        if move == "f":
            standing.remove(last)
        if move[0] == "r":  # No-limit's size is the player's total for the hand.
            highest = amount(move[1:]) if move[1:] else highest + max(blinds) * (1 + (street >= 2))
            actions.append(action(RAISE, last, highest - before_street))
        else:
            actions.append(action(FOLD if move == "f" else CALL, last))
    return actions, standing
