"""What a language model may be told, and the table that holds its answers."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import pandas as pd

from soulread.games.naming import action_column
from soulread.games.specs import ACTIONS, Situation
from soulread.opponents.reads import Confidence
from soulread.training.goe_llm.config import ReadKind, StyleConfig
from soulread.training.goe_llm.prompts import describe


class Briefing(NamedTuple):
    """One thing that an agent may be told. Wording 0 is the usual one; 1 and up are held out."""

    wording: int
    style: str
    confidence: Confidence
    description: str


def briefings(
    styles: Mapping[str, StyleConfig],
    read: ReadKind,
    confidences: Sequence[Confidence] = (),
    held_out: bool = False,
) -> list[Briefing]:
    """Everything that an agent may be told. `confidences` apply only to an `uncertain` read."""
    if read == "none":
        return [Briefing(0, "", "sure", "")]
    levels: Sequence[Confidence] = confidences if read == "uncertain" else ["sure"]
    extra = min(len(style.held_out) for style in styles.values()) if held_out else 0
    return [
        Briefing(number, name, confidence, describe(text, confidence))
        for name, style in styles.items()
        for number, text in enumerate([style.wordings[0], *style.held_out[:extra]])
        for confidence in levels
    ]


def probability_table(rows: list[dict[str, object]], actions: Sequence[str] = ACTIONS) -> pd.DataFrame:
    """One row for each situation: a reply, and each action's probability. What is left to 1 is invalid."""
    columns = list(map(action_column, actions))
    table = pd.DataFrame(rows, columns=["situation", "reply", *columns])
    return table.astype(dict.fromkeys(columns, float)).fillna(0.0)


def is_choice(situation: Situation) -> bool:
    """A model is neither taught nor asked a forced move."""
    return len(situation.legal) > 1


def table_row(situation: Situation, reply: str, chances: Mapping[str, float]) -> dict[str, object]:
    return {"situation": situation.key, "reply": reply, **{action_column(a): p for a, p in chances.items()}}
