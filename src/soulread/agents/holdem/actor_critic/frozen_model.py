"""The opponent model's forward pass in NumPy, so that playing needs no torch."""

from collections.abc import Mapping

import numpy as np

from soulread.agents.holdem.actor_critic.config import OpponentModelConfig
from soulread.agents.holdem.actor_critic.tokens import hand_tokens, token_layout
from soulread.holdem.records import betting_dtype
from soulread.holdem.rules import Rules
from soulread.holdem.view import View

STRENGTH, BLUFF = -2, -1  # Outputs, after the action logits.
EPSILON = 1e-5  # That of torch's LayerNorm.


def weight_shapes(config: OpponentModelConfig, rules: Rules) -> dict[str, tuple[int, ...]]:
    """By the names that torch gives them."""
    width, actions = config.width, len(rules.actions)
    block = {
        "norm1.": (width,),
        "self_attn.in_proj_": (3 * width, width),
        "self_attn.out_proj.": (width, width),
        "norm2.": (width,),
        "linear1.": (2 * width, width),
        "linear2.": (width, 2 * width),
    }
    layers = {
        "embed.": (width, token_layout.py_func(actions)[-1]),
        **{f"blocks.{n}.{name}": shape for n in range(config.layers) for name, shape in block.items()},
        "heads.": (actions + 2, width),
    }
    return {
        "position": (betting_dtype(rules)["turn_action"].shape[0], width),
        **{f"{name}weight": shape for name, shape in layers.items()},
        **{f"{name}bias": shape[:1] for name, shape in layers.items()},
    }


class FrozenOpponentModel:
    """It predicts as the `OpponentModel` with these weights does, and cannot learn."""

    def __init__(self, config: OpponentModelConfig, weights: Mapping[str, np.ndarray]) -> None:
        self.config, self._weights = config, weights

    def state_dict(self) -> dict[str, np.ndarray]:
        return dict(self._weights)

    def outputs(self, tokens: np.ndarray, turns: np.ndarray) -> np.ndarray:
        """[hands, outputs] at one turn of each hand. `tokens` is [hands, turns, size]."""
        every_turn = np.arange(tokens.shape[1])
        hidden = self._linear("embed.", tokens) + self._weights["position"][: len(every_turn)]
        for number in range(self.config.layers):
            # Nothing reads the last block at any other turn.
            asked = turns[:, None] if number == self.config.layers - 1 else every_turn[None]
            hidden = self._block(f"blocks.{number}.", hidden, asked)
        return self._linear("heads.", hidden[:, 0])

    def next_action(self, view: View) -> np.ndarray:
        """The opponent's likeliest next action in each row."""
        # Local best response asks about one public state many times in a row.
        public = np.hstack([view.betting.view(np.int8).reshape(len(view.board), -1), view.board])
        new = np.append(True, (public[1:] != public[:-1]).any(axis=1))
        betting = view.betting[new]
        outputs = self.outputs(hand_tokens(betting, view.board[new], betting["seat"]), betting["turn"])
        return outputs[:, :STRENGTH].argmax(axis=1)[new.cumsum() - 1]

    def _block(self, name: str, hidden: np.ndarray, asked: np.ndarray) -> np.ndarray:
        """A pre-norm transformer block's output at the turns `asked`, which are [hands or 1, count]."""
        (hands, length, width), heads = hidden.shape, self.config.heads
        at = np.arange(hands)[:, None], asked
        projected = self._linear(name + "self_attn.in_proj_", self._norm(name + "norm1.", hidden))
        queries, keys, values = projected.reshape(hands, length, 3, heads, -1).transpose(2, 0, 1, 3, 4)
        scores = queries[at].swapaxes(1, 2) @ keys.transpose(0, 2, 3, 1) * (width // heads) ** -0.5
        scores = np.where(np.arange(length) <= asked[:, None, :, None], scores, -np.inf)
        shares = np.exp(scores - scores.max(axis=-1, keepdims=True))
        mixed = shares / shares.sum(axis=-1, keepdims=True) @ values.swapaxes(1, 2)
        mixed = mixed.swapaxes(1, 2).reshape(hands, -1, width)
        hidden = hidden[at] + self._linear(name + "self_attn.out_proj.", mixed)
        inner = self._linear(name + "linear1.", self._norm(name + "norm2.", hidden))
        return hidden + self._linear(name + "linear2.", np.maximum(inner, 0))

    def _linear(self, name: str, inputs: np.ndarray) -> np.ndarray:
        # As one matrix, since NumPy multiplies a stack one layer at a time.
        outputs = inputs.reshape(-1, inputs.shape[-1]) @ self._weights[name + "weight"].T
        outputs += self._weights[name + "bias"]
        return outputs.reshape(*inputs.shape[:-1], -1)

    def _norm(self, name: str, inputs: np.ndarray) -> np.ndarray:
        width = inputs.shape[-1]
        centred = inputs - np.einsum("...i->...", inputs)[..., None] / width  # Faster than `mean` here.
        centred *= (np.einsum("...i,...i->...", centred, centred)[..., None] / width + EPSILON) ** -0.5
        centred *= self._weights[name + "weight"]
        centred += self._weights[name + "bias"]
        return centred
