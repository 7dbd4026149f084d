"""soulread's own policy format, which stages hand to each other. Users' other formats are in `formats`."""

import json
from typing import Any

from soulread.core.errors import SoulreadError
from soulread.core.files import MAX_TEXT_BYTES, StrPath, parse_json, read_text, write_text
from soulread.games.game import Game
from soulread.games.policy_entries import entries_of, policy_from_entries, with_plain_keys
from soulread.games.sequence_form import Policy
from soulread.games.specs import described

FORMAT = 1


def format_json_policy(game: Game, policy: Policy) -> str:
    """One situation a line, so that two policies make a readable diff."""
    body = ",\n".join(
        f"  {json.dumps(infoset)}: {json.dumps({action: p for action, p in entry.items() if p > 0})}"
        for infoset, entry in entries_of(game, policy).items()
    )
    return f'{{"format": {FORMAT}, "game": {json.dumps(game.spec.game_string)}, "policy": {{\n{body}\n}}}}\n'


def parse_json_policy(content: Any, game: Game) -> Policy:
    content = with_plain_keys(content) if isinstance(content, dict) else {}
    if not {"format", "game", "policy"} <= set(content) or not isinstance(content["policy"], dict):
        raise SoulreadError('a policy file is a JSON object with "format", "game" and a "policy" object.')
    if content["format"] != FORMAT:
        raise SoulreadError(f"format {content['format']!r:.40} is not known; it must be the number {FORMAT}.")
    if not is_game(str(content["game"]), game):
        raise SoulreadError(
            f"this is a policy for {content['game']!r:.120}, not for {game.spec.game_string}."
        )
    return policy_from_entries(game, content["policy"])


def is_game(name: str, game: Game) -> bool:
    """Whether `name` is the game's key or any spelling of its game string."""
    if name.strip().lower() in (game.name.lower(), game.spec.game_string.lower()):
        return True
    if name.partition("(")[0].strip().lower() != game.spec.game_string.partition("(")[0].lower():
        return False  # A file must not get another game loaded, or a module imported.
    try:
        return described(name.strip()).name == game.spec.game_string
    except SoulreadError:
        return False


def size_limit(game: Game) -> int:
    """The most bytes in a policy file. A large game gets room for a row of CSV for each action."""
    rows = (
        len(s.legal) * len(label) + sum(map(len, s.legal))
        for s, label in zip(game.situations, game.infosets, strict=True)
    )
    return max(MAX_TEXT_BYTES, 2 * sum(rows) + 64 * int(game.form.action_start[-1]))


def write_json_policy(path: StrPath, game: Game, policy: Policy) -> None:
    write_text(path, format_json_policy(game, policy))


def read_json_policy(path: StrPath, game: Game) -> Policy:
    content = parse_json(read_text(path, size_limit(game)), path)
    try:
        return parse_json_policy(content, game)
    except SoulreadError as error:
        raise SoulreadError(f"{path}: {error}") from None
