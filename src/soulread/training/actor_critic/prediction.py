"""How well the opponent model predicts a known bot, beside a baseline and the best that anyone could do."""

from typing import Any

import numpy as np

from soulread.agents.holdem.actor_critic.config import BluffConfig, OpponentModelConfig
from soulread.agents.holdem.actor_critic.opponent_model import OnlineModel, score_predictions
from soulread.agents.holdem.bots import Random
from soulread.arena.holdem.config import PredictionConfig
from soulread.core.progress import progress
from soulread.core.stats import mean_ci95
from soulread.holdem.hands import Hands
from soulread.holdem.ranges import infer_range, rewind
from soulread.holdem.reads import blank_reads
from soulread.holdem.records import rules_of
from soulread.holdem.rules import DEFAULT_RULES, Rules
from soulread.holdem.vector_env import VectorEnv
from soulread.holdem.view import Agent, View

TABLES = 100


def _best_possible(bot: Agent, hands: Hands, candidates: int, rng: np.random.Generator) -> np.ndarray:
    """The prediction of one who knows the bot's rule and the observer's cards, but not the bot's."""
    rows, turns = np.nonzero(hands.swapped().turns)
    betting, reads = rewind(hands.betting[rows], turns), blank_reads(len(hands.seat), rules_of(hands.betting))
    view = View(betting, hands.hole[rows], hands.board_at(rows, turns), rows, rows, (reads, reads))
    held = infer_range(bot, betting["seat"], view, candidates, rng)
    return np.einsum("rc,rca->ra", held.weights, held.responses(np.arange(len(rows)), betting))


def measure_prediction(
    bot: Agent,
    config: PredictionConfig,
    model: OpponentModelConfig,
    bluff: BluffConfig,
    rng: np.random.Generator,
    rules: Rules = DEFAULT_RULES,
) -> list[dict[str, Any]]:
    """Train a new model online while `random` plays the bot, then score it on fresh hands.

    `gap` is a predictor's accuracy less the best possible. Intervals are over rounds of hands.
    """
    online, env = OnlineModel(model, bluff, rng, rules), VectorEnv(TABLES, rng, rules)
    for _ in progress(range(config.train_hands // TABLES), "Opponent model updates"):
        online.study(env.play(Random(), bot))
    rounds: dict[str, list[tuple[float, float]]] = {"model": [], "baseline": [], "best": []}
    for _ in progress(range(config.test_hands // TABLES), "Scoring predictions"):
        hands = env.play(Random(), bot)
        actions = hands.betting["turn_action"][hands.swapped().turns]
        best = _best_possible(bot, hands, config.candidates, rng)
        for name, chances in (online.study(hands, learn=False) | {"best": best}).items():
            right, loss = score_predictions(chances, actions)
            rounds[name].append((right.mean(), loss.mean()))
    rows = []
    for name, scores in rounds.items():
        accuracy, log_loss = np.transpose(scores)
        gap = accuracy - np.transpose(rounds["best"])[0]
        row: dict[str, Any] = {"predictor": name}
        for measure, values in {"accuracy": accuracy, "log_loss": log_loss, "gap": gap}.items():
            row[measure], row[f"{measure}_ci95"] = mean_ci95(values)
        rows.append(row)
    return rows
