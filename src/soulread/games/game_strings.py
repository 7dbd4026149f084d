"""OpenSpiel's game strings, as people type them and in one standard form."""

import difflib
import re
from collections import Counter
from typing import Any

from soulread.core.errors import SoulreadError, unknown

MAX_CHARACTERS = 2000
MAX_NESTING = 8
EXAMPLE = "goofspiel(num_cards=4,imp_info=True)"

# A game written in Python goes after the module that registers it, as in `opponents.mine:my_game`.
MODULE_PREFIX = re.compile(r"([^\W\d][\w.]*):")

Settings = dict[str, Any]  # As OpenSpiel has them: the game is under "name", and may hold other games.


def split_module(text: str) -> tuple[str, str]:
    """The module that a game string starts with, if any, and the rest."""
    found = MODULE_PREFIX.match(text)
    return (found[1], text[found.end() :]) if found else ("", text)


def parse_game_string(text: str) -> Settings:
    """Ignores letter case in names, and spaces around them. Checks every setting's name and type."""
    import pyspiel

    tidy = re.sub(r"\s*([(),=])\s*", r"\1", text.strip())
    if len(tidy) > MAX_CHARACTERS or tidy.count("(") > MAX_NESTING:
        raise SoulreadError(
            f"A game string has at most {MAX_CHARACTERS:,} characters and {MAX_NESTING} games inside it."
        )
    found = re.fullmatch(r"([^(),=]*)(?:\((.*)\))?", tidy)
    if not found or tidy.count("(") != tidy.count(")"):
        raise SoulreadError(f"Cannot read {text!r:.80}. Write it as in {EXAMPLE}.")
    name = found[1].lower()
    if name.startswith("python_"):  # OpenSpiel's games in Python join the others when they are imported.
        import open_spiel.python.games  # noqa: F401
    kinds = {kind.short_name.lower(): kind for kind in pyspiel.registered_games()}
    if name not in kinds:
        raise _unknown_game(found[1], list(kinds))
    defaults = kinds[name].parameter_specification
    spelling, settings = {key.lower(): key for key in defaults}, {"name": kinds[name].short_name}
    for part in _split(found[2] or ""):
        typed, is_set, value = part.partition("=")
        if not is_set:
            raise SoulreadError(f"Cannot read {text!r:.80}. Write it as in {EXAMPLE}.")
        if (key := spelling.get(typed.lower())) is None:
            raise unknown(f"setting of {name}", typed, defaults or ["none"])
        if key in settings:
            raise SoulreadError(f"{key} appears twice in {text!r:.80}.")
        settings[key] = _value(key, value, defaults[key])
    return settings


def format_game_string(settings: Settings) -> str:
    listed = ",".join(
        f"{key}={_with_brackets(value) if isinstance(value, dict) else value}"
        for key, value in sorted(settings.items())
        if key != "name"
    )
    return f"{settings['name']}({listed})" if listed else settings["name"]


def games_in(settings: Settings) -> list[Settings]:
    """The game itself, and those that it wraps."""
    inner = (value for value in settings.values() if isinstance(value, dict))
    return [settings, *(game for value in inner for game in games_in(value))]


def _with_brackets(settings: Settings) -> str:
    return format_game_string(settings) + ("" if len(settings) > 1 else "()")


def _split(listed: str) -> list[str]:
    """At the commas outside brackets."""
    parts, brackets = [""], Counter[str]()
    for letter in listed:
        brackets[letter] += 1
        if letter == "," and brackets["("] == brackets[")"]:
            parts.append("")
        else:
            parts[-1] += letter
    return [part for part in parts if part]


def _value(key: str, text: str, default: Any) -> Any:
    if isinstance(default, bool):
        if text.lower() not in ("true", "false"):
            raise SoulreadError(f"{key} must be True or False, not {text!r:.40}.")
        return text.lower() == "true"
    if isinstance(default, int):
        if not re.fullmatch(r"[+-]?[0-9]{1,9}", text):
            raise SoulreadError(f"{key} must be a whole number of at most 9 digits, not {text!r:.40}.")
        return int(text)
    if isinstance(default, float):
        if not re.fullmatch(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d\d?)?", text.lower()):
            raise SoulreadError(f"{key} must be a number, not {text!r:.40}.")
        return float(text)
    return parse_game_string(text) if isinstance(default, dict) else text


def _unknown_game(name: str, known: list[str]) -> SoulreadError:
    """Without the list of more than a hundred games."""
    nearest = [game for game in known if name and game.startswith(name.lower())]
    nearest = nearest or difflib.get_close_matches(name.lower(), known, n=1)
    hint = f"Did you mean {nearest[0]!r}? " if nearest else ""
    return SoulreadError(
        f"Unknown game {name!r:.80}. {hint}Name a key of `games` in params.yaml, or an OpenSpiel game such "
        f"as kuhn_poker, leduc_poker or {EXAMPLE}."
    )
