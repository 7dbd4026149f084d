"""Suits mean nothing in Leduc, but a bot that learned each card apart may still play them differently.

Situations that differ only in suit are pooled, unless the log clearly shows such a habit.
"""

import numpy as np

from soulread.agents.prior import evidence
from soulread.formats.match_logs.hands import HIDDEN
from soulread.formats.match_logs.match_log import PlayerLog
from soulread.games.sequence_form import Floats, Policy
from soulread.games.sums import shares
from soulread.opponents.population import Population
from soulread.scouting.estimate import Estimate, action_counts, estimate_from_counts

# How firmly each suit's play might keep to the pooled play, in visits.
CONCENTRATIONS = (1, 3, 10, 30, 100, 1000)
# The log of the Bayes factor from which suits are told apart.
CONVINCING = 10.0


def estimate_by_suit(population: Population, log: PlayerLog, pooled: Estimate) -> Estimate | None:
    """An estimate in the full game, or None where suits make no difference or the log hides any."""
    game, hands = population.game, [log.different[number] for number in np.unique(log.hands)]
    if not all(hand.suits and HIDDEN not in hand.suits for hand in hands):
        return None
    seen = log.sightings(by_suit=True)
    counts = action_counts(game, seen, seen.counts[None, :, None], side=0)[0]
    if _evidence_for_suits(population, counts, pooled) < CONVINCING:
        return None
    other_suits = shares(game.form, pooled.counts[game.pooled] - counts + 1)
    known = [population.gto, population.opponents[pooled.likeness.argmax()].policy, other_suits]
    return estimate_from_counts(game, known, counts, pooled.likeness)


def full_policy(population: Population, log: PlayerLog, pooled: Estimate) -> Policy:
    """The best guess at the player in the full game."""
    by_suit = estimate_by_suit(population, log, pooled)
    return by_suit.policy if by_suit else pooled.policy[population.game.pooled]


def _evidence_for_suits(population: Population, counts: Floats, pooled: Estimate) -> float:
    """It errs towards pooling, since the pooled frequencies are fitted to these very counts."""
    game = population.game
    mean = shares(game.form, pooled.counts[game.pooled] + 1e-6)
    apart = max(evidence(game.form, weight * mean, counts).sum() for weight in CONCENTRATIONS)
    return float(apart - counts @ np.log(mean))
