"""Answered situations that show an untuned model how to reply."""

import numpy as np

from soulread.games.game import Game
from soulread.games.sequence_form import Policy
from soulread.training.goe_llm.prompts import PromptLength, canonical_reply, messages
from soulread.training.goe_llm.tables import is_choice


def worked_examples(
    game: Game, equilibrium: Policy, count: int, length: PromptLength
) -> list[dict[str, str]]:
    """Chat turns with the equilibrium's surest choices. The actions take turns, so that none is favoured."""
    by_action: dict[str, list[int]] = {}
    for sequence in np.argsort(-equilibrium[1:].round(3), kind="stable"):
        situation, action = game.moves[sequence]
        if is_choice(situation) and equilibrium[1 + sequence] > 0.5:
            by_action.setdefault(action, []).append(sequence)
    in_turn = sorted((place, sequence) for each in by_action.values() for place, sequence in enumerate(each))
    turns = []
    for situation, action in (game.moves[sequence] for _, sequence in in_turn[:count]):
        turns.append(messages(game.spec, situation, "", length)[-1])
        turns.append({"role": "assistant", "content": canonical_reply(situation, action)})
    return turns
