"""The release's walk of a game, which gave terminal histories by name and no tree."""

from typing import NamedTuple

from soulread.games.cache import cached_game
from soulread.games.description import GameSpec, Situation, Terminal
from soulread.games.game import Game
from soulread.games.sequence_form import SequenceForm
from soulread.games.walk import walk_game


class Walk(NamedTuple):
    form: SequenceForm
    infosets: tuple[str, ...]
    situations: tuple[Situation, ...]
    endings: tuple[Terminal, ...]


def walk(spec: GameSpec) -> Walk:
    return _parts(Game.from_walk(spec, walk_game(spec)))


def cached_walk(spec: GameSpec) -> Walk:
    return _parts(Game.from_walk(spec, cached_game(spec)))


def _parts(game: Game) -> Walk:
    return Walk(game.form, game.infosets, game.situations, game.terminals)
