"""The match runner of the small games. Every command and stage that plays hands goes through it.

Where both players state their plans, the sampled hand decides only what they see, and it is scored at its
exact expectation. Otherwise the hand is dealt and played out, and the luck of each card and mixed action is
taken off its chips. Both scores have the mean of the chips themselves, and far less noise.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from soulread.agents.protocol import Player
from soulread.agents.seats import Seated
from soulread.arena.kernels import expected_hand, node_values, play_on, take_answers
from soulread.games.game import Game
from soulread.games.sequence_form import Floats, Ints, Policy
from soulread.games.tree import TERMINAL

HANDS_DRAWN_AT_ONCE = 100
NO_SEAT, NO_PLANS = 2, np.zeros((0, 0))


class Outcome(NamedTuple):
    """One hand of every match, for the agent."""

    chips: Floats
    wins: Floats
    terminals: Ints  # In the suitless game.


def draws_from(streams: Sequence[np.random.Generator], matches: int, hands: int) -> Iterator[Floats]:
    """For each hand, a random number for each of every stream's `matches`."""
    for done in range(0, hands, HANDS_DRAWN_AT_ONCE):
        shape = min(HANDS_DRAWN_AT_ONCE, hands - done), matches
        yield from np.hstack([stream.random(shape) for stream in streams])


def play_hands(
    game: Game,
    seat: int,
    agent: Player,
    opponent: Player,
    draws: Iterable[Floats],
    baseline: Policy | None = None,
) -> Iterator[Outcome]:
    """Play one hand of every match for each of `draws`, with the agent in `seat` of a full game.

    Luck is measured by what `baseline` would win from itself; the better it plays, the less noise is left.
    Without one, a hand that is played out scores its own chips.
    """
    own, other = Seated(game, seat, agent), Seated(game, 1 - seat, opponent)
    if own.planner and other.planner:
        for draw in draws:
            plans, other_plans = own.planner.plans(), other.planner.plans()
            outcome = Outcome(*expected_hand(game.suitless.form, seat, plans, other_plans, draw))
            other.finish(outcome.terminals, other_plans=plans)
            own.finish(outcome.terminals)
            yield outcome
        return
    values = (
        np.zeros(game.tree.player.size) if baseline is None else node_values(game.tree, game.form, baseline)
    )
    for draw in draws:
        terminals, luck = _play_out(game, (own, other), values, draw)
        pooled, payoff = game.pooled_terminals[terminals], game.form.payoff[terminals]
        other.finish(pooled, terminals)
        own.finish(pooled, terminals)
        sign = 1 - 2 * seat
        yield Outcome(sign * (payoff - luck), (sign * payoff > 0).astype(float), pooled)


def _play_out(game: Game, players: Sequence[Seated], values: Floats, draws: Floats) -> tuple[Ints, Floats]:
    """Each match's terminal history, and seat 0's luck in it."""
    tree, nodes, luck = game.tree, np.zeros(draws.size, np.int64), np.zeros(draws.size)
    hands, planning = (nodes, draws.copy(), luck), (NO_SEAT, NO_PLANS)
    for player in players:
        if player.planner and not player.actor:
            planning = player.seat, player.planner.plans()
    while True:
        play_on(tree, values, hands, *planning, game.form.action_start, game.pooled)
        if (tree.player[nodes] == TERMINAL).all():
            return tree.index[nodes].astype(np.int64), luck
        for player in players:
            if player.actor and (waiting := np.flatnonzero(tree.player[nodes] == player.seat)).size:
                answers = player.actor.act(waiting, tree.index[nodes[waiting]].astype(np.int64))
                take_answers(tree, values, hands, waiting, answers)
