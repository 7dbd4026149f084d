"""What each game is called on a page."""

from collections.abc import Iterable

from soulread.games.specs import SPECS


def game_titles(games: Iterable[str]) -> dict[str, str]:
    return {game: SPECS[game].title if game in SPECS else game for game in games}
