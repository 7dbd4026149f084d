"""The types of opponent that `adaptive` tells apart, and those that it learns a response to."""

from soulread.agents.holdem.tables.leaks import ALWAYS, POSTFLOP, Leak, Shift
from soulread.holdem.engine import FLOP, PREFLOP, RIVER, TURN

NO_LEAK = "no leak"
WIDELY = {"": ALWAYS, " after the flop": POSTFLOP, " before the flop": (PREFLOP,)}
ONE_STREET = {" on the flop": (FLOP,), " on the turn": (TURN,), " on the river": (RIVER,)}
DEGREES = {"a little": 0.3, "much": 0.75}


def _habits(share: float, streets: tuple[int, ...]) -> dict[str, Leak]:
    calls, passive = Shift("fold", "call", share, streets), Shift("raise", "call", share, streets)
    folds, honest = (
        Shift("call", "fold", share, streets, (0, 0.8)),
        Shift("raise", "fold", share, streets, (0, 0.7)),
    )
    bets = Shift("check", "small", share / 2, streets), Shift("check", "big", share / 2, streets)
    raises = Shift("call", "big", share / 2, streets), Shift("fold", "small", share / 2, streets)
    return {
        "calls": (calls,),
        "folds": (folds,),
        "seldom bluffs": (honest,),
        "seldom raises": (passive,),
        "bets": bets,
        "bets and raises": (*bets, *raises),
        "calls and seldom raises": (calls, passive),
        "folds and seldom bluffs": (honest, folds),
    }


TYPES: dict[str, Leak] = {
    NO_LEAK: (),
    "only calls": (Shift("any", "call", 1),),
    "only folds": (Shift("any", "fold", 1),),
    "only goes all in": (Shift("any", "all in", 1),),
    "plays at random": (Shift("any", "any", 1),),
    "often plays at random": (Shift("any", "any", 0.4),),
    "plays its cards face up": (
        Shift("any", "fold", 1, ALWAYS, (0, 0.35)),
        Shift("raise", "call", 1, ALWAYS, (0, 0.8)),
        Shift("any", "big", 0.8, ALWAYS, (0.85, 1)),
    ),
    "limps, then plays face up": (
        Shift("any", "call", 1, (PREFLOP,), (0.1, 0.95)),
        Shift("any", "fold", 1, POSTFLOP, (0, 0.4)),
        Shift("any", "call", 1, POSTFLOP, (0.4, 0.75)),
        Shift("any", "big", 0.8, POSTFLOP, (0.75, 1)),
    ),
    **{
        f"{habit}{where}, {degree}": leak
        for where, streets in WIDELY.items()
        for degree, share in DEGREES.items()
        for habit, leak in _habits(share, streets).items()
    },
    **{
        f"{habit}{where}, much": _habits(DEGREES["much"], streets)[habit]
        for where, streets in ONE_STREET.items()
        for habit in ("calls", "folds", "seldom bluffs", "bets", "bets and raises")
    },
}

# The confidence of each restricted Nash response. A gross leak pays so well that little is needed.
RESPONSES = {
    "only calls": 0.2,
    "only goes all in": 0.35,
    "plays at random": 0.2,
    "plays its cards face up": 0.7,
    "limps, then plays face up": 0.5,
    "calls, much": 0.3,
    "calls after the flop, much": 0.1,
    "calls after the flop, a little": 0.5,
    "calls on the turn, much": 0.3,
    "calls on the river, much": 0.3,
    "folds, much": 0.7,
    "folds after the flop, much": 0.7,
    "calls and seldom raises, much": 0.3,
    "bets after the flop, much": 0.6,
    "bets and raises, much": 0.4,
    "bets and raises after the flop, much": 0.15,
    "bets and raises on the river, much": 0.35,
}
