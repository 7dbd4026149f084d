"""What to expect of an opponent in a situation, given how it plays in the others.

As in `scout`'s prior (agents/prior.py), a situation's probabilities are Dirichlet around a mean that is
shared between situations of one kind, unless it follows no pattern. Here the kinds need no poker, and the
means have a closed form, so that they can be learned again every few hands.
"""

from collections.abc import Hashable, Iterable
from typing import NamedTuple

import numpy as np

from soulread.agents.adaptive.view import their_sequences
from soulread.games.exact import chips_at_terminals, likeliest
from soulread.games.game import Game
from soulread.games.sequence_form import Floats, Ints, Policy, realization_plan, uniform_policy
from soulread.games.sums import ancestry

# The policies that priors are centred on: the equilibrium, with this share of uniform play mixed in.
# The first two are tilted by the opponent's habits.
BASES = {
    "tilted equilibrium": 0.15,
    "tilted uniform": 1.0,
    "equilibrium": 0.005,
    "loose": 0.2,
    "uniform": 1.0,
}
# The mixture: a base, pseudo-counts for each legal action, and pseudo-counts of situations that follow it.
COMPONENTS = (
    ("equilibrium", 100.0, 0.2),
    ("loose", 1.5, 0.2),
    ("loose", 0.5, 0.2),
    ("uniform", 1.0, 0.2),
    ("uniform", 0.15, 0.1),
    ("tilted equilibrium", 1.0, 0.1),
    ("tilted equilibrium", 8.0, 0.1),
    ("tilted uniform", 0.5, 0.1),
    ("tilted uniform", 5.0, 0.1),
)


class Prior(NamedTuple):
    bases: Floats  # [base, sequence]
    kinds: Ints  # [tilted base, level, sequence]: the action's group, at ever finer levels.
    base_of: Ints  # [component]
    concentration: Floats  # [component]
    weight: Floats  # [component]


def prior_for(game: Game, equilibrium: Policy, seat: int) -> Prior:
    """Of the opponent of `seat`, with sequences numbered as in its `View`."""
    theirs, uniform = their_sequences(game, seat), uniform_policy(game.form)
    bases = np.array([(equilibrium + share * (uniform - equilibrium))[theirs] for share in BASES.values()])
    names, concentration, weight = zip(*COMPONENTS, strict=True)
    base_of = np.array([list(BASES).index(name) for name in names])
    return Prior(bases, _kinds(game, equilibrium, seat), base_of, np.array(concentration), np.array(weight))


def _kinds(game: Game, equilibrium: Policy, seat: int) -> Ints:
    """What random play wins and stakes from a situation on stands for a hand's strength and the pot."""
    form, sequences, paths = game.form, their_sequences(game, seat)[1:], ancestry(game)
    plan, infosets = realization_plan(form, uniform_policy(form)), game.infoset_of(sequences)
    reach, chips = form.chance * plan[form.last[0]] * plan[form.last[1]], chips_at_terminals(form, 1 - seat)
    sums = [np.bincount(form.last[1 - seat], reach * x, plan.size) for x in (1, chips, np.abs(chips))]
    weight, won, staked = (np.bincount(infosets, (x @ paths)[sequences])[infosets] for x in sums)
    # Rounded, so that equal situations do not part on the last digit.
    strength = (won / np.maximum(staked, 1e-300)).round(9)
    pot = np.floor(2 * np.log2(np.maximum(staked / np.maximum(weight, 1e-300), 1e-9)).round(9))
    depth = np.diff(paths.indptr)[sequences]
    legal = _numbered(situation.legal for situation in game.situations)[infosets]
    name = _numbered(action for situation in game.situations for action in situation.legal)[sequences - 1]
    favourite = np.bincount(infosets, name * likeliest(form, equilibrium)[sequences])[infosets]
    third, fifth = _bands(strength, legal, 3), _bands(strength, legal, 5)
    chains: list[list[tuple[np.ndarray, ...]]] = [
        [(), (legal,), (legal, favourite), (legal, depth, fifth)],
        [(legal,), (legal, third), (legal, depth, fifth), (legal, depth, pot, third)],
    ]
    return np.array([[[0, *_numbered(zip(name, *keys, strict=True))] for keys in chain] for chain in chains])


def _bands(values: Floats, groups: Ints, count: int) -> Ints:
    """Which of `count` equal shares of its group each value falls in."""
    bands = np.zeros_like(groups)
    for group in np.unique(groups):
        own = values[groups == group]
        bands[groups == group] = count * np.searchsorted(np.sort(own), own) // own.size
    return bands


def _numbered(keys: Iterable[Hashable]) -> Ints:
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys], np.int64)
