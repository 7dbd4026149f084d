"""A causal transformer that predicts the opponent's next action, its hand strength and whether it bluffs.

It learns online, from what a player could see: the last two have labels only after a showdown.
"""

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from soulread.agents.holdem.actor_critic.config import BluffConfig, OpponentModelConfig
from soulread.agents.holdem.actor_critic.frozen_model import BLUFF as BLUFF
from soulread.agents.holdem.actor_critic.frozen_model import STRENGTH, FrozenOpponentModel
from soulread.agents.holdem.actor_critic.shaping import find_bluffs
from soulread.agents.holdem.actor_critic.tokens import LEGAL, hand_tokens, token_layout
from soulread.agents.holdem.objectives import ILLEGAL_LOGIT, masked_softmax
from soulread.core.torch_state import TorchState
from soulread.holdem.engine import NO_ACTION
from soulread.holdem.hands import Hands
from soulread.holdem.records import betting_dtype
from soulread.holdem.rules import DEFAULT_RULES, Rules
from soulread.holdem.sampled_equity import strength
from soulread.holdem.view import View, draw_seeds


class OpponentModel(nn.Module):
    def __init__(self, config: OpponentModelConfig, seed: int, rules: Rules = DEFAULT_RULES) -> None:
        super().__init__()
        self.config = config
        actions, turns = len(rules.actions), betting_dtype(rules)["turn_action"].shape[0]
        with torch.random.fork_rng(devices=[]):
            torch.default_generator.manual_seed(seed)
            self.embed = nn.Linear(token_layout(actions)[-1], config.width)
            self.position = nn.Parameter(0.1 * torch.randn(turns, config.width))
            self.blocks = nn.ModuleList(
                nn.TransformerEncoderLayer(
                    config.width,
                    config.heads,
                    2 * config.width,
                    dropout=0.0,
                    batch_first=True,
                    norm_first=True,
                )
                for _ in range(config.layers)
            )
            self.heads = nn.Linear(config.width, actions + 2)
        self._future = nn.Transformer.generate_square_subsequent_mask(turns)

    def forward(self, tokens: np.ndarray) -> torch.Tensor:
        length = tokens.shape[1]
        hidden = self.embed(torch.from_numpy(tokens)) + self.position[:length]
        for block in self.blocks:
            hidden = block(hidden, src_mask=self._future[:length, :length], is_causal=True)
        return self.heads(hidden)

    def frozen(self) -> FrozenOpponentModel:
        """It shares these weights."""
        return FrozenOpponentModel(
            self.config, {name: w.detach().numpy() for name, w in self.named_parameters()}
        )

    @classmethod
    def thawed(cls, frozen: FrozenOpponentModel, rules: Rules) -> "OpponentModel":
        """With a copy of its weights."""
        model = cls(frozen.config, 0, rules)
        model.load_state_dict({name: torch.tensor(w) for name, w in frozen.state_dict().items()})
        return model

    def next_action(self, view: View) -> np.ndarray:
        """The opponent's likeliest next action in each row."""
        return self.frozen().next_action(view)


def _next_actions(opponent: Hands) -> np.ndarray:
    """[hands, turns]: the opponent's action at this turn or its next. NO_ACTION once it has none left."""
    actions = np.where(opponent.turns, opponent.betting["turn_action"], NO_ACTION).astype(np.int64)
    for turn in range(int(opponent.betting["turn"].max()) - 2, -1, -1):
        actions[:, turn] = np.where(actions[:, turn] == NO_ACTION, actions[:, turn + 1], actions[:, turn])
    return actions


class OnlineModel:
    """A model in training, beside a baseline that knows only how common each action has been."""

    def __init__(
        self,
        config: OpponentModelConfig,
        bluff: BluffConfig,
        rng: np.random.Generator,
        rules: Rules = DEFAULT_RULES,
    ) -> None:
        self.bluff, self.rng = bluff, rng
        self.model = OpponentModel(config, int(rng.integers(2**31)), rules)
        self.adam = torch.optim.Adam(self.model.parameters(), config.learning_rate, fused=True)
        self.action_counts = np.ones(len(rules.actions), np.float32)
        self.state = rng, TorchState(self.model), TorchState(self.adam), self.action_counts

    def study(self, hands: Hands, learn: bool = True) -> dict[str, np.ndarray]:
        """Predict the opponent's turns in these hands, and only then learn from them.

        Returns the model's and the baseline's probabilities for each turn, in `np.nonzero` order.
        """
        opponent, tokens = hands.swapped(), hand_tokens(hands.betting, hands.board, hands.seat)
        actions = len(self.action_counts)
        legal, its_turn = tokens[..., LEGAL : LEGAL + actions] > 0, opponent.turns[:, : tokens.shape[1]]
        with torch.set_grad_enabled(learn):
            outputs = self.model(tokens)
        predictions = {
            "model": masked_softmax(outputs.detach().numpy()[its_turn, :STRENGTH], legal[its_turn]),
            "baseline": masked_softmax(np.log(self.action_counts), legal[its_turn]),
        }
        if learn and its_turn.any():
            targets = _next_actions(opponent)[:, : tokens.shape[1]]
            self.action_counts += np.bincount(targets[its_turn], minlength=actions)
            ruled_out = torch.from_numpy(its_turn[..., None] & ~legal)
            logits = outputs[..., :STRENGTH].masked_fill(ruled_out, float(ILLEGAL_LOGIT)).flatten(0, 1)
            loss = functional.cross_entropy(
                logits, torch.from_numpy(targets.flatten()), ignore_index=NO_ACTION
            )
            self.adam.zero_grad()
            (loss + self._showdown_loss(outputs, opponent)).backward()
            self.adam.step()
        return predictions

    def _showdown_loss(self, outputs: torch.Tensor, opponent: Hands) -> torch.Tensor | float:
        shown_rows = np.flatnonzero(opponent.showdown)
        if not len(shown_rows):
            return 0.0
        shown = opponent.take(shown_rows)
        rows, turns = np.nonzero(shown.betting["turn_action"] != NO_ACTION)
        seeds = draw_seeds(len(rows), self.rng)
        held = strength(shown.hole[rows], shown.board_at(rows, turns), seeds, self.bluff.samples)
        bluffed = find_bluffs(shown, self.bluff, self.rng)[rows].any(axis=1)
        labels = torch.from_numpy(np.stack([held, bluffed], axis=1))
        return functional.binary_cross_entropy_with_logits(
            outputs[shown_rows[rows], turns, STRENGTH:], labels
        )


def score_predictions(probabilities: np.ndarray, actions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each action: whether it was the likeliest, and its log-loss in nats."""
    given = probabilities[np.arange(len(actions)), actions]
    return probabilities.argmax(axis=1) == actions, -np.log(np.maximum(given, 1e-6))
