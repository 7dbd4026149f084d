"""Liar's Dice at any size that can be enumerated: a larger game for the solvers. The dice stand as cards."""

import re

from soulread.core.errors import SoulreadError, unknown
from soulread.games.specs import GameSpec

NAME = "liars_dice"
DEFAULTS = {"dice_sides": 6, "numdice": 1}  # OpenSpiel's names and values.
LEAST = {"dice_sides": 2, "numdice": 1}
MAX_ENDINGS = 1_000_000


def is_dice(name: str) -> bool:
    return name.partition("(")[0].strip().lower() == NAME


def dice_spec(name: str) -> GameSpec:
    """From an OpenSpiel name, such as `liars_dice` or `liars_dice(numdice=2,dice_sides=3)`."""
    settings = DEFAULTS | _settings(name)
    changed = ",".join(f"{key}={value}" for key, value in settings.items() if value != DEFAULTS[key])
    name = f"{NAME}({changed})" if changed else NAME
    sides, dice = settings["dice_sides"], settings["numdice"]
    # A game is a roll and any rising series of bids. The first test spares the second a huge power.
    bids = 2 * dice * sides
    if bids > MAX_ENDINGS.bit_length() or sides ** (2 * dice) * (2**bids - 1) > MAX_ENDINGS:
        raise SoulreadError(
            f"{name} is too large to enumerate: it can end in more ways than the limit of {MAX_ENDINGS:,}. "
            "That admits up to 7 sides with one die each, 3 with two dice and 2 with three."
        )
    actions = (*(f"{bid // sides + 1}-{bid % sides + 1}" for bid in range(bids)), "liar")
    return GameSpec(
        name=name,
        title="Liar's Dice",
        ranks="123456789"[:sides],
        unopposed_actions=dict(enumerate(actions)),
        facing_actions={},
        # No match is simulated and no model is prompted in this game.
        match_hands=0,
        short_rules="",
        full_rules="",
        actions=actions,
        hole_cards=dice,
    )


def _settings(name: str) -> dict[str, int]:
    listed = "".join(name.lower().split()).removeprefix(NAME)
    if not re.fullmatch(r"(\((\w+=[0-9]{1,18}(,|(?=\))))*\))?", listed):
        raise SoulreadError(f"Cannot read {name!r:.80}. Write it as in {NAME}(numdice=2,dice_sides=3).")
    settings: dict[str, int] = {}
    for key, value in re.findall(r"(\w+)=([0-9]+)", listed):
        if key not in DEFAULTS:
            raise unknown(f"setting of {NAME}", key, DEFAULTS)
        if key in settings:
            raise SoulreadError(f"{key} appears twice in {name!r:.80}.")
        if int(value) < LEAST[key]:
            raise SoulreadError(f"{key} must be at least {LEAST[key]}, not {value}.")
        settings[key] = int(value)
    return settings
