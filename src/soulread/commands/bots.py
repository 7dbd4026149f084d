"""Any agent as an OpenSpiel bot."""

from typing import Any

import pyspiel

from soulread.agents.fixed import Fixed
from soulread.agents.registry import AgentLike, Registry
from soulread.agents.seats import OneTable
from soulread.core.errors import SoulreadError
from soulread.core.seeds import generator
from soulread.games.game import Game
from soulread.games.sequence_form import SEATS
from soulread.games.tree import TERMINAL


def to_bot(game: Any, agent: AgentLike, seat: int, seed: int = 0) -> pyspiel.Bot:
    """A bot that keeps its memory from one `pyspiel.evaluate_bots` call to the next.

    OpenSpiel hands the bot whole states, but the agent gets only what its seat can see.

    Args:
        game: An OpenSpiel game string, or a `pyspiel.Game`.
        agent: A name, a policy file, `module:Class` or a class.
        seat: 0 or 1.
        seed: Decides the agent's random choices.

    Example:
        >>> game = pyspiel.load_game("kuhn_poker")
        >>> bots = [to_bot(game, "adaptive", 0, seed=1), pyspiel.make_uniform_random_bot(1, 2)]
        >>> chips = [pyspiel.evaluate_bots(game.new_initial_state(), bots, hand)[0] for hand in range(100)]
    """
    if seat not in SEATS:
        raise SoulreadError(f"The seat must be 0 or 1, not {seat!r:.40}.")
    registry = Registry(game)
    return _Bot(registry.game, registry.find(agent).agent, seat, seed)


class _Bot(pyspiel.Bot):
    """OpenSpiel tells no bot that a hand is over, so this one follows the actions down the game's tree."""

    def __init__(self, game: Game, agent: Any, seat: int, seed: int) -> None:
        super().__init__()
        own, self._rng = generator(seed, "bot", seat).spawn(2)
        self._table, self._tree = OneTable(game, seat, agent.start(seat, 1, own)), game.tree
        self._has_memory, self._simultaneous = not isinstance(agent, Fixed), None

    def player_id(self) -> int:
        return self._table.seat

    def provides_policy(self) -> bool:
        return True

    def restart(self) -> None:
        """Of simultaneous moves a bot is told nothing, so it reads their outcome from the state it kept."""
        state, self._simultaneous = self._simultaneous, None
        if state is not None and state.is_terminal():
            self._table.end_hand(self._tree.index[self._follow(state.history())])

    def restart_at(self, state: Any) -> None:
        self.restart()

    def inform_action(self, state: Any, player_id: int, action: int) -> None:
        self._end_if_over(self._follow([*state.history(), action]))

    def step(self, state: Any) -> int:
        return self.step_with_policy(state)[1]

    def step_with_policy(self, state: Any) -> tuple[list[tuple[int, float]], int]:
        tree, node, is_joint = self._tree, self._follow(state.history()), state.is_simultaneous_node()
        if is_joint and tree.player[node] != self._table.seat:
            node = tree.first_child[node]  # Whatever the other seat picks, this one does not see it.
        if tree.player[node] != self._table.seat:
            raise SoulreadError(f"This bot has seat {self._table.seat}, and it is not that seat's turn.")
        chances = self._table.chances(tree.index[node])
        child = tree.first_child[node] + self._rng.choice(chances.size, p=chances)
        if not is_joint:
            self._end_if_over(child)
        elif self._has_memory:
            self._simultaneous = state
        actions = tree.action[tree.first_child[node] :][: chances.size].tolist()
        return list(zip(actions, chances.tolist(), strict=True)), int(tree.action[child])

    def _end_if_over(self, node: int) -> None:
        if self._tree.player[node] == TERMINAL:
            self._simultaneous = None
            self._table.end_hand(self._tree.index[node])

    def _follow(self, history: list[int]) -> int:
        tree, node = self._tree, 0
        for action in history:
            legal = tree.action[tree.first_child[node] :][: tree.children[node]].tolist()
            if action not in legal:
                raise SoulreadError(f"The actions {history} are no hand of {self._table.game.name}.")
            node = tree.first_child[node] + legal.index(action)
        return node
