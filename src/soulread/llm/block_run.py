"""Run some of a transformer's blocks over a growing part of a token tree."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from transformers import DynamicCache

from soulread.llm.architecture import find_blocks, layer_types, replaced, text_config
from soulread.llm.paths import NO_ROW, Paths
from soulread.llm.token_tree import TokenTree


def padded(nodes: list[int]) -> list[int]:
    """Repeat the last node up to a round count. On a CPU, torch compiles a kernel for each new shape."""
    unit = 32 if len(nodes) > 256 else 16
    return nodes + nodes[-1:] * (-len(nodes) % unit)


class BlockRun:
    """Keeps the keys and values of the nodes run so far. Each node attends to its ancestors alone.

    `first` is the place of the first of `blocks` in the model, which decides their kinds of attention.
    """

    def __init__(self, model: Any, tree: TokenTree, blocks: nn.ModuleList, first: int = 0) -> None:
        self._model, self._tree, self._blocks = model, tree, blocks
        self._layer_types = layer_types(model)[first : first + len(blocks)]
        self._cache = DynamicCache()
        self._paths = Paths(model, tree)
        self.row = self._paths.row

    def run(self, nodes: list[int], inputs: Tensor | None = None) -> tuple[Tensor, Tensor]:
        """The last block's output for new nodes (parents first), before and after the model's final norm.

        `inputs` is what the first block receives in place of the token embeddings.
        """
        self._paths.admit(nodes)
        return self._forward(nodes, nodes, inputs)

    def through(self, nodes: list[int], inputs: Tensor | None = None) -> Tensor:
        """What the next block receives."""
        return self.run(nodes, inputs)[0]

    def _forward(self, nodes: list[int], queries: list[int], inputs: Tensor | None) -> tuple[Tensor, Tensor]:
        device = self._model.device
        masks = {kind: self._mask(kind, queries) for kind in set(self._layer_types)}
        with self._only_these_blocks(inputs) as outputs:
            normed = self._model.get_decoder()(
                input_ids=torch.tensor([[self._tree.tokens[node] for node in nodes]], device=device),
                position_ids=torch.tensor([[self._tree.positions[node] for node in nodes]], device=device),
                attention_mask=masks if len(masks) > 1 else masks[self._layer_types[0]],
                cache=self._cache,
                use_cache=True,
            ).last_hidden_state
        return outputs[0][0], normed[0]

    def _mask(self, kind: str, nodes: list[int]) -> Tensor:
        """A model takes a ready mask as it is, so a sliding window has to be part of it."""
        paths, attends = self._paths.seen_by(nodes, kind), np.zeros((len(nodes), len(self._paths)), bool)
        attends[(paths != NO_ROW).nonzero()[0], paths[paths != NO_ROW]] = True
        mask = torch.from_numpy(attends).to(self._model.device)
        return torch.where(mask, 0.0, -torch.inf).to(self._model.dtype)[None, None]

    @contextmanager
    def _only_these_blocks(self, inputs: Tensor | None) -> Iterator[list[Tensor]]:
        """The model's own forward pass still makes the positions, so any architecture's are right."""
        name, _ = find_blocks(self._model)
        outputs: list[Tensor] = []

        def feed(_: nn.Module, args: tuple[Any, ...]) -> tuple[Any, ...]:
            return args if inputs is None else (inputs[None], *args[1:])

        def keep(_: nn.Module, __: Any, output: Any) -> None:
            outputs.append(output[0] if isinstance(output, tuple) else output)

        with (
            replaced(self._model.get_decoder(), name, self._blocks),
            # The model looks up each block's kind of attention by its place in the list.
            replaced(text_config(self._model), "layer_types", self._layer_types),
            self._blocks[0].register_forward_pre_hook(feed),
            self._blocks[-1].register_forward_hook(keep),
        ):
            yield outputs


class TopBlockRun(BlockRun):
    """Most nodes reach the logits only through the top block's keys and values, a sixth of its work."""

    def __init__(self, model: Any, tree: TokenTree, blocks: nn.ModuleList, first: int = 0) -> None:
        super().__init__(model, tree, blocks, first)
        self._cache: _TwoPassCache = _TwoPassCache()

    def store(self, nodes: list[int], inputs: Tensor | None) -> None:
        """Keep the keys and values of new nodes (parents first), and go no further."""
        self._cache.is_storing = True
        self._paths.admit(nodes)
        with suppress(_Stored):
            self._forward(nodes, nodes[:1], inputs)

    def output(self, nodes: list[int], inputs: Tensor | None) -> Tensor:
        """The normed output of stored nodes."""
        self._cache.is_storing = False
        return self._forward(nodes, nodes, inputs)[1]


class _Stored(Exception):
    """Ends a forward pass early."""


class _TwoPassCache(DynamicCache):
    is_storing = True

    def update(self, *args: Any, **kwargs: Any) -> tuple[Tensor, Tensor]:
        if self.is_storing:
            self._keys_and_values = super().update(*args, **kwargs)
            raise _Stored
        return self._keys_and_values
