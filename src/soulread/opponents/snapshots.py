"""Learners stopped early: the strategies that half-trained algorithms really play."""

import numpy as np

from soulread.games.cfr import ALPHA_BETA_GAMMA
from soulread.games.game import Game
from soulread.games.regrets import RegretMinimiser
from soulread.games.sequence_form import SEATS, Floats, Policy, realization_plan, uniform_policy
from soulread.games.sums import ancestry, shares, spread, totals

BATCH = 64  # Hands of self-play between two updates.
EXPLORATION = 0.1


def snapshot(game: Game, rng: np.random.Generator) -> Policy:
    """One of three learners, at a random point of its training."""
    learner = (_early_cfr, _policy_gradient, _monte_carlo_control)[rng.integers(3)]
    return learner(game, rng)


def _log_uniform(rng: np.random.Generator, low: int, high: int) -> int:
    return round(low * (high / low) ** rng.random())


def _early_cfr(game: Game, rng: np.random.Generator) -> Policy:
    exponents = ALPHA_BETA_GAMMA[("cfr", "cfr+", "dcfr")[rng.integers(3)]]
    return RegretMinimiser(game.form, exponents).average_after(_log_uniform(rng, 2, 20))


def _self_play(game: Game, policy: Policy, rng: np.random.Generator) -> tuple[Floats, Floats]:
    """For each sequence, the hands of a batch that took it, and their summed returns in typical pots."""
    form, plan = game.form, realization_plan(game.form, policy)
    reach = np.cumsum(form.chance * plan[form.last[0]] * plan[form.last[1]])
    hands = np.searchsorted(reach, reach[-1] * rng.random(BATCH))
    returns = form.payoff[hands] / (np.abs(form.payoff).mean() or 1.0)
    last = np.concatenate([form.last[seat, hands] for seat in SEATS])
    ends = [np.bincount(last, weights, policy.size) for weights in (None, np.append(returns, -returns))]
    visits, summed = np.array(ends) @ ancestry(game)
    return visits, summed


def _policy_gradient(game: Game, rng: np.random.Generator) -> Policy:
    """REINFORCE on a table of logits."""
    form, policy = game.form, uniform_policy(game.form)
    logits = np.zeros_like(policy)
    for _ in range(_log_uniform(rng, 10, 100)):
        _, summed = _self_play(game, policy, rng)
        logits += 0.1 * (summed - policy * spread(form, totals(form, summed), root=0.0))
        policy = shares(form, np.exp(np.clip(logits, -30, 30)))
    return policy


def _monte_carlo_control(game: Game, rng: np.random.Generator) -> Policy:
    """Epsilon-greedy on a table of action values, each a running mean of returns."""
    form, uniform = game.form, uniform_policy(game.form)
    policy, values = uniform, np.zeros_like(uniform)
    for _ in range(_log_uniform(rng, 10, 100)):
        visits, summed = _self_play(game, policy, rng)
        values += (summed - visits * values) / (visits + 10)
        best = spread(form, np.maximum.reduceat(values, form.action_start[:-1]), root=0.0)
        policy = (1 - EXPLORATION) * shares(form, (values >= best).astype(float)) + EXPLORATION * uniform
    return policy
