"""To and from OpenSpiel's policy objects."""

import json
from collections.abc import Mapping
from functools import cache
from numbers import Real
from typing import Any, NamedTuple

import pyspiel

from soulread.core.errors import SoulreadError
from soulread.games.game import Game
from soulread.games.policy_entries import entries_of, policy_from_entries
from soulread.games.sequence_form import Policy


class Decision(NamedTuple):
    state: Any  # One of the information set's states.
    cards: tuple[int, ...]  # The player's own and any board card, by OpenSpiel's numbers.
    names: dict[int, str]  # By OpenSpiel's action number.


@cache
def decisions(game: Game) -> dict[str, Decision]:
    """By information state, in the game's order."""
    situations, found = dict(zip(game.infosets, game.situations, strict=True)), {}

    def walk(state: Any, dealt: tuple[int, ...]) -> None:
        if state.is_terminal():
            return
        is_deal = state.is_chance_node()
        if not is_deal:
            situation = situations[state.information_state_string()]
            names = game.spec.facing_actions if "fold" in situation.legal else game.spec.unopposed_actions
            found[state.information_state_string()] = Decision(
                state, (dealt[situation.seat], *dealt[2:]), names
            )
        for action in state.legal_actions():
            walk(state.child(action), (*dealt, action) if is_deal else dealt)

    walk(pyspiel.load_game(game.name).new_initial_state(), ())
    return {infoset: found[infoset] for infoset in game.infosets}


def _named(answer: Any, names: dict[int, str]) -> dict[str, Any]:
    """Actions may come by number or by name, in a mapping or in pairs."""
    return {
        names.get(action, str(action)): float(chance) if isinstance(chance, Real) else chance
        for action, chance in dict(answer).items()
    }


def from_openspiel(game: Game, source: Any, name: str) -> Policy:
    """`source` is a policy, a policy class that takes the game, or a function from a state to chances."""
    if not (callable(source) or hasattr(source, "action_probabilities")):
        raise SoulreadError(f"{name} is not a policy: it is no function and has no `action_probabilities`.")
    owner = getattr(source, "game", None)
    if isinstance(owner, pyspiel.Game) and owner.get_type().short_name != game.name.partition("(")[0]:
        raise SoulreadError(f"{name} is a policy for {owner.get_type().short_name}, not for {game.name}.")
    entries, place = {}, "as it was made"
    try:
        made = source(pyspiel.load_game(game.name)) if isinstance(source, type) else source
        ask = getattr(made, "action_probabilities", made)
        for infoset, decision in decisions(game).items():
            place = f"at {infoset!r}"
            entries[infoset] = _named(ask(decision.state.clone()), decision.names)
    except Exception as error:
        raise SoulreadError(f"The policy {name} failed {place}: {type(error).__name__}: {error}") from error
    try:
        return policy_from_entries(game, entries)
    except SoulreadError as error:
        raise SoulreadError(f"{name}: {error}") from None


def _table(game: Game, policy: Policy) -> dict[str, list[tuple[int, float]]]:
    return {
        infoset: [
            (number, entry[name]) for number, name in decisions(game)[infoset].names.items() if name in entry
        ]
        for infoset, entry in entries_of(game, policy).items()
    }


def to_openspiel(game: Game, policy: Policy) -> Any:
    """An `open_spiel.python.policy.TabularPolicy`."""
    from open_spiel.python.policy import TabularPolicy

    states = {infoset: decision.state for infoset, decision in decisions(game).items()}
    tabular = TabularPolicy(pyspiel.load_game(game.name), states=states)
    for infoset, pairs in _table(game, policy).items():
        for number, chance in pairs:
            tabular.policy_for_key(infoset)[number] = chance
    return tabular


def format_table(game: Game, policy: Policy) -> str:
    """JSON that `pyspiel.TabularPolicy` takes as it is."""
    lines = (f"  {json.dumps(key)}: {json.dumps(pairs)}" for key, pairs in _table(game, policy).items())
    return "{\n" + ",\n".join(lines) + "\n}\n"


def is_table(content: Any) -> bool:
    return isinstance(content, dict) and {type(value) for value in content.values()} == {list}


def parse_table(table: Mapping[str, list[Any]], game: Game) -> Policy:
    known, entries = decisions(game), {}
    for infoset, pairs in table.items():
        try:
            entries[infoset] = _named(pairs, known[infoset].names if infoset in known else {})
        except (TypeError, ValueError, OverflowError):
            raise SoulreadError(f"{infoset!r:.120} must list [action, probability] pairs.") from None
    if stray := [infoset for infoset in table if infoset not in known]:
        raise SoulreadError(f"{stray[0]!r:.120} is not a situation of {game.name}.")
    return policy_from_entries(game, entries)
