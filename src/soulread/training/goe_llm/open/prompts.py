"""A read in words, and the thought that states what decides the action."""

from collections.abc import Mapping
from functools import cache

import numpy as np

from soulread.games.game import Game
from soulread.games.specs import GameSpec, Situation
from soulread.games.tree import TERMINAL
from soulread.opponents.tendencies import AGGRESSIVE, PASSIVE, TENDENCIES
from soulread.training.goe_llm.prompts import PromptLength, messages

_SHORT = dict(zip(TENDENCIES, ("hold worse", "fold", "call with worse", "bet"), strict=True))
_LONG = dict(
    zip(
        TENDENCIES,
        (
            "hold a worse hand than yours",
            "fold if you bet or raise",
            "hold a worse hand when they do not fold",
            "bet if you check",
        ),
        strict=True,
    )
)


def open_messages(
    spec: GameSpec, situation: Situation, read: Mapping[str, float], length: PromptLength
) -> list[dict[str, str]]:
    """The read comes last, since a situation's prompts differ in nothing else."""
    words = _SHORT if length == "compact" else _LONG
    told = ", ".join(f"{words[name]} {read[name]:.0%}" for name in TENDENCIES if not np.isnan(read[name]))
    rules, state = messages(spec, situation, "", length)
    return [rules, state | {"content": f"{state['content']}\nHere they {told}."}]


def deciding_thought(game: Game, situation: Situation, read: Mapping[str, float]) -> str:
    """The pot odds beside the chance of winning or, with no bet to call, the folds that a bluff needs."""
    have = read["holds_worse" if "fold" in situation.legal else "folds"]
    return f"Need {break_evens(game.full)[situation.key]:.0%}, have {have:.0%}. "


@cache
def break_evens(game: Game) -> dict[str, float]:
    """For each situation, the chips that a call or a bet risks, over the pot with those chips in it."""
    tree = game.tree

    def child(node: int, actions: tuple[str, ...]) -> int:
        legal = game.situations[tree.index[node]].legal
        return tree.first_child[node] + next(n for n, action in enumerate(legal) if action in actions)

    def staked(node: int) -> float:
        """What each player has in the pot once the hand is checked and called down."""
        if tree.player[node] == TERMINAL:
            return abs(game.form.payoff[tree.index[node]])
        return staked(child(node, PASSIVE) if tree.player[node] >= 0 else tree.first_child[node])

    found: dict[str, float] = {}
    for node in np.flatnonzero(tree.player >= 0).tolist():
        situation = game.situations[tree.index[node]]
        if situation.key not in found and (matched := staked(node)):  # A split pot shows no stake.
            if "fold" in situation.legal:
                found[situation.key] = (matched - staked(child(node, ("fold",)))) / (2 * matched)
            else:
                raised = staked(child(node, AGGRESSIVE))
                found[situation.key] = (raised - matched) / (raised + matched)
    return found
