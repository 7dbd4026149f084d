"""The checks that every source of a policy goes through, whatever its format."""

import math
from collections.abc import Mapping
from functools import cache
from typing import Any

import numpy as np

from soulread.core.errors import SoulreadError
from soulread.games.game import Game
from soulread.games.sequence_form import Policy

# Admits probabilities typed to four decimals, such as three times 0.3333.
SUM_TOLERANCE = 2e-4


def policy_from_entries(game: Game, entries: Mapping[str, Any]) -> Policy:
    """`entries` maps each information state to the probabilities of named actions."""
    found: dict[int, Any] = {}
    for key, entry in entries.items():
        if (index := find_infoset(game, key)) is None:
            raise SoulreadError(f"{key!r:.120} is not a situation of {game.name}.")
        if index in found:
            raise SoulreadError(f"{key!r:.120} appears twice.")
        found[index] = entry
    policy = np.ones(game.form.action_start[-1])
    missing = []
    for index, (label, situation) in enumerate(zip(game.labels, game.situations, strict=True)):
        if index in found:
            policy[game.sequences(index)] = chances(found[index], label, situation.legal)
        else:
            missing.append(f"{label!r} (seat {situation.seat})")
    if missing:
        raise SoulreadError(
            f"situation {missing[0]} is missing ({len(missing)} of {len(game.infosets)} are). "
            "A policy must cover both seats."
        )
    return policy


def find_infoset(game: Game, label: str) -> int | None:
    """Letter case and surrounding spaces are ignored, unless they tell two information sets apart."""
    exact, plain = _numbers(game)
    return exact.get(label, plain.get(label.strip().lower()))


@cache
def _numbers(game: Game) -> tuple[dict[str, int], dict[str, int | None]]:
    plain: dict[str, int | None] = {}
    for index, label in enumerate(game.labels):
        key = label.strip().lower()
        plain[key] = None if key in plain else index
    return {label: index for index, label in enumerate(game.labels)}, plain


def entries_of(game: Game, policy: Policy) -> dict[str, dict[str, float]]:
    """The inverse of `policy_from_entries`, with every legal action."""
    return {
        infoset: dict(zip(situation.legal, policy[game.sequences(index)].tolist(), strict=True))
        for index, (infoset, situation) in enumerate(zip(game.labels, game.situations, strict=True))
    }


def with_plain_keys(mapping: Mapping[str, Any]) -> dict[str, Any]:
    """Ignore letter case and surrounding spaces."""
    plain: dict[str, Any] = {}
    for key, value in mapping.items():
        if key.strip().lower() in plain:
            raise SoulreadError(f"{key!r:.120} appears twice.")
        plain[key.strip().lower()] = value
    return plain


def check_chance(action: str, chance: Any, infoset: str, legal: tuple[str, ...]) -> None:
    """`action` is in lower case."""
    if type(chance) not in (int, float) or not 0 <= chance <= 1 + SUM_TOLERANCE:
        raise SoulreadError(f"{action!r:.40} at {infoset!r} is {chance!r:.40}, not a number from 0 to 1.")
    if chance > 0 and action not in map(str.lower, legal):
        raise SoulreadError(f"{action!r:.40} is not legal at {infoset!r}; legal: {', '.join(legal)}.")


def chances(entry: Any, infoset: str, legal: tuple[str, ...]) -> list[float]:
    if not isinstance(entry, dict):
        raise SoulreadError(f'situation {infoset!r} must map actions to probabilities: {{"{legal[0]}": 1}}.')
    given = with_plain_keys(entry)
    for action, chance in given.items():
        check_chance(action, chance, infoset, legal)
    total = math.fsum(given.values())
    if abs(total - 1) > SUM_TOLERANCE:
        raise SoulreadError(f"the probabilities at {infoset!r} sum to {total:.6g}, not to 1.")
    return [given.get(action.lower(), 0) / total for action in legal]
