"""To and from OpenSpiel's policy objects."""

import json
import random
from collections.abc import Mapping
from functools import cache
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
import pyspiel

from soulread.core.errors import SoulreadError
from soulread.games.game import Game
from soulread.games.poker import action_names
from soulread.games.policy_entries import entries_of, policy_from_entries
from soulread.games.sequence_form import Policy
from soulread.games.tree import CHANCE

# Two answers to one question may differ by this much, as a network's do in float32.
REPEAT_TOLERANCE = 1e-5


class Decision(NamedTuple):
    state: Any  # One of the information set's states.
    cards: tuple[int, ...]  # In poker, the player's own and any board card, by OpenSpiel's numbers.
    names: dict[int, str]  # By OpenSpiel's action number.


@cache
def decisions(game: Game) -> dict[str, Decision]:
    """By `Game.labels`, in the game's order."""
    tree, found = game.tree, {}
    for label, situation, node in zip(game.labels, game.situations, game.routes.of_infoset, strict=True):
        state, children = game.state_at(node), tree.first_child[node] + np.arange(tree.children[node])
        if game.spec.is_poker:
            dealt = [move.action for move in state.full_history() if move.player == CHANCE]
            cards, names = (dealt[situation.seat], *dealt[2:]), action_names(game.spec, situation.rounds)
        else:
            cards, names = (), dict(zip(tree.action[children].tolist(), situation.legal, strict=True))
        found[label] = Decision(state, cards, names)
    return found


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
    if isinstance(owner, pyspiel.Game) and owner.get_type().short_name != game.spiel.get_type().short_name:
        raise SoulreadError(f"{name} is a policy for {owner.get_type().short_name}, not for {game.name}.")
    asked, place = list(decisions(game).items()), "as it was made"
    # The second order is shuffled, so that no answer that cycles with the calls falls in step with it.
    orders = asked, random.Random(0).sample(asked, len(asked))
    answers: tuple[dict[str, Any], ...] = ({}, {})
    try:
        made = source(game.spiel) if isinstance(source, type) else source
        ask = getattr(made, "action_probabilities", made)
        for entries, order in zip(answers, orders, strict=True):
            for label, decision in order:
                place = f"at {label!r}"
                entries[label] = _named(ask(decision.state.clone()), decision.names)
    except Exception as error:
        raise SoulreadError(f"The policy {name} failed {place}: {type(error).__name__}: {error}") from error
    try:
        policy, again = (policy_from_entries(game, entries) for entries in answers)
    except SoulreadError as error:
        raise SoulreadError(f"{name}: {error}") from None
    if (changed := np.flatnonzero(abs(policy - again) > REPEAT_TOLERANCE)).size:
        raise SoulreadError(
            f"{name} gave two different answers at {game.labels[game.infoset_of(changed[0])]!r:.120}, so it "
            "has memory or draws at random, and a table would misstate it. Return the probabilities, or "
            "write it as a class with `act` and `observe`: see docs/own-agents.md."
        )
    return policy


def _table(game: Game, policy: Policy) -> dict[str, list[tuple[int, float]]]:
    table: dict[str, list[tuple[int, float]]] = {}
    rows = zip(game.infosets, decisions(game).values(), entries_of(game, policy).values(), strict=True)
    for infoset, decision, entry in rows:
        pairs = [(number, entry[name]) for number, name in decision.names.items() if name in entry]
        if table.setdefault(infoset, pairs) != pairs:
            raise SoulreadError(
                f"Both seats of {game.name} have the information state {infoset!r:.120} and play it "
                "differently, which an OpenSpiel table cannot hold. Use JSON or CSV."
            )
    return table


def to_openspiel(game: Game, policy: Policy) -> Any:
    """An `open_spiel.python.policy.TabularPolicy`."""
    from open_spiel.python.policy import TabularPolicy

    states = {label: decision.state for label, decision in decisions(game).items()}
    tabular = TabularPolicy(game.spiel, states=states)
    for infoset, pairs in _table(game, policy).items():
        tabular.policy_for_key(infoset)[:] = 0.0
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
    if stray := table.keys() - set(game.infosets):
        raise SoulreadError(f"{min(stray)!r:.120} is not a situation of {game.name}.")
    entries = {}
    for infoset, (label, decision) in zip(game.infosets, decisions(game).items(), strict=True):
        try:
            if infoset in table:
                entries[label] = _named(table[infoset], decision.names)
        except (TypeError, ValueError, OverflowError):
            raise SoulreadError(f"{infoset!r:.120} must list [action, probability] pairs.") from None
    return policy_from_entries(game, entries)
