"""A user's agent, held to the protocol: batched with `probabilities`, or a class with `act`."""

import copy
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np

from soulread.agents.holdem.decisions import Decision, Hand
from soulread.core.errors import SoulreadError
from soulread.holdem.engine import NO_ACTION, action_totals, nearest_actions
from soulread.holdem.players import names_its_bets, own_rules
from soulread.holdem.records import rules_of
from soulread.holdem.results import Results
from soulread.holdem.view import View

SUM_TOLERANCE = 1e-3

Answer = dict[int, float]  # The chance of each total.


def _check_chances(chances: np.ndarray) -> None:
    if not (chances >= 0).all() or (np.abs(chances.sum(axis=-1) - 1) > SUM_TOLERANCE).any():
        raise _Unfit("probabilities that are negative or do not sum to 1")


def _raises(least: int, most: int) -> str:
    return f"a raise is to a total of {least} to {most}"


class _OnePerSitting:
    """The batched form of a class with `act`: an object of it at each table."""

    reads = False

    def __init__(self, kind: type) -> None:
        self._kind = kind
        self.rules, self.any_size = own_rules(kind), getattr(kind, "any_size", False) is True
        self._sittings: dict[int, tuple[int, np.random.Generator]] = {}
        self._players: dict[int, Any] = {}

    def start_sittings(self, tables: np.ndarray, seats: np.ndarray, rng: np.random.Generator) -> None:
        for table, seat, own in zip(tables.tolist(), seats.tolist(), rng.spawn(len(tables)), strict=True):
            self._sittings[table] = seat, own
            self._players.pop(table, None)

    def _player(self, table: int, betting: np.ndarray) -> Any:
        """Made when it is first needed, since it is the betting that tells the rules."""
        if table not in self._players:
            self._players[table] = self._kind(rules_of(betting), *self._sittings[table])
        return self._players[table]

    def _seated(self, view: View) -> dict[int, Any]:
        return {table: self._player(table, view.betting) for table in np.unique(view.table).tolist()}

    def probabilities(self, view: View) -> np.ndarray:
        return self._chances(view, self._seated(view))

    def bets(self, view: View) -> np.ndarray:
        totals = []
        for table, answer in zip(view.table.tolist(), self._ask(view, self._seated(view)), strict=True):
            chances = np.array(list(answer.values()), np.float64)
            _check_chances(chances)
            totals.append(self._sittings[table][1].choice(list(answer), p=chances / chances.sum()))
        return np.array(totals)

    def imagine(self, view: View) -> np.ndarray:
        """Copies answer, so that an object remembers only the decisions that it really met."""
        copies, seated = {}, self._seated(view)
        for table, row in zip(*np.unique(view.table, return_index=True), strict=True):
            rng = self._sittings[table][1]
            copies[table] = copy.deepcopy(seated[table], {id(rng): np.random.default_rng(view.seed[row])})
        return self._chances(view, copies)

    def observe_hands(self, results: Results) -> None:
        if hasattr(self._kind, "observe"):
            for table in range(len(results.seat)):
                self._player(table, results.betting).observe(Hand(results, table))

    def _chances(self, view: View, players: Mapping[int, Any]) -> np.ndarray:
        """A bet that is none of the rules' sizes counts as the nearest."""
        answers = enumerate(self._ask(view, players))
        entries = [(row, total, chance) for row, answer in answers for total, chance in answer.items()]
        rows, totals = (np.array([entry[place] for entry in entries], np.int64) for place in range(2))
        chances, actions = np.zeros(view.legal.shape), nearest_actions(view.betting[rows], totals[:, None])
        np.add.at(chances, (rows, actions[:, 0]), np.array([entry[2] for entry in entries], np.float64))
        return chances

    def _ask(self, view: View, players: Mapping[int, Any]) -> Iterator[Answer]:
        by_code = action_totals(view.betting).tolist()
        for row, table in enumerate(view.table.tolist()):
            decision = Decision(view.betting[row].copy(), view.hole[row].copy(), view.board[row].copy())
            totals = {name: by_code[row][code] for name, code in decision.codes.items()}
            raises, given = decision.raises if self.any_size else range(0), players[table].act(decision)
            if not isinstance(given, Mapping):
                example = {next(iter(totals)): 1.0}
                raise _Unfit(f"{given!r:.60}, where `act` must give a dict such as {example}")
            answer: Answer = {}
            for name, chance in given.items():
                is_total = isinstance(name, int | np.integer) and int(name) in raises
                if is_total or name in totals:
                    total = int(name) if is_total else totals[name]
                    answer[total] = answer.get(total, 0) + float(chance)
                elif chance:
                    also = f", and {_raises(raises[0], raises[-1])}" if raises else ""
                    raise _Unfit(
                        f"a chance to {name!r:.60} where the legal actions are {', '.join(totals)}{also}"
                    )
            yield answer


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
        self.rules, self.any_size = own_rules(agent), getattr(agent, "any_size", False) is True
        self._ask = getattr(agent, "probabilities", self._nearest if names_its_bets(agent) else agent)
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
        if names_its_bets(agent):
            self.bets = self._bets

    def start_sittings(self, tables: np.ndarray, seats: np.ndarray, rng: np.random.Generator) -> None:
        if hasattr(self.agent, "start_sittings"):
            with self._guard():
                self.agent.start_sittings(tables, seats, rng)

    def _observe_hands(self, results: Results) -> None:
        with self._guard():
            self.agent.observe_hands(results)

    def _bets(self, view: View) -> np.ndarray:
        with self._guard():
            return self._legal_bets(view)

    def _nearest(self, view: View) -> np.ndarray:
        """The probabilities of an agent that has only `bets`."""
        actions = nearest_actions(view.betting, self._legal_bets(view)[:, None])[:, 0]
        return np.eye(view.legal.shape[1])[actions]

    def _legal_bets(self, view: View) -> np.ndarray:
        totals = np.asarray(self.agent.bets(view.take(np.arange(len(view.table)))))  # It gets a copy.
        if totals.shape != view.table.shape or totals.dtype.kind not in "iu":
            raise _Unfit(
                f"{totals.dtype} of shape {totals.shape}, where {len(view.table)} integers are needed"
            )
        totals = totals.astype(np.int64)
        for row in np.flatnonzero(nearest_actions(view.betting, totals[:, None]) == NO_ACTION):
            fold = "0 folds, " * bool(view.to_call[row])
            allowed = f"{fold}{view.call_total[row]} checks or calls, and {_raises(*view.raise_totals[row])}"
            raise _Unfit(f"a total of {totals[row]}, where {allowed}")
        return totals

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
            _check_chances(chances)
            if chances[~legal].any():
                action = view.rules.actions[np.nonzero(chances * ~legal)[1][0]]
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
