"""An OpenSpiel bot as a player here.

A bot is given a whole state, hidden cards and all. So it gets a stand-in: the first state of the game that
looks to its seat like the real one.
"""

import inspect
from collections.abc import Callable
from typing import Any

import numpy as np

from soulread.agents.custom import failure
from soulread.core.errors import SoulreadError
from soulread.games.game import Game
from soulread.games.sequence_form import Floats, Ints


def bot_maker(kind: type) -> Callable[..., Any]:
    """Call a bot class with those of its arguments that go by the names that OpenSpiel's own bots use."""

    def make(game: Any, seat: int, rng: np.random.Generator) -> Any:
        seed = int(rng.integers(2**31))
        offered = {"game": game, "seed": seed} | dict.fromkeys(("player_id", "player", "seat"), seat)
        offered |= {"rng": rng, "random_state": np.random.RandomState(seed)}
        return kind(**{name: offered[name] for name in inspect.signature(kind).parameters if name in offered})

    return make


class BotPlayer:
    def __init__(self, game: Game, name: str, seat: int, bots: list[Any]) -> None:
        self._game, self._name, self._seat, self._bots = game, name, seat, bots
        self._decisions, self._terminals = game.routes.of_infoset, game.routes.of_terminal
        self._told = [0] * len(bots)  # The actions of this hand that each bot knows of.

    def act(self, matches: Ints, infosets: Ints) -> Floats:
        tree = self._game.tree
        rows = np.zeros((matches.size, tree.children[self._decisions[infosets]].max()))
        for row, match, infoset in zip(rows, matches, infosets, strict=True):
            node, place = self._decisions[infoset], f"at {self._game.infosets[infoset]!r}"
            try:
                action = self._bots[match].step(self._catch_up(match, node))
            except Exception as error:
                raise failure(self._name, place, error) from error
            legal = tree.action[tree.first_child[node] :][: tree.children[node]].tolist()
            if action not in legal:
                raise SoulreadError(f"The agent {self._name} chose {action!r:.40} {place}; legal: {legal}.")
            row[legal.index(action)] = 1.0
        return rows

    def observe(self, hands: Ints) -> None:
        for match, terminal in enumerate(hands):
            try:
                self._catch_up(match, self._terminals[terminal])
            except Exception as error:
                raise failure(self._name, "at the end of a hand", error) from error
            self._told[match] = 0

    def _catch_up(self, match: int, node: int) -> Any:
        """Tell a bot the actions that lead to a node, as `pyspiel.evaluate_bots` would. Returns the state."""
        game, bot = self._game, self._bots[match]
        state, history = (
            game.spiel.new_initial_state(),
            game.tree.action[game.routes.down_to(node)[1:]].tolist(),
        )
        if not self._told[match]:
            bot.restart()
        for number, action in enumerate(history):
            if number >= self._told[match] and state.current_player() != self._seat:
                bot.inform_action(state, state.current_player(), action)
            state.apply_action(action)
        self._told[match] = len(history) + 1
        return state
