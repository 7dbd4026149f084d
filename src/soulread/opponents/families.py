"""Families of generated opponents, for any game.

Agents may be tuned or trained on the families whose role is `tuning`, and never on those `held-out`. A member
depends only on the game, the equilibrium, its family's version, the seed and its own number. Whoever changes
a family's draws raises its version, so that published figures stay comparable.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Literal

import numpy as np

from soulread.core.errors import unknown
from soulread.core.seeds import generator
from soulread.games.exact import best_response, likeliest
from soulread.games.game import Game
from soulread.games.sequence_form import SEATS, Floats, Policy, uniform_policy
from soulread.games.sums import regrets, shares, spread
from soulread.opponents.snapshots import snapshot

Rng = np.random.Generator


@dataclass(frozen=True)
class Family:
    role: Literal["tuning", "held-out"]
    text: str
    draw: Callable[[Game, Policy, Rng], Policy]  # From the game and its equilibrium.
    version: int = 1


def _arbitrary(game: Game, equilibrium: Policy, rng: Rng) -> Policy:
    return shares(game.form, rng.standard_exponential(equilibrium.size))


def _noisy(game: Game, equilibrium: Policy, rng: Rng) -> Policy:
    return shares(game.form, (equilibrium + 0.03) * np.exp(1.5 * rng.standard_normal(equilibrium.size)))


def _bugs(game: Game, equilibrium: Policy, rng: Rng) -> Policy:
    is_bug = rng.permutation(game.form.parent.size) < game.form.parent.size / 4
    return np.where(
        spread(game.form, is_bug.astype(float)) > 0, _arbitrary(game, equilibrium, rng), equilibrium
    )


def _trembling(game: Game, policy: Policy, share: float) -> Policy:
    return policy + share * (uniform_policy(game.form) - policy)


def _biased(game: Game, equilibrium: Policy, rng: Rng) -> Policy:
    names, named = np.unique([name for s in game.situations for name in s.legal], return_inverse=True)
    lean = np.append(0.0, 1.5 * rng.standard_normal(names.size)[named])
    return shares(game.form, _trembling(game, equilibrium, rng.uniform(0.05, 0.3)) * np.exp(lean))


@cache
def _losses_to_random(game: Game) -> Floats:
    """[sequence]: what each action gives up against a random player, as a share of the mean loss."""
    random = uniform_policy(game.form)
    chips, reach = np.sum([regrets(game.form, None, random, seat) for seat in SEATS], axis=0)
    losses = np.divide(-chips, reach, out=np.zeros_like(chips), where=reach > 0)
    return losses / (losses.mean() or 1.0)


def _quantal(game: Game, equilibrium: Policy, rng: Rng) -> Policy:
    precision = 0.5 * 10 ** rng.random()
    return shares(game.form, np.exp(-precision * _losses_to_random(game)))


def _rigid(game: Game, equilibrium: Policy, rng: Rng) -> Policy:
    chances = _trembling(game, equilibrium, rng.uniform(0.3, 1.0))
    habits = likeliest(game.form, np.log(chances) + rng.gumbel(size=chances.size))
    return _trembling(game, habits, rng.uniform(0.0, 0.1))


def _counter(game: Game, equilibrium: Policy, rng: Rng) -> Policy:
    response = best_response(game.form, _noisy(game, equilibrium, rng), equilibrium)
    return _trembling(game, response, rng.uniform(0.02, 0.2))


FAMILIES = {
    "arbitrary": Family("tuning", "A flat Dirichlet draw in every situation.", _arbitrary),
    "noisy": Family("tuning", "The equilibrium plus 0.03, times log-normal noise of 1.5.", _noisy),
    "bugs": Family("tuning", "The equilibrium, but arbitrary in a quarter of the situations.", _bugs),
    "biased": Family("held-out", "Leans toward or away from each named action, everywhere alike.", _biased),
    "quantal": Family("held-out", "A logit response to the action values against a random player.", _quantal),
    "rigid": Family("held-out", "Nearly always takes one fixed action in each situation.", _rigid),
    "counter": Family("held-out", "A best response to some other player, with random slips.", _counter),
    "snapshots": Family(
        "held-out",
        "A learner stopped early: CFR, policy gradient or Monte Carlo control in self-play.",
        lambda game, _, rng: snapshot(game, rng),
    ),
}


def draw_family(game: Game, equilibrium: Policy, name: str, count: int, seed: int) -> list[Policy]:
    """The first `count` members of a family. A longer list starts with the shorter one.

    Args:
        game: Any game. For poker, pass `game.suitless`.
        equilibrium: [sequence], a policy of that game, which some families stray from.
        name: A key of `FAMILIES`.
        count: How many members.
        seed: Seed 0 is for evaluation. Tune and train on others.

    Returns:
        Policies for both seats, each [sequence].

    Example:
        opponents = draw_family(population.game, population.gto, "noisy", 24, seed=1)
    """
    if name not in FAMILIES:
        raise unknown("family", name, FAMILIES)
    family = FAMILIES[name]
    rngs = (generator(seed, "family", name, family.version, member) for member in range(count))
    return [family.draw(game, equilibrium, rng) for rng in rngs]
