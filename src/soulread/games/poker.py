"""Poker's layer on a game: names for the cards, rounds and actions of Kuhn and Leduc, and their wording."""

from collections.abc import Iterable
from typing import NamedTuple

from soulread.games.description import ACTIONS, GameSpec, Rounds, Situation, Terminal
from soulread.games.tree import CHANCE

HIDDEN = "?"
HOLE_CARDS = 2  # One each, dealt first.

KUHN = GameSpec(
    name="kuhn_poker",
    title="Kuhn poker",
    ranks="JQK",
    unopposed_actions={0: "check", 1: "bet"},
    facing_actions={0: "fold", 1: "call"},
    match_hands=3000,
    short_rules="Kuhn poker. Cards: J < Q < K. Ante 1, bet 1.",
    full_rules=(
        "The game is Kuhn poker for two players. The deck holds one jack (J), one queen (Q) and one king "
        "(K), from lowest to highest. Both players put 1 chip in the pot and get one card face down; the "
        "third card stays unseen. There is one round of betting. While no bet stands, a player may check "
        "or bet 1 chip. Against a bet, a player may call for 1 chip or fold and lose the pot. After two "
        "checks or a call, the higher card takes the pot."
    ),
)

LEDUC = GameSpec(
    name="leduc_poker",
    title="Leduc poker",
    ranks="JJQQKK",
    unopposed_actions={1: "check", 2: "bet"},
    facing_actions={0: "fold", 1: "call", 2: "raise"},
    match_hands=600,
    short_rules="Leduc poker. Cards: J < Q < K, and a pair wins. Bets 2, then 4.",
    full_rules=(
        "The game is Leduc poker for two players. The deck holds two jacks (J), two queens (Q) and two "
        "kings (K), from lowest to highest. Both players put 1 chip in the pot and get one card face down. "
        "A round of betting follows, then one board card is dealt face up, then a second round. Bets and "
        "raises are 2 chips in the first round and 4 in the second, and a round allows one bet and one "
        "raise. While no bet stands, a player may check or bet. Against a bet, a player may call, raise, "
        "or fold and lose the pot. At the showdown a card that pairs the board wins; otherwise the higher "
        "card wins, and equal cards split the pot."
    ),
)

SPECS = {spec.name: spec for spec in (KUHN, LEDUC)}


class VisibleHand(NamedTuple):
    own_card: str
    opponent_card: str  # HIDDEN unless there was a showdown.
    board: str
    rounds: Rounds


def action_names(spec: GameSpec, rounds: Rounds) -> dict[int, str]:
    """By OpenSpiel's number, which stands for a check or a call as the betting goes."""
    return spec.facing_actions if "bet" in rounds[-1] else spec.unopposed_actions


def after(spec: GameSpec, dealt: str, rounds: Rounds, player: int, action: int) -> tuple[str, Rounds]:
    """The ranks dealt and the betting, one move later."""
    if player == CHANCE:
        return dealt + spec.ranks[action], (*rounds, ()) if len(dealt) + 1 >= HOLE_CARDS else rounds
    return dealt, (*rounds[:-1], (*rounds[-1], action_names(spec, rounds)[action]))


def situation_after(
    spec: GameSpec, history: Iterable[tuple[int, int]], seat: int, legal: list[int]
) -> tuple[Situation, list[int]]:
    """The situation after (player, action) pairs, and OpenSpiel's numbers for its legal actions."""
    dealt, rounds = "", Rounds()
    for player, action in history:
        dealt, rounds = after(spec, dealt, rounds, player, action)
    numbers = {action_names(spec, rounds)[number]: number for number in legal}
    names = tuple(action for action in ACTIONS if action in numbers)
    return Situation(seat, dealt[seat], dealt[HOLE_CARDS:], rounds, names), [numbers[name] for name in names]


def visible_hand(ending: Terminal, seat: int) -> VisibleHand:
    shown = ending.cards[1 - seat] if ending.is_showdown else HIDDEN
    return VisibleHand(ending.cards[seat], shown, ending.board, ending.rounds)


def opponent_moves(hand: VisibleHand, seat: int) -> list[str]:
    """Name each decision of the opponent by its cards and the betting up to it.

    Where their card stayed hidden the player's own stands in, since it limits what they can have held.
    """
    card = f"against {hand.own_card}" if hand.opponent_card == HIDDEN else f"holding {hand.opponent_card}"
    moves = []
    for number, actions in enumerate(hand.rounds):
        for turn in range(1 - seat, len(actions), 2):
            betting = "/".join(map(",".join, (*hand.rounds[:number], actions[: turn + 1])))
            moves.append(f"{card}{f' on {hand.board}' if number else ''}: {betting}")
    return moves


def tell_betting(rounds: Rounds, board: str, seat: int) -> str:
    """Such as `you bet, they call; the board is K; you check`. Seat 0 opens every round."""
    told = [
        ", ".join(f"{'you' if turn % 2 == seat else 'they'} {action}" for turn, action in enumerate(actions))
        for actions in rounds
    ]
    return "; ".join(filter(None, [told[0], board and f"the board is {board}", *told[1:]]))


def tell_hand(card: str, rounds: Rounds, board: str, seat: int) -> str:
    """Such as `You hold Q. You check, they bet.`"""
    betting = tell_betting(rounds, board, seat)
    return f"You hold {card}." + (f" {betting[0].upper()}{betting[1:]}." if betting else "")
