"""A player's habits that cost chips, in plain words.

The best counter-strategy wins more from the player than from the equilibrium nearest to them. That difference
splits exactly over the situations where the two play differently, and a leak adds up similar situations.

That cost rests on an estimate, which fills in what the log does not show. So a leak must also be seen: its
count must be more than luck would give the equilibrium that fits the log best.
"""

from collections import defaultdict
from typing import Any

import numpy as np
from scipy.special import betainc

from soulread.formats.match_logs.match_log import PlayerLog
from soulread.games.game import Game
from soulread.games.sequence_form import SEATS, Floats, Ints, Policy, realization_plan
from soulread.games.specs import Situation
from soulread.games.sums import realization_plans, regrets
from soulread.opponents.population import Population
from soulread.scouting.equilibrium_fit import likeliest_equilibria
from soulread.scouting.estimate import Estimate

MOST_LEAKS = 8
LEAST_CHIPS = 0.002
FALSE_ALARMS = 0.05  # In a whole log. It is split evenly over the habits that are tested.
# More than suits can shift a pooled frequency. A habit this far off spares the slow fit with suits.
SUIT_EFFECT = 0.2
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


def _spots(game: Game, ranks: str) -> dict[str, Ints]:
    """The sequences of similar situations, as [situation, action], by their words."""
    letters, spots = dict(zip(dict.fromkeys(game.spec.ranks), ranks, strict=True)), defaultdict(list)
    has_rounds = any(situation.board for situation in game.situations)
    for number, situation in enumerate(game.situations):
        words = spot(situation, letters) + " in round 1" * (has_rounds and not situation.board)
        spots[words].append(range(*game.form.action_start[number : number + 2]))
    return {words: np.array(table) for words, table in spots.items()}


def _expected(counts: Floats, policy: Policy, table: Ints) -> Floats:
    """[action]: how often `policy` would take it, in the situations that the player met."""
    return counts[table].sum(axis=1) @ policy[table]


def _beyond_luck(taken: Floats, expected: Floats, spots: dict[str, Ints]) -> np.ndarray:
    """[action]: a one-sided binomial test. Unequal chances within a spot only make it more cautious."""
    decisions, habits = taken.sum(), sum(table.shape[1] for table in spots.values())
    if not decisions:
        return np.zeros(taken.size, bool)
    chance = betainc(np.maximum(taken, 1), decisions - taken + 1, (expected / decisions).clip(0, 1))
    return (taken >= 1) & (chance < FALSE_ALARMS / habits)


def _misfits(game: Game, equilibrium: Policy, counts: Floats, ranks: str, margin: float = 0.0) -> bool:
    """Whether some habit is beyond luck, even if the equilibrium's chance of it were `margin` higher."""
    spots = _spots(game, ranks)
    for table in spots.values():
        taken = counts[table].sum(axis=0)
        if _beyond_luck(taken, _expected(counts, equilibrium, table) + margin * taken.sum(), spots).any():
            return True
    return False


def rejected_equilibrium(population: Population, log: PlayerLog, ranks: str) -> Policy | None:
    """The suitless equilibrium that fits the log best, or None if some equilibrium explains the log."""
    pooled = population.suitless
    for equilibrium, counts in likeliest_equilibria(pooled, log.sightings()):
        if not _misfits(pooled.game, equilibrium, counts, ranks):
            return None
    # If both players tell suits apart, even an equilibrium's pooled counts are a little off.
    has_suits = all(log.different[number].suits for number in np.unique(log.hands))
    if has_suits and not _misfits(pooled.game, equilibrium, counts, ranks, SUIT_EFFECT):
        fits = likeliest_equilibria(population, log.sightings(by_suit=True))
        if not all(_misfits(population.game, *fit, ranks) for fit in fits):
            return None
    return equilibrium


def _percentages(theirs: float, right: float) -> tuple[str, str]:
    digits = 0 if theirs - right >= 0.02 else 1 if theirs - right >= 0.002 else 2
    return f"{theirs:.{digits}%}", f"{right:.{digits}%}"


def _advice(
    game: Game, player: Policy, reference: Policy, counter: Policy, spots: dict[str, Ints], leak: Ints
) -> str:
    """Where `counter` gains most from the leak's sequences, by playing otherwise than `reference`."""
    mended, plan = player.copy(), realization_plan(game.form, counter)
    mended[leak] = reference[leak]
    (costs, reach), costs_if_mended = (action_costs(game, reference, one) for one in (player, mended))
    gains = plan * (costs_if_mended[0] - costs)
    rounds = np.array([0, *(len(situation.rounds) for situation, _ in game.moves)])
    # An answer in the leak's own round is the easiest to follow.
    order = {words: (rounds[own[0, 0]] != rounds[leak[0]], -gains[own].sum()) for words, own in spots.items()}
    for words in sorted(spots, key=order.__getitem__):
        table = spots[words]
        visits = plan[table].sum(axis=1) * reach[table[:, 0]]
        more = visits @ (counter - reference)[table]
        if gains[table].sum() > 0 and more.max() > 0:
            return f"{game.moves[table[0, more.argmax()] - 1][1].capitalize()} more {words}."
    return "Keep to the equilibrium, which already gains from this."


def find_leaks(
    game: Game,
    found: Estimate,
    reference: Policy,
    counter: Policy,
    ranks: str,
    likeliest: Policy | None = None,
) -> list[dict[str, Any]]:
    """The costliest first. A habit is listed if its cost is above 0 with 97.5% certainty, and its count is
    beyond luck for the equilibria `reference` and `likeliest`."""
    costs, spots = action_costs(game, reference, counter)[0], _spots(game, ranks)
    drawn, plan = realization_plans(game, found.draws) * costs, realization_plan(game.form, found.policy)
    equilibria = [reference] if likeliest is None else [reference, likeliest]
    leaks = []
    for words, table in spots.items():
        sequences, taken = table.ravel(), found.counts[table].sum(axis=0).round()
        chips = float(plan[sequences] @ costs[sequences])
        low, high = np.quantile(drawn[:, sequences].sum(axis=1), [0.025, 0.975]).tolist()
        if low <= 0 or chips < LEAST_CHIPS or not taken.any():
            continue
        usual = np.max([_expected(found.counts, policy, table) for policy in equilibria], axis=0)
        usual *= taken.sum() / found.counts[sequences].sum()
        # Where cards are hidden the counts are guesses, so the estimate's low end must be too much as well.
        least = np.quantile(found.counts[table].sum(axis=1) @ found.draws[:, table], 0.025, axis=0)
        if not (is_seen := _beyond_luck(taken, usual, spots) & (least > usual + 0.5)).any():
            continue
        most = int(np.argmax(np.where(is_seen, taken - usual, -np.inf)))
        theirs, right = _percentages(taken[most] / taken.sum(), usual[most] / taken.sum())
        verb = VERBS[game.moves[table[0, most] - 1][1]].capitalize()
        leaks.append(
            {
                "leak": f"{verb} too much {words}: {theirs} of the time, where an equilibrium does {right}.",
                "advice": _advice(game, found.policy, reference, counter, spots, sequences),
                "chips_per_hand": chips,
                "low": low,
                "high": high,
                "taken": int(taken[most]),
                "decisions": int(taken.sum()),
            }
        )
    return sorted(leaks, key=lambda leak: -leak["chips_per_hand"])[:MOST_LEAKS]
