"""Rules that make an opponent's policy from a few numbers."""

from collections.abc import Callable
from typing import Any

import numpy as np

from soulread.core.errors import SoulreadError, unknown
from soulread.core.params import Config, Probability, validate
from soulread.games.game import Game
from soulread.games.sequence_form import Policy, uniform_policy
from soulread.games.specs import Situation

ByCard = tuple[Probability, Probability, Probability]


class NoArgs(Config):
    pass


class TableArgs(Config):
    """For seat 0 and seat 1, and for J, Q and K: the chance of betting when no bet stands, and of calling."""

    bet: tuple[ByCard, ByCard]
    call: tuple[ByCard, ByCard]


class ShiftArgs(Config):
    t: Probability


def _tight(situation: Situation) -> dict[str, str]:
    return {} if situation.is_strong else {"call": "fold", "raise": "fold", "bet": "check"}


def _loose(situation: Situation) -> dict[str, str]:
    return {"fold": "call"} if situation.is_strong else {"fold": "call", "check": "bet"}


def _passive(_: Situation) -> dict[str, str]:
    return {"bet": "check", "raise": "call"}


def _aggressive(_: Situation) -> dict[str, str]:
    return {"check": "bet", "call": "raise", "fold": "raise"}


# Each says from which action to which a share t of the equilibrium's probability moves.
SHIFTS = {"tight": _tight, "loose": _loose, "passive": _passive, "aggressive": _aggressive}
RULES = ("uniform", "equilibrium", "table", *SHIFTS)


def make_policy(game: Game, rule: str, args: dict[str, Any], equilibrium: Callable[[], Policy]) -> Policy:
    """`equilibrium` is called only by the rules that need it."""
    if rule not in RULES:
        raise unknown("rule", rule, RULES)
    if rule == "table":
        return _from_table(game, validate(TableArgs, args, "", "args"))
    if rule in SHIFTS:
        return _shifted(game, equilibrium(), SHIFTS[rule], validate(ShiftArgs, args, "", "args").t)
    validate(NoArgs, args, "", "args")
    return equilibrium() if rule == "equilibrium" else uniform_policy(game.form)


def _from_table(game: Game, table: TableArgs) -> Policy:
    if game.name != "kuhn_poker":
        raise SoulreadError("the rule `table` describes Kuhn opponents only")
    chances = [1.0]
    for situation, action in game.moves:
        by_seat = table.bet if "bet" in situation.legal else table.call
        chance = by_seat[situation.seat][game.spec.ranks.index(situation.card)]
        chances.append(chance if action in ("bet", "call") else 1 - chance)
    return np.array(chances)


def _shifted(
    game: Game, equilibrium: Policy, shift: Callable[[Situation], dict[str, str]], t: float
) -> Policy:
    policy = equilibrium.copy()
    for infoset, situation in enumerate(game.situations):
        sequence = {action: game.sequences(infoset).start + i for i, action in enumerate(situation.legal)}
        for source, target in shift(situation).items():
            if source in sequence and target in sequence:
                moved = t * equilibrium[sequence[source]]
                policy[sequence[source]] -= moved
                policy[sequence[target]] += moved
    return policy
