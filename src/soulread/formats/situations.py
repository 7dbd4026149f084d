"""Situations as people type them, and as they are told back."""

import difflib
import re

from soulread.core.errors import SoulreadError
from soulread.formats.acpc import LETTERS, betting_code
from soulread.games.game import Game
from soulread.games.naming import one_line, told_state
from soulread.games.poker import tell_betting as tell_betting
from soulread.games.specs import ACTIONS, Situation

CARD_WORDS = {"jack": "J", "queen": "Q", "king": "K"}
FILLERS = {
    "i",
    "you",
    "they",
    "we",
    "he",
    "she",
    "opponent",
    "have",
    "hold",
    "holding",
    "with",
    "a",
    "the",
    "and",
}
FILLERS |= {"then", "on", "board", "flop", "card", "my", "is", "after", "facing"}
MAX_CHARACTERS = 500
MAX_COMPARED = 300  # Situations among which the nearest to a mistyped one is looked for.


def parse_situation(game: Game, text: str) -> int:
    """The information set for `QK:bet,call/check`, `queen bet call king check`, `Q:rc:K:c` or its name.

    The first card is the player's and a second is the board. The betting decides whose turn it is. Outside
    poker it is OpenSpiel's information state, on one line or several.
    """
    if not game.spec.is_poker:
        return _by_state(game, text)
    if text.strip() in game.infosets:
        return game.infosets.index(text.strip())
    example = f"Type your card, any board card and the betting so far, as in {game.situations[-1].key!r}."
    if len(text) > MAX_CHARACTERS:
        raise SoulreadError(f"A situation has at most {MAX_CHARACTERS} characters. {example}")
    cards, actions = "", []
    for word in re.findall(r"[^\W_]+", text.lower()):
        if word in CARD_WORDS or re.fullmatch(r"([jqk][hs]?)+", word):
            cards += CARD_WORDS.get(word) or re.sub("[hs]", "", word).upper()
        elif word.removesuffix("s") in ACTIONS:
            actions.append(word.removesuffix("s"))
        elif re.fullmatch("[crf]+", word):
            actions += word
        elif word not in FILLERS:
            raise SoulreadError(f"{word!r:.40} is not a card (J, Q or K) or an action. {example}")

    def fits(situation: Situation) -> bool:
        played = [action for turn in situation.rounds for action in turn]
        return len(played) == len(actions) and all(
            typed in (action, LETTERS[action]) for typed, action in zip(actions, played, strict=True)
        )

    fitting = [number for number, situation in enumerate(game.situations) if fits(situation)]
    if not fitting:
        raise SoulreadError(f"No one is to act after {', '.join(actions)} in {game.spec.title}. {example}")
    for number in fitting:
        if cards == game.situations[number].card + game.situations[number].board:
            return number
    rounds = game.situations[fitting[0]].rounds
    needed = "two cards, yours and the board's" if len(rounds) > 1 else "one card"
    raise SoulreadError(f"After {betting_code(rounds) or 'no betting'} a situation has {needed}. {example}")


def _by_state(game: Game, text: str) -> int:
    if text in game.labels:
        return game.labels.index(text)
    typed, keys = one_line(text).lower(), [situation.key for situation in game.situations]
    fitting = [number for number, key in enumerate(keys) if key.lower() == typed]
    fitting = fitting or [number for number, key in enumerate(keys) if told_state(key).lower() == typed]
    if len(fitting) == 1:
        return fitting[0]
    if fitting:
        raise SoulreadError(
            f"{text!r:.120} fits {' and '.join(repr(keys[n]) for n in fitting[:2])}. Type one."
        )
    nearest = difflib.get_close_matches(text[:MAX_CHARACTERS], keys[:MAX_COMPARED], n=1, cutoff=0)
    raise SoulreadError(
        f"{text!r:.120} is not a situation of {game.name}. Type OpenSpiel's information state, such as "
        f"{nearest[0]!r}. A CSV policy from `soulread convert` lists them all."
    )
