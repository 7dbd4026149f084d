"""Sums along a game's tree: for many policies at once, and for each action's value."""

from functools import cache

import numpy as np
from scipy.sparse import csr_array

from soulread.games.exact import chips_at_terminals
from soulread.games.game import Game
from soulread.games.sequence_form import Floats, Ints, Policy, SequenceForm, realization_plan


def owners(form: SequenceForm) -> Ints:
    """The information set of sequence 1, 2 and so on."""
    return np.repeat(np.arange(form.parent.size), np.diff(form.action_start))


def totals(form: SequenceForm, values: Floats) -> Floats:
    """[..., information set]: the sum over its actions."""
    return np.add.reduceat(values, form.action_start[:-1], axis=-1)


def spread(form: SequenceForm, values: Floats, root: float = 1.0) -> Floats:
    """[..., sequence]: the value of its information set, and `root` for sequence 0."""
    first = np.full((*values.shape[:-1], 1), root)
    return np.concatenate([first, values[..., owners(form)]], axis=-1)


def shares(form: SequenceForm, weights: Floats) -> Floats:
    """[..., sequence]: positive weights as policies."""
    policies = weights / spread(form, totals(form, weights))
    policies[..., 0] = 1.0
    return policies


@cache
def ancestry(game: Game) -> csr_array:
    """[sequence, sequence]: 1 where the second is on the seat's own way to the first, or is the first."""
    paths: list[list[int]] = [[]]
    for sequence, parent in enumerate(game.form.parent[owners(game.form)], start=1):
        paths.append([*paths[parent], sequence])
    starts = np.cumsum([0, *map(len, paths)])
    return csr_array(
        (np.ones(starts[-1], np.float32), np.concatenate(paths[1:]), starts), (len(paths), len(paths))
    )


def realization_plans(game: Game, policies: Floats) -> Floats:
    """[policy, sequence]."""
    with np.errstate(divide="ignore"):
        logs = np.log(policies) @ ancestry(game).T
    return np.exp(logs, out=logs)


def regrets(form: SequenceForm, policy: Policy | None, other: Policy, seat: int) -> tuple[Floats, Floats]:
    """For each of a seat's sequences, its counterfactual regret and the weight that this carries.

    The weight is the chance that cards and `other` lead there, so their ratio is what the action gains in
    chips. The seat goes on with `policy`, or as well as it can if that is None.
    """
    weights = form.chance * realization_plan(form, other)[form.last[1 - seat]]
    chips, reach = (
        np.bincount(form.last[seat], leaves, other.size).astype(float)
        for leaves in (weights * chips_at_terminals(form, seat), weights)
    )
    for infoset in reversed(range(*form.seat_start[seat : seat + 2])):
        actions = slice(*form.action_start[infoset : infoset + 2])
        value = chips[actions].max() if policy is None else policy[actions] @ chips[actions]
        chips[form.parent[infoset]] += value
        reach[form.parent[infoset]] += reach[actions.start]
        chips[actions] -= value
    chips[0] = 0.0
    return chips, reach


def gains_on_the_way(game: Game, policy: Policy | None, other: Policy, seat: int) -> Floats:
    """[terminal]: the chips that a seat's actions in that hand gained over playing `policy`."""
    chips, reach = regrets(game.form, policy, other, seat)
    gains = np.divide(chips, reach, out=np.zeros_like(chips), where=reach > 0)
    return (ancestry(game) @ gains)[game.form.last[seat]]
