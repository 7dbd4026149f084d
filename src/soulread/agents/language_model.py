"""From a language model's action probabilities to the policies that it plays."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from soulread.core.errors import SoulreadError
from soulread.games.exact import likeliest
from soulread.games.game import Game
from soulread.games.naming import action_column
from soulread.games.sequence_form import Floats, Policy, normalised, uniform_policy
from soulread.games.specs import ACTIONS
from soulread.opponents.reads import Read

Play = Literal["likeliest", "sampled"]


SAMPLE_REPLIES = 4


@dataclass(frozen=True)
class Tables:
    """What one model plays under one set of wordings. An agent that is told nothing has the style ""."""

    policies: dict[Read, Policy]
    invalid_share: dict[Read, float]  # The mean over situations.

    @property
    def reads_opponent(self) -> bool:
        return Read("") not in self.policies

    def told(self, style: str) -> Policy:
        return self.policies[Read(style if self.reads_opponent else "")]


def read_tables(game: Game, probabilities: pd.DataFrame, play: Play) -> list[Tables]:
    """One run's tables for the usual wording, then for each held-out one."""
    wordings = []
    for _, rows in probabilities.groupby("wording"):
        groups = rows.groupby(["style", "confidence"], sort=False)
        played = {Read(*read): played_policy(game, table, play) for read, table in groups}
        policies = {read: policy for read, (policy, _) in played.items()}
        wordings.append(Tables(policies, {read: invalid.mean() for read, (_, invalid) in played.items()}))
    return wordings


def played_policy(game: Game, table: pd.DataFrame, play: Play) -> tuple[Policy, Floats]:
    """The policy for one description, and the chance of an invalid reply wherever there is a choice.

    An invalid reply plays a uniformly random legal action. With `likeliest`, a reply is invalid where the
    invalid ones together are likelier than the best action.
    """
    keys, number = (
        [situation.key for situation in game.situations],
        {a: n for n, a in enumerate(game.actions)},
    )
    chances = table.set_index("situation").reindex(keys)[list(map(action_column, game.actions))]
    sizes = np.diff(game.form.action_start)
    if chances[sizes > 1].isna().any(axis=None):
        raise SoulreadError(f"The probability table lacks a situation of {game.name}. Tabulate it again.")
    chances = chances.fillna(0.0)  # The model was not asked a forced move.
    columns = [number[action] for _, action in game.moves]
    valid = np.concatenate([[1.0], chances.to_numpy()[np.repeat(np.arange(sizes.size), sizes), columns]])
    invalid = (1 - chances.sum(axis=1).to_numpy()).clip(0, 1)
    if play == "likeliest":
        invalid = (invalid > chances.max(axis=1).to_numpy()).astype(float)
        valid = likeliest(game.form, valid) * np.concatenate([[1.0], np.repeat(1 - invalid, sizes)])
    random_part = uniform_policy(game.form) * np.concatenate([[0.0], np.repeat(invalid, sizes)])
    return normalised(game.form, valid + random_part), invalid[sizes > 1]


def sample_replies(probabilities: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """A few of each agent's replies, evenly spaced, with the action that is likeliest to come next."""
    samples = []
    for agent, frame in probabilities.items():
        rows = frame.iloc[np.linspace(0, len(frame) - 1, SAMPLE_REPLIES).astype(int)]
        chances = rows[[column for column in rows if column in ACTIONS or column.startswith("[")]]
        chances = chances.rename(columns=lambda column: column if column in ACTIONS else column[1:-1])
        action = chances.idxmax(axis=1).where(chances.max(axis=1) > 0, "")
        shown = rows[["description", "situation", "reply"]].assign(
            action=action, probability=chances.max(axis=1)
        )
        samples.append(shown.assign(agent=agent)[["agent", *shown]])
    columns = ["agent", "description", "situation", "reply", "action", "probability"]
    return pd.concat(samples) if samples else pd.DataFrame(columns=columns)
