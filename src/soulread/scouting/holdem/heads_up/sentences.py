"""A habit in plain words, and what to do about it."""

from typing import Any

import numpy as np

from soulread.holdem.engine import CALL, FOLD, PREFLOP
from soulread.scouting.holdem.heads_up.habits import (
    BANDS,
    BIG_BET,
    RERAISE,
    SMALL_BET,
    UNOPENED,
    Habit,
    Spots,
)

STREETS = ("before the flop", "flop", "turn", "river")
FACING = {
    (UNOPENED,): "when no one has bet or raised",
    (SMALL_BET,): "facing a small bet",
    (BIG_BET,): "facing a large bet",
    (RERAISE,): "facing a re-raise",
    (SMALL_BET, BIG_BET): "facing a first bet",
    (SMALL_BET, BIG_BET, RERAISE): "facing a bet or raise",
}
SEATS: dict[tuple[int, ...], str] = {(0,): "on the button", (1,): "in the big blind"}
WEAK, STRONG = 0.45, 0.55  # Of the mean strength of the hands that a habit moves.


def describe(
    spots: Spots, habit: Habit, taken: float, usual: float, decisions: float, strength: float, is_exact: bool
) -> dict[str, Any]:
    """The player took the action `taken` times in `decisions`, and the blueprint would have `usual`."""
    touched = spots.touched(habit)
    streets = np.unique(spots.street[touched]).tolist()
    does = _verb(spots, habit.target, touched, ("folds", "checks", "calls", "bets", "raises", "goes"))
    instead = _sources(spots, habit, touched)
    parts = (FACING.get(habit.scope.facing), SEATS.get(habit.scope.seats), _holdings(habit.bands))
    count, of = round(taken), max(round(decisions), 1)
    return {
        "leak": f"{does} {instead}{', '.join(filter(None, [_streets(streets), *parts]))}: "
        f"{'' if is_exact else 'about '}{count / of:.0%} of the time ({count:,} of {of:,}), "
        f"against the blueprint's {usual / of:.0%}",
        "advice": _advice(habit, strength).format(where=_streets(streets)),
        "count": count,
        "of": of,
        "blueprint_share": usual / of,
    }


def _verb(spots: Spots, action: int, touched: np.ndarray, words: tuple[str, ...]) -> str:
    fold, check, call, bet, raise_, go = words
    can_fold, sizes = spots.legal[touched, FOLD], spots.blueprint.rules.bet_sizes
    is_raise = can_fold | (spots.street[touched] == PREFLOP)

    def either(first: str, second: str, is_second: np.ndarray) -> str:
        return " or ".join([first] * (not is_second.all()) + [second] * bool(is_second.any()))

    if action in (FOLD, CALL):
        return either(check, fold if action == FOLD else call, can_fold)
    if action == CALL + len(sizes) + 1:
        return f"{go} all in"
    size = sizes[action - CALL - 1]
    return (
        f"{either(bet, raise_, is_raise)} {({0.5: 'half the pot', 1: 'the pot'}).get(size, f'{size:g} pots')}"
    )


def _sources(spots: Spots, habit: Habit, touched: np.ndarray) -> str:
    if len(habit.sources) == spots.shape[-1]:
        return "too often "
    if len(habit.sources) > 1:
        return "instead of another size " if habit.target > CALL else "instead of betting or raising "
    words = ("folding", "checking", "calling", "betting", "raising", "going")
    return f"instead of {_verb(spots, habit.sources[0], touched, words)} "


def _streets(streets: list[int]) -> str:
    if len(streets) == len(STREETS):
        return "on every street"
    if streets[0] == PREFLOP:
        return STREETS[0] if len(streets) == 1 else f"up to and on the {STREETS[streets[-1]]}"
    return (
        "after the flop" if len(streets) == 3 else f"on the {' and '.join(STREETS[own] for own in streets)}"
    )


def _holdings(bands: range) -> str:
    low, high = bands.start / BANDS, bands.stop / BANDS
    if low == 0:
        return "" if high == 1 else f"with the weakest {high:.0%} of hands"
    return (
        f"with the best {1 - low:.0%} of hands"
        if high == 1
        else f"with hands that beat {low:.0%} to {high:.0%}"
    )


def _advice(habit: Habit, strength: float) -> str:
    sources, target = habit.sources, habit.target
    if target == FOLD and min(sources) <= CALL:
        return "Bet and raise more {where}, with weak hands too."
    if target == CALL and FOLD in sources:
        return "Bluff less {where}, and bet more of your made hands."
    if target == CALL and strength > STRONG:
        return "Bet less when they check or call {where}, which hides strong hands. Fight their bets more."
    if target <= CALL:
        return "Fold more to their bets and raises {where}, and attack their checks."
    if min(sources) <= CALL:
        if strength > STRONG:
            return "Attack their checks and calls {where}, since their strong hands bet or raise."
        return "Call and raise their bets more {where}, and let them bet into your strong hands."
    size = "small" if target == CALL + 1 else "large"
    if strength > STRONG:
        return f"Fold more to their {size} bets {{where}}, and fight their other sizes."
    if strength < WEAK:
        return f"Call and raise their {size} bets more {{where}}, and respect their other sizes."
    return f"Expect {size} bets {{where}} from hands of every strength."
