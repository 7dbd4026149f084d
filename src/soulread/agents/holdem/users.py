"""A user's agent, held to the protocol: batched with `probabilities`, or a class with `act`."""

import copy
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np

from soulread.agents.holdem.decisions import Decision, Hand, Rules
from soulread.core.errors import SoulreadError
from soulread.holdem.engine import ACTIONS, CALL
from soulread.holdem.results import Results
from soulread.holdem.view import View

SUM_TOLERANCE = 1e-3
NUMBERS = {name: number for number, name in enumerate(ACTIONS)} | {"check": CALL, "call": CALL}


class _OnePerSitting:
    """The batched form of a class with `act`: an object of it at each table."""

    reads = False

    def __init__(self, kind: type) -> None:
        self._kind = kind
        self._seated: dict[int, tuple[Any, np.random.Generator]] = {}

    def start_sittings(self, tables: np.ndarray, seats: np.ndarray, rng: np.random.Generator) -> None:
        for table, seat, own in zip(tables.tolist(), seats.tolist(), rng.spawn(len(tables)), strict=True):
            self._seated[table] = self._kind(Rules(), seat, own), own

    def probabilities(self, view: View) -> np.ndarray:
        return self._ask(view, {table: self._seated[table][0] for table in set(view.table.tolist())})

    def imagine(self, view: View) -> np.ndarray:
        """Copies answer, so that an object remembers only the decisions that it really met."""
        copies = {}
        for table, row in zip(*np.unique(view.table, return_index=True), strict=True):
            player, rng = self._seated[table]
            copies[table] = copy.deepcopy(player, {id(rng): np.random.default_rng(view.seed[row])})
        return self._ask(view, copies)

    def observe_hands(self, results: Results) -> None:
        if hasattr(self._kind, "observe"):
            for table in range(len(results.seat)):
                self._seated[table][0].observe(Hand(results, table))

    def _ask(self, view: View, players: Mapping[int, Any]) -> np.ndarray:
        chances = np.zeros(view.legal.shape)
        for row, table in enumerate(view.table.tolist()):
            decision = Decision(view.betting[row].copy(), view.hole[row].copy(), view.board[row].copy())
            legal, answer = decision.legal, players[table].act(decision)
            if not isinstance(answer, Mapping):
                raise _Unfit(f"{answer!r:.60}, where `act` must give a dict such as {{{legal[0]!r}: 1.0}}")
            for name, chance in answer.items():
                if name in legal:
                    chances[row, NUMBERS[name]] = chance
                elif chance:
                    raise _Unfit(f"a chance to {name!r:.60} where the legal actions are {', '.join(legal)}")
        return chances


class _Unfit(Exception):
    """What an agent gave in place of probabilities."""


class CheckedAgent:
    """A user's agent. Whatever goes wrong in it becomes one line that names it."""

    def __init__(self, name: str, agent: Any) -> None:
        self.name = name
        if isinstance(agent, type):
            acts = hasattr(agent, "act") and not hasattr(agent, "probabilities")
            with self._guard():
                agent = _OnePerSitting(agent) if acts else agent()
        self.agent, self.reads = agent, getattr(agent, "reads", True)
        self._ask = getattr(agent, "probabilities", agent)
        if not callable(self._ask):
            advice = (
                "give its class, so that each sitting gets an object of its own"
                if hasattr(agent, "act")
                else "it is no function, and has no `probabilities` or `act` method"
            )
            raise SoulreadError(f"{name} is not an agent: {advice}.")
        # Left unset otherwise, which spares the environment the work of telling it.
        if hasattr(agent, "observe_hands"):
            self.observe_hands = self._observe_hands

    def start_sittings(self, tables: np.ndarray, seats: np.ndarray, rng: np.random.Generator) -> None:
        if hasattr(self.agent, "start_sittings"):
            with self._guard():
                self.agent.start_sittings(tables, seats, rng)

    def _observe_hands(self, results: Results) -> None:
        with self._guard():
            self.agent.observe_hands(results)

    def probabilities(self, view: View) -> np.ndarray:
        return self._checked(self._ask, view)

    def imagine(self, view: View) -> np.ndarray:
        return self._checked(getattr(self.agent, "imagine", self._ask), view)

    def _checked(self, ask: Any, view: View) -> np.ndarray:
        legal = view.legal.copy()
        with self._guard():
            # The environment applies the actions by `table`, so the agent gets a copy.
            chances = np.asarray(ask(view._replace(table=view.table.copy())), np.float64)
            if chances.shape != legal.shape:
                raise _Unfit(f"an array of shape {chances.shape}, where {legal.shape} is needed")
            if not (chances >= 0).all() or (np.abs(chances.sum(axis=1) - 1) > SUM_TOLERANCE).any():
                raise _Unfit("probabilities that are negative or do not sum to 1")
            if chances[~legal].any():
                action = ACTIONS[np.nonzero(chances * ~legal)[1][0]]
                raise _Unfit(f"a chance to {action!r} where that is not legal (see view.legal)")
        return (chances / chances.sum(axis=1, keepdims=True)).astype(np.float32)

    @contextmanager
    def _guard(self) -> Iterator[None]:
        try:
            yield
        except _Unfit as problem:
            raise SoulreadError(f"The agent {self.name} gave {problem}.") from None
        except (Exception, SystemExit) as error:
            cause = " ".join(f"{type(error).__name__}: {error}".split())
            raise SoulreadError(f"The agent {self.name} failed: {cause:.500}") from error
