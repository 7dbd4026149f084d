"""The paper's opponent model, one for each opponent as in the paper, fitted before the sittings start."""

from typing import NamedTuple

import numpy as np
import torch
from scipy.special import expit, softmax

from soulread.agents.holdem.actor_critic.config import BluffConfig, OpponentModelConfig
from soulread.agents.holdem.actor_critic.opponent_model import (
    STRENGTH,
    OnlineModel,
    OpponentModel,
    score_predictions,
)
from soulread.agents.holdem.actor_critic.tokens import hand_tokens
from soulread.agents.holdem.tables.table import Table
from soulread.arena.holdem.leaky_players import Lineup
from soulread.holdem.vector_env import VectorEnv
from soulread.holdem.view import View

BATCH, PASSES = 100, 3


class Fitted(NamedTuple):
    """The log-losses are of the opponent's actions in fresh hands."""

    model: OpponentModel
    log_loss: float
    baseline_log_loss: float


def fit_model(
    blueprint: Table,
    opponent: Table,
    hands: int,
    config: OpponentModelConfig,
    bluff: BluffConfig,
    rng: np.random.Generator,
) -> Fitted:
    """It learns from what the blueprint sees in `hands` hands against the opponent."""
    env, online = VectorEnv(hands, rng, blueprint.rules), OnlineModel(config, bluff, rng, blueprint.rules)
    seen, fresh = (env.play(blueprint, opponent) for _ in range(2))
    for _ in range(PASSES):
        for rows in np.array_split(rng.permutation(hands), -(-hands // BATCH)):
            online.study(seen.take(rows))
    predicted, actions = online.study(fresh, learn=False), fresh.betting["turn_action"][fresh.swapped().turns]
    losses = (float(score_predictions(predicted[name], actions)[1].mean()) for name in ("model", "baseline"))
    return Fitted(online.model, *losses)


@torch.inference_mode()
def predict(model: OpponentModel, view: View) -> np.ndarray:
    """The chance of each next action, the opponent's strength, and the chance that it bluffs."""
    # Local best response asks about one public state many times in a row.
    new = np.append(
        True, (view.table[1:] != view.table[:-1]) | (view.betting["turn"][1:] != view.betting["turn"][:-1])
    )
    betting = view.betting[new]
    outputs = model(hand_tokens(betting, view.board[new], betting["seat"])).numpy()
    now = outputs[np.arange(len(betting)), betting["turn"]]
    return np.hstack([softmax(now[:, :STRENGTH], axis=1), expit(now[:, STRENGTH:])])[new.cumsum() - 1]


def predict_seated(models: list[OpponentModel], lineup: Lineup, view: View) -> np.ndarray:
    """Each row by the model of the player who sits at its table."""
    predicted, seated = np.empty((len(view.hole), view.legal.shape[1] + 2)), lineup.seated[view.table]
    for player in np.unique(seated):
        rows = np.flatnonzero(seated == player)
        predicted[rows] = predict(models[player], view.take(rows))
    return predicted
