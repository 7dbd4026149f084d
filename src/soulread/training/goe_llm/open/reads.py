"""The few reads that each situation gets, and the best action after each.

A read is a rounded set of tendencies. Those of a situation are the centres of its training opponents' true
tendencies, so there are few enough to ask a model about them all.
"""

import warnings

import numpy as np
import pandas as pd
from scipy.cluster.vq import kmeans2

from soulread.core.seeds import derive_seed, generator
from soulread.games.sequence_form import SEATS, Floats, fill_payoffs, realization_plan, uniform_policy
from soulread.opponents.families import draw_family
from soulread.opponents.population import Population
from soulread.opponents.tendencies import TENDENCIES, tendencies
from soulread.training.goe_llm.config import GeneratedConfig

# A reader never rules an action out, so neither do the opponents that stand for its estimates.
SLIPS = 0.01
CLUSTERED = 1000


def training_plans(population: Population, config: GeneratedConfig, seed: int) -> Floats:
    """[opponent, sequence]: generated and known opponents, and blends of two, like an unsure estimate."""
    game, rng = population.game, generator(seed, "training opponents")
    # The benchmark's members of the same families come from another seed.
    own_seed = derive_seed(seed, "training opponents")
    policies = [
        p
        for name in config.families
        for p in draw_family(game, population.gto, name, config.members, own_seed)
    ]
    policies += [opponent.policy for opponent in population.opponents]
    slips = SLIPS * uniform_policy(game.form)
    plans = np.array([realization_plan(game.form, (1 - SLIPS) * policy + slips) for policy in policies])
    return np.vstack([plans, (plans + rng.permutation(plans)) / 2])


def choose_reads(population: Population, config: GeneratedConfig, seed: int) -> pd.DataFrame:
    """One row for each situation and read: its tendencies, `label`, `stake` and whether it is `held_out`.

    The label wins most from the opponents nearest to that read, if later decisions follow their labels too.
    The stake is what the next best action would lose there, in chips a hand.
    """
    game, form, rng = population.game, population.game.form, generator(seed, "reads")
    plans, measures = training_plans(population, config, seed), tendencies(population.game)
    seen, reach, applies = measures.of(plans), measures.whole[:: len(TENDENCIES)] @ plans.T, measures.applies
    values, rows = np.zeros((len(SEATS), *plans.shape)), []
    for seat in SEATS:
        for plan, payoffs in zip(plans, values[seat], strict=True):
            fill_payoffs(form, plan, seat, payoffs)
    for infoset, situation in reversed(list(enumerate(game.situations))):
        centres = _centres(seen[:, infoset], reach[infoset], config.reads, rng)
        nearest = ((seen[:, infoset, None] - centres) ** 2).sum(axis=2).argmin(axis=1)
        chips = values[situation.seat][:, game.sequences(infoset)]
        for read in np.unique(nearest):
            is_near = nearest == read
            totals = chips[is_near].sum(axis=0) / len(plans)
            values[situation.seat][is_near, form.parent[infoset]] += chips[is_near, totals.argmax()]
            told = dict(zip(TENDENCIES, np.where(applies[infoset], centres[read], np.nan), strict=True))
            label, stake = situation.legal[totals.argmax()], np.diff(np.sort(totals))[-1]
            rows.append({"situation": situation.key, **told, "label": label, "stake": stake})
    reads = pd.DataFrame(rows[::-1])
    return reads.assign(held_out=_held_out(reads["situation"], config.held_out, rng))


def _centres(seen: Floats, reach: Floats, count: int, rng: np.random.Generator) -> Floats:
    """[read, tendency], in tenths. An opponent counts as often as it gets to the situation."""
    points = rng.choice(seen, CLUSTERED, p=reach / reach.sum())
    with warnings.catch_warnings(action="ignore"):  # Where tendencies hardly vary, some clusters are empty.
        centres, _ = kmeans2(points, points[:count])
    return np.unique(centres.round(1), axis=0)


def _held_out(situations: pd.Series, share: float, rng: np.random.Generator) -> np.ndarray:
    """A random share of the reads, but never all of one situation's."""
    draws = pd.Series(rng.random(len(situations)))
    may_go = draws < draws.groupby(situations).transform("max")
    return draws.index.isin(draws[may_go].nsmallest(max(1, round(share * len(draws)))).index)
