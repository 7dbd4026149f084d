"""The messages of an ACPC dealer in heads-up no-limit hold'em (protocol 2.0.0), and a player's replies."""

import re
from typing import NamedTuple

import numpy as np

from soulread.holdem.cards import NO_CARD, parse_cards
from soulread.holdem.engine import DEALT_CARDS, NOBODY, RIVER, bet, post_blinds
from soulread.holdem.hands import Hands
from soulread.holdem.rules import Rules

VERSION = "VERSION:2.0.0"
COMPETITION_RULES = Rules(stack=20_000, small_blind=50, big_blind=100)
MAX_ROUND_ACTIONS = 64  # The dealer allows no raise that would take a round past this.

_CARD = "[2-9TJQKA][cdhs]"
_STATE = re.compile(
    r"MATCHSTATE:(?P<position>[01]):(?P<number>[0-9]{1,10}):(?P<betting>(?:[cf/]|r[1-9][0-9]{0,8})*):"
    rf"(?P<blind>(?:{_CARD}){{2}}|)\|(?P<button>(?:{_CARD}){{2}}|)"
    rf"(?P<board>(?:/(?:{_CARD}){{3}}(?:/{_CARD}){{0,2}})?)"
)


class MatchState(NamedTuple):
    line: str
    number: int  # Of the hand.
    hands: Hands  # One hand, from the player's side. Cards that it has not seen are NO_CARD.

    @property
    def is_over(self) -> bool:
        return bool(self.hands.betting["over"][0])

    @property
    def is_to_act(self) -> bool:
        return not self.is_over and self.hands.betting["seat"][0] == self.hands.seat[0]

    def reply(self, total: int) -> str:
        """The answer for a legal total, as `engine.bet` takes it."""
        hand = self.hands.betting[0]
        in_round = np.count_nonzero(hand["turn_street"][: hand["turn"]] == hand["street"])
        is_raise = total > hand["committed"].max() and in_round + 2 <= MAX_ROUND_ACTIONS
        return f"{self.line}:{f'r{total}' if is_raise else 'c' if total else 'f'}"


def _betting(rounds: list[str], rules: Rules) -> np.ndarray:
    betting = post_blinds(1, rules=rules, any_size=True)
    hand = betting[0]
    for street, actions in enumerate(rounds):
        for action in re.findall("[cf]|r[0-9]+", actions):
            highest = int(hand["committed"].max())
            total = {"f": 0, "c": highest}[action] if len(action) == 1 else int(action[1:])
            try:
                if hand["street"] != street or (action[0] == "r" and total <= highest):
                    raise ValueError
                bet(betting, np.array([0]), np.array([total]))
            except ValueError:
                raise ValueError(f"{action} is not legal there") from None
    return betting


def read_match_state(line: str, rules: Rules) -> MatchState:
    """Raises ValueError, with the cause, for a line that no dealer with these rules would send."""
    if not (found := _STATE.fullmatch(line)):
        raise ValueError("it is no MATCHSTATE of heads-up no-limit hold'em")
    rounds, seat = found["betting"].split("/"), 1 - int(found["position"])  # Position 0 is the big blind.
    betting = _betting(rounds, rules)
    is_showdown = betting["over"][0] and betting["folded"][0] == NOBODY
    street = RIVER if is_showdown else betting["street"][0]
    if not len(rounds) - 1 == found["board"].count("/") == street:
        raise ValueError("its rounds and its board do not fit the betting")
    holes = found["button"], found["blind"]
    if not holes[seat] or (is_showdown and not all(holes)):
        raise ValueError("hole cards are missing")
    cards = np.full((1, DEALT_CARDS), NO_CARD, np.int8)
    for start, names in zip((0, 2, 4), (*holes, found["board"].replace("/", "")), strict=True):
        cards[0, start : start + len(names) // 2] = parse_cards(names)
    if len(seen := cards[cards != NO_CARD]) > len(set(seen.tolist())):
        raise ValueError("a card appears twice")
    return MatchState(line, int(found["number"]), Hands(betting, cards, np.array([seat])))
