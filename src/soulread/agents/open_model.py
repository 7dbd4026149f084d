"""goe-llm-open in play: it estimates its opponent's tendencies, and plays its table for the nearest read."""

from typing import Any

import numpy as np
import pandas as pd
from numba import njit

from soulread.agents.language_model import Play, played_policy
from soulread.games.game import Game
from soulread.games.naming import action_column
from soulread.games.sequence_form import (
    SEATS,
    Floats,
    Ints,
    Policy,
    SequenceForm,
    fill_plan,
    realization_plan,
)
from soulread.opponents.population import Population
from soulread.opponents.tendencies import TENDENCIES, tendencies


@njit(cache=True)
def _follow_reads(
    form: SequenceForm, seat: int, seen: Floats, reads: Floats, tables: Floats
) -> tuple[Floats, Floats]:
    """[match, sequence]: policies and plans. `seen` and `reads` are [match or read, situation, tendency]."""
    policies, plans = np.zeros((len(seen), tables.shape[1])), np.zeros((len(seen), tables.shape[1]))
    for match in range(len(seen)):
        for infoset in range(form.seat_start[seat], form.seat_start[seat + 1]):
            nearest, least = 0, np.inf
            for read in range(len(reads)):
                distance = 0.0
                for tendency in range(seen.shape[2]):
                    distance += (seen[match, infoset, tendency] - reads[read, infoset, tendency]) ** 2
                if distance < least:
                    nearest, least = read, distance
            for sequence in range(form.action_start[infoset], form.action_start[infoset + 1]):
                policies[match, sequence] = tables[nearest, sequence]
        fill_plan(form, policies[match], seat, plans[match])
    return policies, plans


class OpenModel:
    """`table` has each action's chance for each situation and read. `population` is suitless."""

    def __init__(self, population: Population, table: pd.DataFrame, play: Play) -> None:
        from soulread.agents.adaptive import Adaptive

        self.game, self._reader = population.game, Adaptive(population)
        keys, by_situation = [s.key for s in self.game.situations], table.groupby("situation")
        # The nth layer holds each situation's nth read, or its last if it has fewer.
        layers = [
            by_situation.head(n + 1).drop_duplicates("situation", keep="last")
            for n in range(by_situation.size().max())
        ]
        self._reads = np.array(
            [rows.set_index("situation").loc[keys, list(TENDENCIES)].fillna(0) for rows in layers]
        )
        self._tables = np.array([played_policy(self.game, rows, play)[0] for rows in layers])

    def told(self, opponent: Policy) -> Policy:
        """What it plays when it is given this opponent's true tendencies."""
        plans = realization_plan(self.game.form, opponent)[None]
        policy = np.sum([self.respond(seat, plans)[0][0] for seat in SEATS], axis=0)
        policy[0] = 1.0
        return policy

    def respond(self, seat: int, opponent_plans: Floats) -> tuple[Floats, Floats]:
        seen = tendencies(self.game).of(opponent_plans)
        return _follow_reads(self.game.form, seat, seen, self._reads, self._tables)

    def start(self, seat: int, matches: int, rng: np.random.Generator) -> "_Player":
        return _Player(self, seat, self._reader.start(seat, matches, rng))


class _Player:
    def __init__(self, model: OpenModel, seat: int, reader: Any) -> None:
        self._model, self._seat, self._reader = model, seat, reader

    def plans(self) -> Floats:
        return self._model.respond(self._seat, self._reader.opponent_plans())[1]

    def observe(self, hands: Ints, /) -> None:
        self._reader.observe(hands)


def label_lookup(game: Game, table: pd.DataFrame) -> pd.DataFrame:
    """The control with no model: the labels of the reads that were trained on, and no other reads."""
    trained = table[~table["held_out"]]
    return trained.assign(**{action_column(a): (trained["label"] == a).astype(float) for a in game.actions})


def read_accuracy(game: Game, tables: dict[str, pd.DataFrame]) -> pd.DataFrame:
    """For trained and held-out reads: how often the likeliest action is the label, and the thought is exact.

    `stake_accuracy` weighs each read by the chips that ride on it, since at many reads two actions tie.
    """
    rows = []
    for name, table in tables.items():
        for (run, is_held_out), part in table.groupby(["run", "held_out"]):
            chances = part[list(map(action_column, game.actions))]
            is_right = (chances.idxmax(axis=1) == part["label"].map(action_column)) & (
                chances.max(axis=1) > 0
            )
            is_stated = [
                reply.startswith(f"<think>{thought}")
                for reply, thought in zip(part["reply"], part["thought"], strict=True)
            ]
            rows.append(
                (
                    name,
                    run,
                    "held-out" if is_held_out else "trained",
                    len(part),
                    is_right.mean(),
                    np.average(is_right, weights=part["stake"] + 1e-12),
                    np.mean(is_stated) if part["thought"].any() else np.nan,
                )
            )
    return pd.DataFrame(
        rows, columns=["agent", "run", "reads", "count", "accuracy", "stake_accuracy", "exact_thoughts"]
    )
