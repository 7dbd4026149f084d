"""A bet as a person types it: `12`, `raise to 12`, `raise by 8`, `3bb`, `75%`, `2/3 pot`, `3x` or `min`."""

import re
from fractions import Fraction

import numpy as np

from soulread.core.errors import SoulreadError
from soulread.holdem.engine import sized_total
from soulread.holdem.wording import before_street

_BET = re.compile(
    r"(?:(?:bet|b|re ?-?raise|raise|r|make it) ?)?(?:(?P<how>to|by) ?)?"
    r"(?:(?P<least>min(?:imum)?(?:[ -]?(?:raise|bet))?)|(?P<most>all[ -]?in|shove|jam|max)|"
    r"\$?(?P<number>-?[0-9,]{0,12}\.?[0-9]{1,12}(?:/[1-9][0-9]{0,3})?|half)? ?"
    r"(?P<unit>chips?|bbs?|big blinds?|x|%(?: ?(?:of )?(?:the )?pot)?|(?:x ?|of )?(?:the )?pot)?)"
)
_THOUSANDS = re.compile(r"(?<=[0-9]),(?=[0-9]{3}(?![0-9]))")


def _number(text: str | None) -> Fraction:
    if text in (None, "half"):
        return Fraction(1, 2 if text else 1)
    above, _, below = _THOUSANDS.sub("", text or "").replace(",", ".").partition("/")
    return Fraction(above) / int(below or 1)


def typed_total(text: str, hand: np.void) -> int | None:
    """The total that `engine.bet` takes for what was typed, or None if that is no bet.

    As at a table, an amount is what the player then has in on this street. A bet that the rules forbid
    raises SoulreadError, which tells the range. A share of the pot is moved into that range.
    """
    found = _BET.fullmatch(" ".join(text.lower().split()))
    if not found or not found[0]:
        return None
    turn, highest, most = int(hand["turn"]), int(hand["committed"].max()), int(hand["depth"])
    if highest == most:
        raise SoulreadError("They are all in, so you can only fold or call.")
    least, before, unit = (
        sized_total(hand, turn, 0.0),
        before_street(hand, hand["street"]),
        found["unit"] or "",
    )
    if found["number"] == "half" and not unit:
        unit = "pot"
    if found["least"] or found["most"]:
        return least if found["least"] else most
    verb = "raise to" if highest > before else "bet"
    refusal = SoulreadError(f"You can {verb} {least - before} to {most - before}, in whole chips.")
    if not found["number"] and "pot" not in unit:
        raise refusal
    try:
        number = _number(found["number"])
    except ValueError:
        raise refusal from None
    if number <= 0:
        raise refusal
    if "%" in unit or "pot" in unit or (unit == "x" and highest == before):
        return sized_total(hand, turn, min(float(number) / (100 if "%" in unit else 1), most))
    if unit and not unit.startswith("chip"):
        number = Fraction(int(number * (highest - before if unit == "x" else int(hand["big_blind"])) + 0.5))
    total = number + (highest if found["how"] == "by" else before)
    if total.denominator > 1 or not least <= total <= most:
        raise refusal
    return int(total)
