"""Training through weak, medium and strong opponents, and the paper's test (sections 3.5 and 4.2)."""

import sys
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from soulread.agents.holdem.actor_critic.config import TIERS, CurriculumConfig, PaperConfig
from soulread.agents.holdem.actor_critic.opponent_model import OnlineModel, score_predictions
from soulread.agents.holdem.actor_critic.policy import PaperLearner, PaperPolicy
from soulread.agents.holdem.actor_critic.shaping import find_bluffs, shaped_rewards
from soulread.agents.holdem.bots import Random
from soulread.agents.holdem.training_state import adam_state, env_state
from soulread.core.errors import SoulreadError
from soulread.core.jobs import UNRECORDED, Job
from soulread.core.progress import progress
from soulread.core.seeds import generator
from soulread.core.state import Fields
from soulread.holdem.hands import Hands
from soulread.holdem.rules import DEFAULT_RULES, Rules
from soulread.holdem.vector_env import VectorEnv
from soulread.holdem.view import Agent
from soulread.llm.chat import ChatError
from soulread.training.actor_critic.coach import Coach, Entry
from soulread.training.actor_critic.log import Columns
from soulread.training.actor_critic.run_log import RunLog


class Run(NamedTuple):
    agent: PaperPolicy
    strong: PaperPolicy
    log: pd.DataFrame
    transcript: list[Entry]


class Ladder:
    """The tier. The agent climbs on its win rate over a full window there, or after the longest stay."""

    def __init__(self, config: CurriculumConfig) -> None:
        climbing = config.opponent == "curriculum"
        self.config = config
        self.tier: str = TIERS[0] if climbing else config.opponent
        self._steps = list(zip(config.promote_at, TIERS[1:], strict=True) if climbing else ())
        self._wins: list[bool] = []
        self.state = Fields(self, "tier", "_steps", "_wins")

    def record(self, chips: np.ndarray) -> None:
        if not self._steps:
            return
        self._wins += (chips > 0).tolist()
        stay, window = len(self._wins), self.config.window
        earned = stay >= window and sum(self._wins[-window:]) / window >= self._steps[0][0]
        if earned or stay >= (self.config.longest_stay or np.inf):
            self.tier, self._wins = self._steps.pop(0)[1], []


def _open_env(config: PaperConfig, rng: np.random.Generator, rules: Rules) -> VectorEnv:
    if config.environment == "pettingzoo":
        if rules != DEFAULT_RULES:
            raise SoulreadError(
                f"PettingZoo's environment has {DEFAULT_RULES}. For {rules}, set environment to soulread."
            )
        from soulread.training.actor_critic.pettingzoo_env import PettingZooVectorEnv

        return PettingZooVectorEnv(config.hands_per_update, rng)
    return VectorEnv(config.hands_per_update, rng, rules)


def _play(env: VectorEnv, agent: Agent, opponent: Agent, config: PaperConfig) -> tuple[Hands, np.ndarray]:
    """A round of hands and their chips. An opponent that learns does so from chips alone."""
    hands = env.play(agent, opponent)
    chips = hands.chips()
    if isinstance(opponent, PaperLearner):
        theirs = hands.swapped()
        no_bluffs, big_blind = np.zeros_like(theirs.turns), env.rules.big_blind
        opponent.learn(theirs, shaped_rewards(theirs.turns, -chips, no_bluffs, config.bluff, 0.0, big_blind))
    return hands, chips


def _prediction_columns(model: OnlineModel, hands: Hands) -> Columns:
    rows, turns = np.nonzero(hands.swapped().turns)
    scores = {"predicted": np.ones(len(rows))}
    for name, chances in model.study(hands).items():
        right, loss = score_predictions(chances, hands.betting["turn_action"][rows, turns])
        scores |= {f"{name}_right": right, f"{name}_loss": loss}
    return {name: np.bincount(rows, values, len(hands.seat)) for name, values in scores.items()}


def _snapshot(policy: PaperPolicy, folder: Path) -> None:
    try:
        policy.save(folder)
    except SoulreadError as error:
        print(f"Warning: training goes on without a snapshot. {error}", file=sys.stderr)


def train(
    config: PaperConfig,
    medium: Agent | None,
    coach: Coach,
    seed: int,
    snapshots: Path,
    job: Job = UNRECORDED,
    rules: Rules = DEFAULT_RULES,
) -> Run:
    """`medium` may be None only where the agent never meets it. The run goes by the name of `snapshots`."""
    rng, env = generator(seed, "learning"), _open_env(config, generator(seed, "tables"), rules)
    ladder, log = Ladder(config.curriculum), RunLog(rules)
    models = {}
    if config.opponent_model.enabled:
        models = {
            tier: OnlineModel(config.opponent_model, config.bluff, generator(seed, tier), rules)
            for tier in TIERS
        }
    first_model = models[ladder.tier].model if models else None
    advice = None if config.coach.kind == "none" else coach.silence()
    policy = PaperPolicy.untrained(config.learner, generator(seed, "agent"), first_model, advice, rules)
    strong = PaperPolicy.untrained(config.learner, generator(seed, "strong opponent"), rules=rules)
    learner = PaperLearner(policy, config.learner, critic=True)
    strong_learner = PaperLearner(strong, config.learner, critic=False)
    opponents: dict[str, Agent] = {"weak": Random(), "strong": strong_learner}
    if medium is not None:
        opponents["medium"] = medium

    state: dict[str, Any] = {
        "draws": (rng, env_state(env), getattr(env, "deck_rng", None)),
        "players": (adam_state(learner.adam), adam_state(strong_learner.adam), Fields(policy, "advice")),
        "models": {tier: model.state for tier, model in models.items()},
        "course": (ladder.state, coach, log),
    }
    name, step = snapshots.name, config.hands_per_update
    try:
        for update in progress(
            job.checkpoints.steps(name, config.hands // step, state), "Curriculum updates"
        ):
            played = (update + 1) * step
            if models:
                policy.model = models[ladder.tier].model
            hands, chips = _play(env, learner, opponents[ladder.tier], config)
            bluffs = find_bluffs(hands, config.bluff, rng)
            if config.scores_adherence_after(played):
                coach.judge(played, log.styles(config.coach.window, hands)[0])
            adherence = coach.adherence_reward(chips)
            rewards = shaped_rewards(hands.turns, chips, bluffs, config.bluff, adherence, rules.big_blind)
            learner.learn(hands, rewards)
            if config.asks_advice_after(played):
                policy.advice = coach.advise(played, *log.styles(config.coach.window, hands))
            predictions = _prediction_columns(models[ladder.tier], hands) if models else {}
            log.add(hands, chips, ladder.tier, bluffs, rewards, predictions)
            ladder.record(chips)
            if played % config.checkpoint_every == 0:
                _snapshot(policy, snapshots / f"hand-{played}")
            job.tracker.curves(name, log.curve, x="hands")
    except ChatError as error:
        _snapshot(policy, snapshots / f"hand-{played}")
        raise ChatError(
            f"{error} Training stopped with the agent so far in {snapshots / f'hand-{played}'}. "
            "The replies so far are cached: run again to go on from there."
        ) from None
    if models:  # A run that was restored whole has taken no step above.
        policy.model = models[log.last_tier].model
    log.end_point()
    job.tracker.curves(name, log.curve, x="hands")
    return Run(policy, strong, log.frame(), coach.transcript)


def paper_test(agent: PaperPolicy, start: PaperPolicy, config: PaperConfig, seed: int) -> pd.DataFrame:
    """The frozen agent against an opponent that begins as `start` and goes on learning by REINFORCE."""
    rng, log = generator(seed, "test"), RunLog(agent.rules)
    env = _open_env(config, rng, agent.rules)
    opponent = PaperLearner(start.copy(), config.learner, critic=False)
    for _ in range(config.test.hands // config.hands_per_update):
        hands, chips = _play(env, agent, opponent, config)
        bluffs = find_bluffs(hands, config.bluff, rng)
        rewards = shaped_rewards(hands.turns, chips, bluffs, config.bluff, big_blind=agent.rules.big_blind)
        log.add(hands, chips, TIERS[-1], bluffs, rewards, {})
    return log.frame()
