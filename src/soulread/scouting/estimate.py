"""The posterior over a player's strategy, given a log in which some cards may be hidden.

A hidden card is not dropped with its hand, since a sample of showdowns holds too few folds. A Gibbs sampler
deals it afresh, in turn with both sides' strategies, from what fits the betting.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit, softmax

from soulread.agents.prior import QUIRK, Priors, evidence, fit_priors, flat_priors
from soulread.core.seeds import generator
from soulread.formats.match_logs.match_log import Sightings
from soulread.games.game import Game
from soulread.games.sequence_form import Floats, Policy, SequenceForm, normalised, uniform_policy
from soulread.games.sums import ancestry, realization_plans, shares, spread
from soulread.opponents.population import Population

DRAWS = 600
# With hidden cards. The prior is fitted again after each round, and the last round's sweeps are the draws.
CHAINS, ROUNDS, SWEEPS, GUESSES = 40, 6, 25, 4
# A known opponent is taken to slip this often, so that one odd hand does not rule it out.
TREMBLE = 0.02


@dataclass(frozen=True, eq=False)
class Estimate:
    policy: Policy  # The mean plan: a best response to it is the best on average over the posterior.
    draws: Floats  # [draw, sequence]
    counts: Floats  # How often the player took each action; expected, where cards are hidden.
    likeness: Floats  # The posterior over the population, had the player been one of it.


def estimate(population: Population, seen: Sightings) -> Estimate:
    """`population` is suitless."""
    game, likeness = population.game, _likeness(population, seen)
    known = [population.gto, population.opponents[likeness.argmax()].policy]
    if seen.chance.shape[1] == 1:
        counts = action_counts(game, seen, seen.counts[None, :, None], side=0)[0]
        return estimate_from_counts(game, known, counts, likeness)
    means, draws, guesses = _with_hidden_cards(game, known, seen, generator(0, "estimate"))
    policy = normalised(game.form, realization_plans(game, means).mean(axis=0))
    return Estimate(policy, draws, guesses.mean(axis=0), likeness)


def estimate_from_counts(game: Game, known: list[Policy], counts: Floats, likeness: Floats) -> Estimate:
    """Where no card is hidden. `known` are the strategies that the player may resemble."""
    rng = generator(0, "estimate")
    priors, draws, plan = fit_priors(game, known, counts[None], DRAWS, rng), [], np.zeros(counts.size)
    for start in range(0, DRAWS, CHAINS):  # A few at a time, which keeps the working arrays small.
        some = Priors(*(part[start : start + CHAINS] for part in priors))
        means, drawn = _posterior(game.form, some, counts, rng)
        plan += realization_plans(game, means).sum(axis=0)
        draws.append(drawn.astype(np.float32))
    return Estimate(normalised(game.form, plan), np.concatenate(draws), counts, likeness)


def _likeness(population: Population, seen: Sightings) -> Floats:
    """Where the other side's card is hidden too, it is taken to tell nothing."""
    policies = np.array([opponent.policy for opponent in population.opponents])
    plans = realization_plans(
        population.game, (1 - TREMBLE) * policies + TREMBLE * uniform_policy(population.game.form)
    )
    chances = (seen.chance * plans[:, seen.last[0]]).sum(axis=2)
    return softmax(np.log(chances) @ seen.counts + np.log(population.weights))


def action_counts(game: Game, seen: Sightings, dealt: np.ndarray, side: int) -> Floats:
    """[chain, sequence], from how many hands had each terminal: [chain, kind, terminal]."""
    paths: csr_array = ancestry(game)[seen.last[side].ravel()]
    return dealt.reshape(len(dealt), -1) @ paths


def _draw(form: SequenceForm, pseudo_counts: Floats, rng: np.random.Generator) -> Floats:
    # Gamma(a) is Gamma(a + 1) times U^(1/a). In logarithms, a small `a` does not round the draw to 0.
    logs = np.log(rng.standard_gamma(pseudo_counts + 1)) - rng.standard_exponential(pseudo_counts.shape) / (
        pseudo_counts
    )
    logs -= spread(form, np.maximum.reduceat(logs, form.action_start[:-1], axis=-1))
    return shares(form, np.exp(logs.clip(-30, 0)))


def _posterior(
    form: SequenceForm, priors: Priors, counts: Floats, rng: np.random.Generator
) -> tuple[Floats, Floats]:
    """For each prior, the mean policy and one drawn at random."""
    quirk, usual = np.full(counts.shape[-1], QUIRK), priors.pseudo_counts
    chance = expit(priors.quirk_odds + evidence(form, quirk, counts) - evidence(form, usual, counts))
    weight = spread(form, chance)
    means = weight * shares(form, quirk + counts) + (1 - weight) * shares(form, usual + counts)
    is_quirk = spread(form, rng.random(chance.shape) < chance)
    return means, _draw(form, np.where(is_quirk, quirk, usual) + counts, rng)


def _with_hidden_cards(
    game: Game, known: list[Policy], seen: Sightings, rng: np.random.Generator
) -> tuple[Floats, Floats, Floats]:
    """Mean policies, drawn policies and action counts, each [draw, sequence].

    Chains start far apart, so that what the log cannot settle stays uncertain however long it is.
    """
    form, priors = game.form, flat_priors(game.form, CHAINS)
    player, other = (_draw(form, priors.pseudo_counts, rng) for _ in range(2))
    is_open = (seen.chance > 0).sum(axis=1) > 1
    plain, hidden = (
        Sightings(seen.counts[rows], seen.chance[rows, :width], seen.last[:, rows, :width])
        for rows, width in ((~is_open, 1), (is_open, None))
    )
    certain = [action_counts(game, plain, plain.counts[None, :, None], side) for side in range(2)]
    is_other_hidden = ((hidden.last[1] != hidden.last[1, :, :1]) & (hidden.chance > 0)).any()
    kept: list[tuple[Floats, Floats, Floats]] = []
    for _ in range(ROUNDS):
        if kept:
            priors, kept = fit_priors(game, known, kept[-1][2][:: CHAINS // GUESSES], CHAINS, rng), []
        for _ in range(SWEEPS):
            chances = hidden.chance * realization_plans(game, player)[:, hidden.last[0]]
            if is_other_hidden:
                chances *= realization_plans(game, other)[:, hidden.last[1]]
            dealt = rng.multinomial(hidden.counts, chances / chances.sum(axis=2, keepdims=True))
            counts = certain[0] + action_counts(game, hidden, dealt, side=0)
            means, player = _posterior(form, priors, counts, rng)
            if is_other_hidden:
                other = _draw(form, 1 + certain[1] + action_counts(game, hidden, dealt, side=1), rng)
            kept.append((means, player, counts))
    means, draws, counts = map(np.concatenate, zip(*kept, strict=True))
    return means, draws, counts
