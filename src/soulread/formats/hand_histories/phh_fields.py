"""The fields of one hand in the Poker Hand History format, which is TOML."""

import re
import tomllib
from decimal import Decimal
from functools import lru_cache
from typing import Any

from soulread.formats.hand_histories.hand import BadHand

MAX_KEY_PARTS = 32
LONG_LISTS = ("actions", "players")
# tomllib's time and memory grow with the square of a dotted key's length.
LONG_KEY = re.compile(
    rf"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){{{MAX_KEY_PARTS}}}"""
)

_NUMBER = r"(?:-?(?:0|[1-9][0-9]*+)(?:\.[0-9]++)?+|inf)"
_SINGLE, _DOUBLE = r"'[^'\n]*+'", r'"[^"\\\n]*+"'
_LISTS = "|".join(rf"\[{item}(?:, {item})*+\]" for item in (_SINGLE, _NUMBER, _DOUBLE))
PLAIN_LINE = re.compile(
    rf"([a-z_]++) = (?:({_LISTS})|({_NUMBER}|\d\d:\d\d:\d\d|true|false)|({_SINGLE}|{_DOUBLE}))"
)


def read_fields(text: str) -> dict[str, Any]:
    """Keys are in lower case, and lists are tuples. A number, time or truth value may come as its text."""
    return plain_fields(text) or toml_fields(text)


def plain_fields(text: str) -> dict[str, Any] | None:
    """Programs write a field to a line. That needs no full parser, which would take most of the time."""
    lines = text.strip("\n").split("\n")
    fields = dict(filter(None, map(_plain_field, lines)))
    return fields if len(fields) == len(lines) else None


@lru_cache(maxsize=256)  # Most lines are the same from one hand to the next.
def _plain_field(line: str) -> tuple[str, str | tuple[str, ...]] | None:
    key, _, value = line.partition(" = ")
    # The lines that differ in every hand are worth a quicker way than the pattern.
    if key in LONG_LISTS and value[:2] == "['" and value[-2:] == "']":
        texts = value[2:-2].split("', '")
        if value.count("'") == 2 * len(texts):
            return key, tuple(texts)
    elif key == "hand" and value.isdecimal() and value.isascii() and value[0] != "0":
        return key, value
    if not (found := PLAIN_LINE.fullmatch(line)):
        return None
    key, items, bare, quoted = found.groups()
    if not items:
        return key, bare or quoted[1:-1]
    return key, tuple(items.split(items[1])[1::2] if items[1] in "'\"" else items[1:-1].split(", "))


def toml_fields(text: str) -> dict[str, Any]:
    if found := LONG_KEY.search(text):
        raise BadHand(
            f"a dotted key is over the limit of {MAX_KEY_PARTS} parts", text.count("\n", 0, found.start())
        )
    try:
        content = tomllib.loads(text, parse_float=Decimal)
    except tomllib.TOMLDecodeError as error:
        reason, _, place = str(error).partition(" (at ")
        offset = int(line[1]) - 1 if (line := re.match(r"line (\d+)", place)) else text.rstrip().count("\n")
        raise BadHand(f"it is cut off, or not TOML ({reason:.200})", offset) from None
    except RecursionError:
        raise BadHand("its lists are nested too deeply") from None
    return {key.lower(): tuple(value) if isinstance(value, list) else value for key, value in content.items()}
