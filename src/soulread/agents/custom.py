"""A user's class with `act` and `observe`, as an agent. See docs/own-agents.md."""

from collections.abc import Callable, Mapping
from functools import cache, partial
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from soulread.core.errors import SoulreadError
from soulread.games.game import Game
from soulread.games.policy_entries import SUM_TOLERANCE, chances
from soulread.games.sequence_form import Floats, Ints
from soulread.games.visible import decision_text, seen_hand


class Decision(NamedTuple):
    """What `act` is given."""

    infostate: str  # OpenSpiel's information-state string.
    legal: tuple[str, ...]  # The names of the actions.
    text: str  # The situation in words.


class Hand(NamedTuple):
    """What `observe` is given: a finished hand, as far as this seat saw it."""

    chips: float
    text: str
    actions: tuple[tuple[int, str], ...]  # (seat, name) in order. One that it did not see is "?".
    cards: tuple[str, ...]  # In poker its own rank, the other's or "?", and any board card.


def failure(name: str, place: str, error: Exception) -> SoulreadError:
    return SoulreadError(f"The agent {name} failed {place}: {type(error).__name__}: {error}")


class CustomAgent:
    """`make(game, seat, rng)` gives one object for each match: one with `act`, or an OpenSpiel bot."""

    def __init__(self, game: Game, make: Callable[..., Any], name: str) -> None:
        self.game, self.name, self._make = game, name, make
        self.decision = cache(partial(_decision, game))
        self.hand = cache(partial(_hand, game))

    def start(self, seat: int, matches: int, rng: np.random.Generator) -> Any:
        from soulread.agents.spiel_bots import BotPlayer

        try:
            objects = [self._make(self.game.spiel, seat, own) for own in rng.spawn(matches)]
        except Exception as error:
            raise failure(self.name, f"when it was made with (game, {seat}, rng)", error) from error
        if hasattr(objects[0], "act"):
            return _ClassPlayer(self, seat, objects)
        if hasattr(objects[0], "step"):
            return BotPlayer(self.game, self.name, seat, objects)
        raise SoulreadError(f"{self.name} gave an object that has no `act` and is no OpenSpiel bot.")


def _decision(game: Game, infoset: int) -> Decision:
    return Decision(game.infosets[infoset], game.situations[infoset].legal, decision_text(game, infoset))


def _hand(game: Game, seat: int, terminal: int) -> Hand:
    seen, chips = seen_hand(game, seat, terminal), game.form.payoff[terminal] * (1 - 2 * seat)
    return Hand(float(chips) + 0.0, seen.text, seen.actions, seen.cards)


class _ClassPlayer:
    def __init__(self, agent: CustomAgent, seat: int, objects: list[Any]) -> None:
        self._agent, self._seat, self._objects = agent, seat, objects
        self._width = int(np.diff(agent.game.form.action_start).max())
        # An agent without memory may leave `observe` out.
        self._observers = [each.observe for each in objects] if hasattr(objects[0], "observe") else []

    def act(self, matches: Ints, infosets: Ints) -> Floats:
        rows = []
        for match, decision in zip(
            matches.tolist(), map(self._agent.decision, infosets.tolist()), strict=True
        ):
            try:
                answer = self._objects[match].act(decision)
            except Exception as error:
                raise failure(self._agent.name, f"at {decision.infostate!r}", error) from error
            row = self._chances(answer, decision)
            rows.append(row + [0.0] * (self._width - len(row)))
        return np.array(rows, dtype=float)

    def _chances(self, answer: Any, decision: Decision) -> list[float]:
        if type(answer) is dict:  # The usual answer needs none of the slower checks below.
            row, total = [0.0] * len(decision.legal), 0.0
            for action, chance in answer.items():
                if not (isinstance(chance, float | int) and chance >= 0 and action in decision.legal):
                    break
                row[decision.legal.index(action)] = chance
                total += chance
            else:
                if abs(total - 1) <= SUM_TOLERANCE:
                    return row
        if isinstance(answer, Mapping):
            answer = {str(key): float(p) if isinstance(p, Real) else p for key, p in answer.items()}
        try:
            return chances(answer, decision.infostate, decision.legal)
        except SoulreadError as error:
            raise SoulreadError(f"The agent {self._agent.name} gave a bad answer: {error}") from None

    def observe(self, hands: Ints) -> None:
        for observe, terminal in zip(self._observers, hands.tolist(), strict=False):
            hand = self._agent.hand(self._seat, terminal)
            try:
                observe(hand)
            except Exception as error:
                raise failure(self._agent.name, f"to observe the hand {hand.text!r}", error) from error
