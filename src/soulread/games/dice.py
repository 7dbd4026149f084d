"""Words for Liar's Dice, and its exact size. With any other setting it is a game like any of OpenSpiel's."""

import re

from soulread.core.errors import SoulreadError, unknown
from soulread.games.description import MATCH_HANDS, MAX_TERMINALS, GameSpec

NAME = "liars_dice"
DEFAULTS = {"dice_sides": 6, "numdice": 1}  # OpenSpiel's names and values.
LEAST = {"dice_sides": 2, "numdice": 1}
OTHER_SETTINGS = re.compile(r"bidding_rule|players|numdice\d", re.IGNORECASE)


def is_dice(name: str) -> bool:
    return name.partition("(")[0].strip().lower() == NAME


def is_standard_dice(name: str) -> bool:
    return is_dice(name) and not OTHER_SETTINGS.search(name)


def dice_spec(name: str) -> GameSpec:
    """From an OpenSpiel name, such as `liars_dice` or `liars_dice(numdice=2,dice_sides=3)`."""
    settings = DEFAULTS | _settings(name)
    changed = ",".join(f"{key}={value}" for key, value in settings.items() if value != DEFAULTS[key])
    name = f"{NAME}({changed})" if changed else NAME
    sides, dice = settings["dice_sides"], settings["numdice"]
    # A game is a roll and any rising series of bids. The first test spares the second a huge power.
    bids = 2 * dice * sides
    if bids > MAX_TERMINALS.bit_length() or sides ** (2 * dice) * (2**bids - 1) > MAX_TERMINALS:
        raise SoulreadError(
            f"{name} is too large to enumerate: it can end in more ways than the limit of {MAX_TERMINALS:,}. "
            "That admits up to 7 sides with one die each, 3 with two dice and 2 with three."
        )
    actions = (*(f"{bid // sides + 1}-{bid % sides + 1}" for bid in range(bids)), "liar")
    rules = (
        f"Liar's Dice. Each player hides {dice} {'die' if dice == 1 else 'dice'} with {sides} sides, and "
        f"{sides} is wild. The bid 2-1 claims two dice that show 1. Bid higher, or say liar to test the last "
        "bid. The state lists your dice, then the bids."
    )
    return GameSpec(
        name=name,
        title="Liar's Dice",
        ranks="123456789"[:sides],
        unopposed_actions=dict(enumerate(actions)),
        facing_actions={},
        match_hands=MATCH_HANDS,
        short_rules=rules,
        full_rules=rules,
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
