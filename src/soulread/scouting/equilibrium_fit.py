"""Of all a game's equilibria, the one under which a log is likeliest.

A game has many equilibria, so a player is at fault only where even this one does not explain their play.
The log-likelihood is concave in the player's realization plan. Cut into straight pieces, it is the
objective of a linear program over the equilibria.
"""

from collections.abc import Iterator

import numpy as np
from scipy import sparse
from scipy.optimize import linprog

from soulread.agents.safe import SafeResponder
from soulread.core.errors import SoulreadError
from soulread.formats.match_logs.match_log import Sightings
from soulread.games.game import Game
from soulread.games.sequence_form import Floats, Policy, normalised, realization_plan, uniform_policy
from soulread.opponents.population import Population
from soulread.scouting.estimate import action_counts

# A strategy that is no more exploitable than this counts as an equilibrium, as a solver's output should.
TOLERANCE = 1e-4
# Where the pieces meet, as logarithms of a chance over its first guess: in standard errors, and far out.
NEAR = np.array([-4, -2.2, -1.2, -0.4, 0.4, 1.2, 2.2, 4])
FAR = np.array([-9, -5, -2.5, -1, -0.4, -0.1, 0.1, 0.4, 1, 2.5, 5])
SMOOTHING = 1e-3  # A pseudo-count, so that no hand is impossible in a guess.
EM_STEPS, REFITS = 50, 3


def expected_counts(game: Game, seen: Sightings, policies: list[Policy], side: int) -> Floats:
    """[sequence]: how often a side took each action, with hidden cards dealt as both `policies` imply."""
    player, other = (realization_plan(game.form, policy) for policy in policies)
    chances = seen.chance * (player[seen.last[0]] + 1e-12) * other[seen.last[1]]
    dealt = seen.counts[:, None] * chances / chances.sum(axis=1, keepdims=True)
    return action_counts(game, seen, dealt[None], side)[0]


def likeliest_equilibria(population: Population, seen: Sightings) -> Iterator[tuple[Policy, Floats]]:
    """Yield an equilibrium, and the player's action counts if that is what they play.

    One fit is enough where the player's cards are all shown. Otherwise the first guess is rough, and the
    other side's strategy may matter too, so closer fits follow.
    """
    game, responder = population.game, SafeResponder(population.game.form, population.gto)
    is_hidden = ((seen.last[0] != seen.last[0, :, :1]) & (seen.chance > 0)).any()
    policies = [uniform_policy(game.form)] * 2
    for sides in [(0, 1), *[(1,)] * (REFITS - 1)] if is_hidden else [(0,)]:
        for side in sides * (EM_STEPS if is_hidden else 1):
            policies[side] = normalised(game.form, expected_counts(game, seen, policies, side) + SMOOTHING)
        policies[0] = _fit(responder, seen, policies)
        yield policies[0], expected_counts(game, seen, policies, side=0)


def _likelihood_terms(seen: Sightings, other_plan: Floats) -> tuple[sparse.csr_array, Floats]:
    """The log-likelihood is `counts @ log(terms @ plan)`, up to a constant."""
    weights = seen.chance * other_plan[seen.last[1]]
    weights = (weights / weights.sum(axis=1, keepdims=True)).round(9)
    sequences = np.where(weights > 0, seen.last[0], 0)
    # Hands that show the player's card differ only in the player's last sequence, and make one term.
    is_shown = ((sequences == sequences[:, :1]) | (weights == 0)).all(axis=1) & (weights[:, 0] > 0)
    weights[is_shown], sequences[is_shown, 1:] = np.eye(weights.shape[1])[0], 0
    _, first, alike = np.unique(
        np.hstack([sequences, weights]), axis=0, return_index=True, return_inverse=True
    )
    rows = np.arange(first.size).repeat(weights.shape[1])
    terms = sparse.csr_array(
        (weights[first].ravel(), (rows, sequences[first].ravel())), (first.size, other_plan.size)
    )
    return terms, np.bincount(alike.ravel(), seen.counts).astype(float)


def _fit(responder: SafeResponder, seen: Sightings, guesses: list[Policy]) -> Policy:
    form = responder.form
    plan, other_plan = (realization_plan(form, guess) for guess in guesses)
    terms, counts = _likelihood_terms(seen, other_plan)
    logs = np.sort(np.hstack([NEAR / np.sqrt(counts[:, None] + 1), np.tile(FAR, (len(counts), 1))]))
    ends = np.maximum(terms @ plan, 1e-3)[:, None] * np.exp(logs)
    starts = np.hstack([np.zeros((len(ends), 1)), ends[:, :-1]])
    slopes = counts[:, None] / (starts + ends) / counts.sum()

    # A variable for each piece says how much of it a term's chance fills. The steepest fill first.
    rows, most, flow, limits = responder.constraints(TOLERANCE)
    pieces = sparse.kron(sparse.eye_array(len(ends)), np.ones((1, ends.shape[1])))
    terms.resize((len(ends), rows.shape[1]))
    result = linprog(
        np.concatenate([np.zeros(rows.shape[1]), -slopes.ravel()]),
        sparse.block_array([[rows, None], [-terms, pieces]]),
        np.concatenate([most, np.zeros(len(ends))]),
        sparse.hstack([flow, sparse.csr_array((flow.shape[0], ends.size))]),
        np.zeros(flow.shape[0]),
        [*limits, *((0, width) for width in (ends - starts).ravel())],
        method="highs-ipm",
    )
    if not result.success:
        raise SoulreadError(f"The linear program for the likeliest equilibrium failed: {result.message}")
    return normalised(form, result.x[: plan.size].clip(0), otherwise=responder.equilibrium)
