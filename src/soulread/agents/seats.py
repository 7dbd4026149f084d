"""The one place where a player is told of a finished hand, so that hidden cards stay hidden."""

from functools import cache

import numpy as np

from soulread.agents.protocol import Actor, Informed, Planner, Player
from soulread.games.game import Game
from soulread.games.sequence_form import Floats, Ints
from soulread.games.visible import lookalikes


@cache
def stand_ins(game: Game, seat: int) -> Ints:
    """[terminal history]: the first of those that `seat` cannot tell from it."""
    classes = lookalikes(game, seat)
    return np.unique(classes, return_index=True)[1][classes]


class Seated:
    """A player in a seat of a full game. Of `planner` and `actor`, at least one is the player."""

    def __init__(self, game: Game, seat: int, player: Player) -> None:
        self.game, self.seat = game, seat
        self.planner = player if isinstance(player, Planner) else None
        self.actor = player if isinstance(player, Actor) else None
        self._informed = player if isinstance(player, Informed) else None
        self._player, self._seen = player, stand_ins(game.suitless if self.planner else game, seat)

    def finish(self, pooled: Ints, terminals: Ints | None = None, other_plans: Floats | None = None) -> None:
        """Each match's terminal history in the suitless game, and in the full game if it was dealt."""
        if self._informed:
            self._informed.study(self.game.suitless.form.last[1 - self.seat, pooled], other_plans)
        self._player.observe(self._seen[pooled if self.planner else terminals])


class OneTable(Seated):
    """A player of a single match, asked one decision at a time by someone else's dealer."""

    _plan: Floats | None = None

    def chances(self, infoset: int) -> Floats:
        """Of each legal action. A planner has none where its own plan never leads: there it plays evenly."""
        sequences = self.game.sequences(infoset)
        if self.actor:
            weights = self.actor.act(np.array([0]), np.array([infoset]))[
                0, : sequences.stop - sequences.start
            ]
        else:
            weights = self._current_plan()[self.game.pooled[sequences]]
        return weights / weights.sum() if weights.any() else np.full(weights.size, 1 / weights.size)

    def end_hand(self, terminal: int) -> None:
        if self.planner:
            self._current_plan()  # It plans for every hand, also one in which it never had to act.
        terminals, self._plan = np.array([terminal]), None
        self.finish(self.game.pooled_terminals[terminals], terminals)

    def _current_plan(self) -> Floats:
        if self._plan is None:
            assert self.planner
            self._plan = self.planner.plans()[0]
        return self._plan
