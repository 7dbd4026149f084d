"""Strong players with a leak, kept from all training and tuning. A severity runs from 0, no leak, to 1."""

from collections.abc import Callable

from soulread.agents.holdem.tables.leaks import POSTFLOP, Leak, Shift
from soulread.core.seeds import generator
from soulread.holdem.engine import FLOP, PREFLOP, RIVER, TURN

SEVERITIES = 0.5, 1.0

HELD_OUT: dict[str, Callable[[float], Leak]] = {
    "gives-up-late": lambda severity: (Shift("call", "fold", severity, (TURN, RIVER), (0, 0.9)),),
    "chases": lambda severity: (Shift("fold", "call", severity, (FLOP, TURN)),),
    "pays-off": lambda severity: (Shift("fold", "call", severity, (TURN, RIVER), (0.2, 1)),),
    "bets-every-flop": lambda severity: (Shift("check", "small", severity, (FLOP,)),),
    "bluffs-rivers": lambda severity: (
        Shift("check", "big", severity, (RIVER,), (0, 0.4)),
        Shift("fold", "big", severity / 2, (RIVER,), (0, 0.4)),
    ),
    "gives-up-blinds": lambda severity: (
        Shift("call", "fold", severity, (PREFLOP,), (0, 0.7)),
        Shift("raise", "fold", severity, (PREFLOP,), (0, 0.5)),
    ),
    "sizes-by-strength": lambda severity: (
        Shift("raise", "big", severity, POSTFLOP, (0.75, 1)),
        Shift("raise", "small", severity, POSTFLOP, (0, 0.75)),
    ),
    "traps": lambda severity: (Shift("raise", "call", severity, (PREFLOP, FLOP, TURN), (0.8, 1)),),
}


def held_out_players(count: int, seed: int) -> list[tuple[str, Leak]]:
    """`count` players of each family, with the family's name."""
    return [
        (family, make(float(severity)))
        for family, make in HELD_OUT.items()
        for severity in generator(seed, "severities", family).uniform(*SEVERITIES, count)
    ]
