"""The Annual Computer Poker Competition's notation, and strategy files that are written in it.

A strategy line names the cards and the betting, then gives the chances to fold, call and raise:
`42:rc:47:r 0.9 0.1 0`. A card is the dealer's number for it, or a rank and perhaps a suit.
"""

import re
from collections.abc import Sequence

import numpy as np

from soulread.core.errors import SoulreadError
from soulread.formats.policy_lines import policy_lines
from soulread.games.game import Game, Rounds
from soulread.games.policy_entries import chances, entries_of
from soulread.games.sequence_form import Policy
from soulread.games.spiel import decisions

RANKS = "23456789TJQKA"
SUITS = "cdhs"
LETTERS = {"fold": "f", "check": "c", "call": "c", "bet": "r", "raise": "r"}
STRATEGY_LINE = re.compile(r"^[ \t]*\w{1,3}:[\w:]{0,20}([ \t]+[\d.eE+-]{1,40}){3}[ \t\r]*$", re.MULTILINE)


def betting_code(rounds: Rounds) -> str:
    """Such as `rc/cr`."""
    return "/".join("".join(LETTERS[action] for action in actions) for actions in rounds)


def _keys(game: Game, deck: Sequence[str]) -> list[str]:
    """Each information set's name, given a name for each of OpenSpiel's cards."""
    return [
        ":".join(
            f"{deck[card]}:{betting_code((actions,))}"
            for card, actions in zip(decision.cards, situation.rounds, strict=True)
        )
        for decision, situation in zip(decisions(game).values(), game.situations, strict=True)
    ]


def format_strategy(game: Game, policy: Policy) -> str:
    """With the dealer's numbers, which count down from the ace of spades."""
    suits = len(game.spec.ranks) // 3
    deck = [str(4 * rank + suit) for rank in range(10, 13) for suit in range(4 - suits, 4)]
    lines = []
    for key, entry in zip(_keys(game, deck), entries_of(game, policy).values(), strict=True):
        by_letter = {LETTERS[action]: chance for action, chance in entry.items()}
        lines.append(" ".join([key, *(repr(by_letter.get(letter, 0.0)) for letter in "fcr")]))
    return "".join(f"{line}\n" for line in sorted(lines))


def parse_strategy(text: str, game: Game) -> Policy:
    rows = _rows(text, game)
    keys = _keys(game, _deck({card for key in rows for card in key.split(":")[::2]}, game))
    if stray := rows.keys() - set(keys):
        line, key = min((rows[key][0], key) for key in stray)
        raise SoulreadError(f"line {line}: {key!r:.40} is not a situation of {game.name}.")
    policy = np.ones(game.form.action_start[-1])
    for index, (key, situation) in enumerate(zip(keys, game.situations, strict=True)):
        if key not in rows:
            raise SoulreadError(
                f"situation {key!r} (seat {situation.seat}) is missing. A policy must cover both seats."
            )
        line, numbers = rows[key]
        names = ("fold", "call", "raise") if "fold" in situation.legal else ("fold", "check", "bet")
        try:
            entry = dict(zip(names, numbers, strict=True))
            policy[game.sequences(index)] = chances(entry, key, situation.legal)
        except SoulreadError as error:
            raise SoulreadError(f"line {line}: {error}") from None
    return policy


def _rows(text: str, game: Game) -> dict[str, tuple[int, list[float]]]:
    rows: dict[str, tuple[int, list[float]]] = {}
    for line, content in enumerate(policy_lines(text, game), start=1):
        words = content.partition("#")[0].lower().split()
        if not words or (not rows and not re.fullmatch(r"\w{1,3}:[\w:]*", words[0])):  # A title.
            continue
        try:
            fold, call, raised = (float(word.replace(",", ".")) for word in words[1:])
        except ValueError:
            raise SoulreadError(
                f"line {line}: expected a situation and the chances to fold, call and raise, "
                f"such as `43:cr 0.5 0.5 0`, not {content.rstrip()!r:.80}."
            ) from None
        if words[0] in rows:
            raise SoulreadError(f"line {line}: {words[0]!r:.40} is also on line {rows[words[0]][0]}.")
        rows[words[0]] = line, [fold, call, raised]
        if len(rows) > len(game.infosets):  # One of them is wrong, and the caller says which.
            break
    return rows


def _deck(cards: set[str], game: Game) -> list[str]:
    """The file's name for each of OpenSpiel's cards. Three names stand for the ranks, whatever the suit."""
    size = len(game.spec.ranks)
    if len(cards) not in (3, size):
        found = ", ".join(sorted(cards)) or "none"
        raise SoulreadError(f"{game.name} has {size} cards, and this file names {len(cards)}: {found:.80}.")
    if all(re.fullmatch(r"[0-9]{1,3}", card) for card in cards):
        deck = sorted(cards, key=int)
    elif all(re.fullmatch(f"[{RANKS.lower()}][{SUITS}]?", card) for card in cards):
        deck = sorted(cards, key=lambda card: (RANKS.lower().index(card[0]), card))
    else:
        raise SoulreadError(f"cannot rank the cards {', '.join(sorted(cards)):.80}. Use ranks from {RANKS}.")
    return [card for card in deck for _ in range(size // len(deck))]
