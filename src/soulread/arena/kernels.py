"""One hand at many tables, compiled. A single random number decides each hand, deal and actions alike."""

import numpy as np
from numba import njit

from soulread.games.sequence_form import Floats, Ints, Policy, SequenceForm
from soulread.games.tree import CHANCE, TERMINAL, Tree


@njit(cache=True)
def expected_hand(
    form: SequenceForm, seat: int, plans: Floats, others: Floats, draws: Floats
) -> tuple[Floats, Floats, Ints]:
    """Each match's expected chips and chance of a win for `seat`, and the terminal history that it drew."""
    chips, wins, terminals = np.empty(draws.size), np.empty(draws.size), np.zeros(draws.size, np.int64)
    own, other, sign = form.last[seat], form.last[1 - seat], 1.0 - 2 * seat
    for match in range(draws.size):
        plan, other_plan = plans[match], others[match]
        total = expected = won = 0.0
        for terminal in range(form.payoff.size):
            reach = plan[own[terminal]] * (form.chance[terminal] * other_plan[other[terminal]])
            if reach > 0 and total <= draws[match]:
                terminals[match] = terminal
            payoff = sign * form.payoff[terminal]
            total += reach
            expected += reach * payoff
            won += reach * (payoff > 0)
        chips[match], wins[match] = expected, won
    return chips, wins, terminals


@njit(cache=True)
def node_values(tree: Tree, form: SequenceForm, policy: Policy) -> Floats:
    """Seat 0's chips from each node on, when both seats play `policy`."""
    values = np.zeros(tree.player.size)
    for node in range(values.size - 1, -1, -1):
        if tree.player[node] == TERMINAL:
            values[node] = form.payoff[tree.index[node]]
        for place in range(tree.children[node]):
            child = tree.first_child[node] + place
            if tree.player[node] == CHANCE:
                values[node] += tree.probability[child] * values[child]
            else:
                values[node] += policy[form.action_start[tree.index[node]] + place] * values[child]
    return values


@njit(cache=True)
def _take(tree: Tree, node: int, weights: Floats, values: Floats, draw: float) -> tuple[int, float, float]:
    """The child that a draw picks, what is left of the draw, and how much better than average that is."""
    first, total = tree.first_child[node], weights.sum()
    chosen, below, running, mean = 0, 0.0, 0.0, 0.0
    for place in range(weights.size):
        if weights[place] > 0 and running <= draw * total:
            chosen, below = place, running
        running += weights[place]
        mean += weights[place] * values[first + place] / total
    return first + chosen, (draw * total - below) / weights[chosen], values[first + chosen] - mean


@njit(cache=True)
def take_answers(
    tree: Tree, values: Floats, hands: tuple[Ints, Floats, Floats], matches: Ints, answers: Floats
) -> None:
    """`hands` holds each match's node, what is left of its draw, and seat 0's luck so far."""
    nodes, draws, luck = hands
    for row, match in enumerate(matches):
        weights = answers[row, : tree.children[nodes[match]]]
        nodes[match], draws[match], gain = _take(tree, nodes[match], weights, values, draws[match])
        luck[match] += gain


@njit(cache=True)
def play_on(
    tree: Tree,
    values: Floats,
    hands: tuple[Ints, Floats, Floats],
    planning_seat: int,
    plans: Floats,
    action_start: Ints,
    pooled: Ints,
) -> None:
    """Deal, and play by `plans` for one seat, until each hand ends or the other seat is to act."""
    nodes, draws, luck = hands
    for match in range(nodes.size):
        while tree.player[nodes[match]] == CHANCE or tree.player[nodes[match]] == planning_seat:
            node = nodes[match]
            weights = np.empty(tree.children[node])
            for place in range(weights.size):
                if tree.player[node] == CHANCE:
                    weights[place] = tree.probability[tree.first_child[node] + place]
                else:
                    weights[place] = plans[match, pooled[action_start[tree.index[node]] + place]]
            nodes[match], draws[match], gain = _take(tree, node, weights, values, draws[match])
            luck[match] += gain
