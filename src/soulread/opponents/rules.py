"""Rules that make an opponent's policy from a few numbers."""

from collections.abc import Callable
from typing import Any

import numpy as np

from soulread.core.errors import SoulreadError, unknown
from soulread.core.params import Config, Probability, validate
from soulread.games.exact import likeliest
from soulread.games.game import Game
from soulread.games.sequence_form import Policy, SequenceForm, uniform_policy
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
# For any game. Each gives the policy that takes a share t from the equilibrium.
LEANINGS: dict[str, Callable[[SequenceForm], Policy]] = {
    "early": lambda form: likeliest(form, -np.arange(form.action_start[-1], dtype=float)),
    "late": lambda form: likeliest(form, np.arange(form.action_start[-1], dtype=float)),
    "noisy": uniform_policy,
}
RULES = ("uniform", "equilibrium", "table", *SHIFTS, *LEANINGS)


def make_policy(game: Game, rule: str, args: dict[str, Any], equilibrium: Callable[[], Policy]) -> Policy:
    """`equilibrium` is called only by the rules that need it."""
    if rule not in RULES:
        raise unknown("rule", rule, RULES)
    if rule == "table":
        return _from_table(game, validate(TableArgs, args, "", "args"))
    if rule in LEANINGS:
        t, base = validate(ShiftArgs, args, "", "args").t, equilibrium()
        return base + t * (LEANINGS[rule](game.form) - base)
    if rule in SHIFTS:
        if not game.spec.is_poker:
            raise SoulreadError(f"the rule `{rule}` needs Kuhn or Leduc. Any game has {', '.join(LEANINGS)}")
        return _shifted(game, equilibrium(), SHIFTS[rule], validate(ShiftArgs, args, "", "args").t)
    validate(NoArgs, args, "", "args")
    return equilibrium() if rule == "equilibrium" else uniform_policy(game.form)


def _from_table(game: Game, table: TableArgs) -> Policy:
    if game.spec.game_string != "kuhn_poker":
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
