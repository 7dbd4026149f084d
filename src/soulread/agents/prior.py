"""What to expect of a player in a situation that the log seldom shows, learned from the rest of their play.

A situation's probabilities are Dirichlet around a softmax regression: on the equilibrium, on the likeliest
known opponent, and on the kind of hand and bet. A few situations are quirks, which follow no pattern. The
regression, its concentration and the share of quirks are all fitted to the log (empirical Bayes).
"""

from collections.abc import Callable, Hashable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from scipy.linalg import solve_triangular
from scipy.optimize import minimize
from scipy.special import digamma, expit, gammaln, log_expit, softmax

from soulread.games.game import Game
from soulread.games.sequence_form import Floats, Policy, SequenceForm
from soulread.games.specs import Situation
from soulread.games.sums import shares, spread, totals

# The prior spread of the weights on known strategies and of those on kinds of situation. The log's evidence
# chooses among these: the first says that situations have nothing in common.
SCALES = ((0.0, 0.0), (1.0, 0.0), (1.0, 0.25), (1.0, 0.7), (0.3, 0.7), (0.5, 2.5))
QUIRK = 0.7  # A quirk's pseudo-count for each action.
# The log of the concentration for each action, and the log-odds of a quirk: normal priors, and limits.
CENTRE, WIDTH, LIMITS = np.array([1.0, -3.0]), np.array([2.5, 1.5]), [(-4.0, 6.0), (-6.0, 2.0)]


class Priors(NamedTuple):
    """Draws from what the log says of the regression."""

    pseudo_counts: Floats  # [draw, sequence]
    quirk_odds: Floats  # [draw, 1], as a logarithm.


def _holding(situation: Situation) -> str:
    return "pair" if situation.card == situation.board else situation.card


KINDS: tuple[Callable[[Situation], Hashable], ...] = (
    lambda s: (),
    lambda s: len(s.rounds),
    lambda s: s.seat,
    lambda s: s.is_strong,
    lambda s: (len(s.rounds), _holding(s)),
)


@cache
def _kind_features(game: Game) -> Floats:
    """[sequence, feature]: which action it is, in which kind of situation."""
    blocks = []
    for kind in KINDS:
        names = [(kind(situation), situation.legal, action) for situation, action in game.moves]
        number = {name: place for place, name in enumerate(dict.fromkeys(names))}
        blocks.append(np.eye(len(number))[[number[name] for name in names]])
    return np.pad(np.hstack(blocks), ((1, 0), (0, 0)))


def evidence(form: SequenceForm, pseudo_counts: Floats, counts: Floats) -> Floats:
    """[..., information set]: the log-chance of the actions seen there, under a Dirichlet prior."""
    weight = totals(form, pseudo_counts)
    each = totals(form, gammaln(pseudo_counts + counts) - gammaln(pseudo_counts))
    return each + gammaln(weight) - gammaln(weight + totals(form, counts))


def flat_priors(form: SequenceForm, draws: int) -> Priors:
    return Priors(np.ones((draws, form.action_start[-1])), np.full((draws, 1), -np.inf))


def fit_priors(
    game: Game, known: Sequence[Policy], counts: Floats, draws: int, rng: np.random.Generator
) -> Priors:
    """`counts` is [guess, sequence], with a row for each guess at the hidden cards."""
    strategies = np.column_stack([column for p in known for column in (np.log(p + 0.003), 2 * p)])
    fits = []
    for scales in SCALES:
        blocks = (strategies, _kind_features(game))
        features = np.hstack(
            [scale * b if scale else b[:, :0] for scale, b in zip(scales, blocks, strict=True)]
        )
        fits.append(_Regression(game.form, features, counts))
    each = rng.multinomial(draws, softmax([fit.log_evidence for fit in fits]))
    drawn = [fit.draw(number, rng) for fit, number in zip(fits, each, strict=True)]
    return Priors(*map(np.concatenate, zip(*drawn, strict=True)))


class _Regression:
    """The likeliest weights, with Laplace's approximation around them."""

    def __init__(self, form: SequenceForm, features: Floats, counts: Floats) -> None:
        self._form, self._features, self._counts = form, features, counts
        self._sizes, self._visits = spread(form, np.diff(form.action_start)), totals(form, counts)
        self._as_quirk = evidence(form, np.full(len(features), QUIRK), counts)
        width = features.shape[1]
        best = minimize(
            self._loss,
            np.pad(CENTRE, (0, width)),
            jac=True,
            bounds=LIMITS + [(None, None)] * width,
            options={"ftol": 1e-7, "maxiter": 150},
        )
        self._best = best.x
        self._root = np.linalg.cholesky(np.eye(width) + self._information())
        self.log_evidence = -best.fun - np.log(np.diag(self._root)).sum()

    def draw(self, number: int, rng: np.random.Generator) -> Priors:
        noise = solve_triangular(self._root.T, rng.standard_normal((len(self._root), number)))
        pseudo = np.empty((number, self._sizes.size))
        for row, weights in zip(pseudo, self._best[2:] + noise.T, strict=True):
            row[:] = np.exp(self._best[0]) * self._sizes * self._means(weights)
        return Priors(pseudo, np.full((number, 1), self._best[1]))

    def _means(self, weights: Floats) -> Floats:
        return np.maximum(shares(self._form, np.exp(np.clip(weights @ self._features.T, -200, 200))), 1e-9)

    def _parts(self, point: Floats) -> tuple[Floats, Floats, Floats, Floats]:
        """Mean, pseudo-counts, each situation's log-likelihood, and the chance that it is no quirk."""
        means = self._means(point[2:])
        pseudo = np.exp(point[0]) * self._sizes * means
        usual = evidence(self._form, pseudo, self._counts) + log_expit(-point[1])
        either = np.logaddexp(usual, self._as_quirk + log_expit(point[1]))
        return means, pseudo, either, np.exp(usual - either)

    def _loss(self, point: Floats) -> tuple[float, Floats]:
        form, (means, pseudo, likelihood, is_usual) = self._form, self._parts(point)
        weight = totals(form, pseudo)
        slope = digamma(pseudo + self._counts) - digamma(pseudo)
        slope += spread(form, digamma(weight) - digamma(weight + self._visits))
        by_log_count = (spread(form, is_usual, root=0.0) * slope).mean(axis=0) * pseudo
        by_logit = by_log_count - means * spread(form, totals(form, by_log_count), root=0.0)
        by_odds = (1 - is_usual.mean(axis=0) - expit(point[1])).sum()
        gradient = np.concatenate([[by_log_count.sum(), by_odds], by_logit @ self._features])
        scale = np.pad(WIDTH, (0, point.size - 2), constant_values=1.0)
        distance = (point - np.pad(CENTRE, (0, point.size - 2))) / scale
        return distance @ distance / 2 - likelihood.mean(axis=0).sum(), distance / scale - gradient

    def _information(self) -> Floats:
        """A multinomial's Fisher information, with visits counted for what they tell of the mean."""
        form, (means, pseudo, _, is_usual) = self._form, self._parts(self._best)
        weight = totals(form, pseudo)
        worth = (is_usual * self._visits * (weight + 1) / (self._visits + weight)).mean(axis=0)
        centred = self._features.T - spread(form, totals(form, means * self._features.T))
        return (centred * means * spread(form, worth, root=0.0)) @ centred.T
