"""A player's habits that cost chips, in plain words.

The best counter-strategy wins more from the player than from the equilibrium nearest to them. That difference
splits exactly over the situations where the two play differently, and a leak adds up similar situations.
"""

from collections import defaultdict
from typing import Any

import numpy as np

from soulread.games.game import Game
from soulread.games.sequence_form import SEATS, Floats, Policy, realization_plan
from soulread.games.specs import Situation
from soulread.games.sums import owners, realization_plans, regrets
from soulread.scouting.estimate import Estimate

MOST_LEAKS = 8
LEAST_CHIPS = 0.002
VERBS = {"check": "checks", "bet": "bets", "call": "calls", "raise": "raises", "fold": "folds"}


def spot(situation: Situation, letters: dict[str, str]) -> str:
    """Such as `with an unpaired Q, facing a bet in round 2`."""
    last = situation.rounds[-1][-1] if situation.rounds[-1] else ""
    facing = {"": "first to act", "check": "after a check"}.get(last, f"facing a {last}")
    card = letters[situation.card]
    if situation.board:
        holding = "a pair" if situation.card == situation.board else f"an unpaired {card}"
        return f"with {holding}, {facing} in round 2"
    return f"with {card}, {facing}"


def action_costs(game: Game, reference: Policy, counter: Policy) -> tuple[Floats, Floats]:
    """[sequence]: what `counter` wins a hand for each unit of plan, and the chance that it leads there."""
    chips, reach = np.sum([regrets(game.form, reference, counter, seat) for seat in SEATS], axis=0)
    return -chips / len(SEATS), reach


def find_leaks(
    game: Game, found: Estimate, reference: Policy, counter: Policy, ranks: str
) -> list[dict[str, Any]]:
    """The costliest first. A habit is listed only if its cost is above 0 with 97.5% certainty."""
    form, letters = game.form, dict(zip(dict.fromkeys(game.spec.ranks), ranks, strict=True))
    costs, reach = action_costs(game, reference, counter)
    drawn, plan = realization_plans(game, found.draws) * costs, realization_plan(form, found.policy)
    weights = reach * np.concatenate([[0.0], plan[form.parent[owners(form)]]])
    has_rounds, spots = any(situation.board for situation in game.situations), defaultdict(list)
    for sequence, (situation, _) in enumerate(game.moves, start=1):
        spots[spot(situation, letters) + " in round 1" * (has_rounds and not situation.board)].append(
            sequence
        )

    leaks = []
    for words, sequences in spots.items():
        chips = float(plan[sequences] @ costs[sequences])
        low, high = np.quantile(drawn[:, sequences].sum(axis=1), [0.025, 0.975]).tolist()
        if low <= 0 or chips < LEAST_CHIPS:
            continue
        legal = game.moves[sequences[0] - 1][0].legal
        table = np.reshape(sequences, (-1, len(legal)))
        theirs, right = (np.average(p[table], 0, weights[table[:, 0]]) for p in (found.policy, reference))
        most = int(np.argmax(theirs - right))
        leaks.append(
            {
                "leak": f"{VERBS[legal[most]].capitalize()} too much {words}: "
                f"{theirs[most]:.0%} of the time, where an equilibrium does {right[most]:.0%}.",
                "chips_per_hand": chips,
                "low": low,
                "high": high,
                "taken": round(found.counts[table[:, most]].sum()),
                "decisions": round(found.counts[sequences].sum()),
            }
        )
    return sorted(leaks, key=lambda leak: -leak["chips_per_hand"])[:MOST_LEAKS]
