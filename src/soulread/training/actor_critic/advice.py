"""What advice says, by keyword; the rule-based coach; and adherence computed without a model."""

import re
from typing import NamedTuple

import numpy as np

Style = dict[str, float]


class Theme(NamedTuple):
    statistic: str | None  # The one that following the advice would move,
    direction: int  # and which way.
    pattern: str


def _pair(subject: str) -> tuple[str, str]:
    """Patterns for asking for more of something, and for less, within one clause."""
    near = r" (?:(?!and |but |more |less )[\w'-]+ ){0,3}?"
    more = rf"\b(?:increas\w+|more|boost|higher){near}(?:{subject})|(?:{subject})\w* more\b"
    less = (
        rf"\b(?:reduc\w+|decreas\w+|lower|less|fewer|avoid|stop){near}(?:{subject})|(?:{subject})\w* less\b"
    )
    return more, less


_RAISE, _AGGRESSION = _pair("pfr|raise"), _pair("aggress|afq")
_BLUFF, _SHOWDOWN, _HANDS = _pair("bluff"), _pair("showdown|wtsd"), _pair("vpip|starting hands")
THEMES = {
    "play tighter": Theme("VPIP", -1, rf"\btighte[nr]|\bplay tight|{_HANDS[1]}"),
    "play looser": Theme("VPIP", 1, rf"\bloose[nr]|\bwiden|{_HANDS[0]}"),
    "raise more": Theme("PFR", 1, _RAISE[0]),
    "raise less": Theme("PFR", -1, _RAISE[1]),
    "more aggression": Theme("AFq", 1, rf"{_AGGRESSION[0]}|\b(?:be|play) aggressive"),
    "less aggression": Theme("AFq", -1, rf"{_AGGRESSION[1]}|\btoo aggressive"),
    "bluff more": Theme("AFq", 1, _BLUFF[0]),
    "bluff less": Theme("AFq", -1, _BLUFF[1]),
    "more showdowns": Theme("WTSD", 1, _SHOWDOWN[0]),
    "fewer showdowns": Theme("WTSD", -1, _SHOWDOWN[1]),
    "exploit the opponent": Theme(None, 0, r"\bexploit|\bpunish"),
}
NO_THEME = "none of these"
FULL_ADHERENCE = 10.0  # Percentage points in the advised direction.

# The rule-based coach's idea of sound heads-up play, and what it says below and above each range.
SOUND_RANGES = {
    "VPIP": (55, 85, "Loosen up before the flop.", "Tighten up before the flop."),
    "PFR": (30, 65, "Raise more before the flop.", "Raise less before the flop."),
    "AFq": (35, 60, "Show more aggression with good hands.", "Show less aggression with weak hands."),
    "WTSD": (30, 55, "Call down and see more showdowns.", "Give up weak hands and see fewer showdowns."),
}


def themes_of(advice: str) -> list[str]:
    return [name for name, theme in THEMES.items() if re.search(theme.pattern, advice.lower())] or [NO_THEME]


def rule_advice(own: Style, opponent: Style) -> str:
    """Name the statistic furthest outside its range, and a plain weakness of the opponent."""
    gaps = [(0.0, "Keep playing as you are.")]
    for name, (low, high, too_low, too_high) in SOUND_RANGES.items():
        gaps += [gap for gap in ((low - own[name], too_low), (own[name] - high, too_high)) if gap[0] > 0]
    advice = max(gaps)[1]
    if opponent["AFq"] > SOUND_RANGES["AFq"][1]:
        return f"{advice} Exploit its constant betting by calling."
    if opponent["VPIP"] < SOUND_RANGES["VPIP"][0]:
        return f"{advice} Exploit its folding by stealing blinds."
    return advice


def computed_adherence(advice: str, before: Style, after: Style, scale: tuple[float, float]) -> float | None:
    """How far the statistics moved as advised: mid-scale for not at all. None if no direction was advised."""
    moves = [
        theme.direction * (after[theme.statistic] - before[theme.statistic]) / FULL_ADHERENCE
        for theme in (THEMES[name] for name in themes_of(advice) if name in THEMES)
        if theme.statistic
    ]
    known = [move for move in moves if not np.isnan(move)]
    return float(np.interp(np.clip(known, -1, 1).mean(), (-1, 1), scale)) if known else None


def parse_score(reply: str, scale: tuple[float, float]) -> float | None:
    """A reply that is one number, clamped to the scale as in the paper. None for anything else."""
    found = re.fullmatch(
        r"[\s*\"']*([-+]?[0-9]+(?:\.[0-9]+)?)[\s*\"'.]*", reply.replace("\N{MINUS SIGN}", "-")
    )
    return float(np.clip(float(found[1]), *scale)) if found else None
