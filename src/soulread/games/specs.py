"""From a game's name to its description."""

from dataclasses import replace
from functools import cache
from typing import Any

from soulread.games.config import game_entry
from soulread.games.description import ACTIONS as ACTIONS
from soulread.games.description import GameSpec as GameSpec
from soulread.games.description import Rounds as Rounds
from soulread.games.description import Situation as Situation
from soulread.games.description import Terminal as Terminal
from soulread.games.dice import dice_spec, is_standard_dice
from soulread.games.poker import KUHN as KUHN
from soulread.games.poker import LEDUC as LEDUC
from soulread.games.poker import SPECS as SPECS


def game_spec(name: Any) -> GameSpec:
    """`name` is a key of `games` in params.yaml, an OpenSpiel game string or a `pyspiel.Game`."""
    text = str(name).strip()
    for key in (text, text.lower()):
        if entry := game_entry(key):
            return listed_spec(key, **entry.model_dump())
    return described(text)


@cache
def described(game_string: str) -> GameSpec:
    """An OpenSpiel game, with the words that soulread has for it."""
    if game_string.lower() in SPECS:
        return SPECS[game_string.lower()]
    if is_standard_dice(game_string):
        return dice_spec(game_string)
    from soulread.games.admission import openspiel_spec  # The games above start faster without it.

    spec = openspiel_spec(game_string)
    return described(spec.name) if spec.name in SPECS or is_standard_dice(spec.name) else spec


def listed_spec(
    name: str, openspiel: str = "", rules: str = "", title: str = "", match_hands: int | None = None
) -> GameSpec:
    """The game of an entry of `games` in params.yaml. What the entry leaves out keeps its default."""
    spec = described((openspiel or name).strip())
    return replace(
        spec,
        name=name,
        openspiel="" if spec.name == name else spec.name,
        title=title or spec.title,
        match_hands=match_hands or spec.match_hands,
        short_rules=rules or spec.short_rules,
        full_rules=rules or spec.full_rules,
    )
