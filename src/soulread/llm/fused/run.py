"""Run some of a Llama's blocks over a growing part of a token tree, with the compiled kernels."""

from typing import Any, NamedTuple

import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from soulread.llm.architecture import layer_types, text_config
from soulread.llm.fused.functions import Attention, RmsNorm, Rotate, Swiglu
from soulread.llm.paths import Paths
from soulread.llm.token_tree import TokenTree

# Their blocks differ only in biases and sliding windows.
LIKE_LLAMA = ("llama", "mistral", "qwen2")


def can_fuse(model: Any) -> bool:
    config = text_config(model)
    return model.device.type == "cpu" and config.model_type in LIKE_LLAMA and config.hidden_act == "silu"


class _Places(NamedTuple):
    """Where the nodes of one pass stand in their texts."""

    cos: Tensor
    sin: Tensor
    paths: dict[str, NDArray]  # For each kind of attention.


class FusedRun:
    """Does what `BlockRun` and `TopBlockRun` do, without the model's own forward pass."""

    def __init__(self, model: Any, tree: TokenTree, blocks: nn.ModuleList, first: int = 0) -> None:
        self._decoder, self._tree, self._paths = model.get_decoder(), tree, Paths(model, tree)
        self._blocks: list[Any] = list(blocks)
        self._layer_types = layer_types(model)[first : first + len(blocks)]
        self._keys_and_values: dict[int, tuple[Tensor, ...]] = {}
        self.row = self._paths.row

    def through(self, nodes: list[int], inputs: Tensor | None = None) -> Tensor:
        self._paths.admit(nodes)
        x, places = self._start(nodes, inputs)
        for number, block in enumerate(self._blocks):
            attention = block.self_attn
            queries, keys, values = _project(block, x, attention.q_proj, attention.k_proj, attention.v_proj)
            self._keep(number, keys, values, places)
            x = self._finish(number, x, queries, places)
        return x

    def store(self, nodes: list[int], inputs: Tensor | None) -> None:
        self._paths.admit(nodes)
        (block,), (x, places) = self._blocks, self._start(nodes, inputs)
        keys, values = _project(block, x, block.self_attn.k_proj, block.self_attn.v_proj)
        self._keep(0, keys, values, places)

    def output(self, nodes: list[int], inputs: Tensor | None) -> Tensor:
        (block,), (x, places) = self._blocks, self._start(nodes, inputs)
        (queries,) = _project(block, x, block.self_attn.q_proj)
        return _normed(self._decoder.norm, self._finish(0, x, queries, places))

    def _start(self, nodes: list[int], inputs: Tensor | None) -> tuple[Tensor, _Places]:
        if inputs is None:
            inputs = self._decoder.embed_tokens(torch.tensor([self._tree.tokens[node] for node in nodes]))
        positions = torch.tensor([[self._tree.positions[node] for node in nodes]])
        # Its first argument gives only the type of the result.
        cos, sin = self._decoder.rotary_emb(torch.empty(0, dtype=torch.float32), positions)
        paths = {kind: self._paths.seen_by(nodes, kind) for kind in set(self._layer_types)}
        return inputs, _Places(cos[0], sin[0], paths)

    def _keep(self, number: int, keys: Tensor, values: Tensor, places: _Places) -> None:
        new = Rotate.apply(keys, places.cos, places.sin), values.float()
        old = self._keys_and_values.get(number)
        self._keys_and_values[number] = tuple(map(torch.cat, zip(old, new, strict=True))) if old else new

    def _finish(self, number: int, x: Tensor, queries: Tensor, places: _Places) -> Tensor:
        block, paths, dtype = self._blocks[number], places.paths[self._layer_types[number]], queries.dtype
        attention, mlp = block.self_attn, block.mlp
        queries = Rotate.apply(queries, places.cos * attention.scaling, places.sin * attention.scaling)
        mixed = Attention.apply(queries, *self._keys_and_values[number], paths)
        x = x + attention.o_proj(mixed.flatten(1).to(dtype))
        normed = _normed(block.post_attention_layernorm, x)
        return x + mlp.down_proj(Swiglu.apply(mlp.gate_proj(normed), mlp.up_proj(normed)))


def _normed(norm: Any, x: Tensor, weight: Tensor | None = None) -> Tensor:
    """In the type that the next product takes."""
    dtype = torch.get_autocast_dtype("cpu") if torch.is_autocast_enabled("cpu") else x.dtype
    return RmsNorm.apply(x, norm.weight.float() if weight is None else weight, norm.variance_epsilon, dtype)


def _project(block: Any, x: Tensor, *layers: nn.Linear) -> list[Tensor]:
    """A block's queries, keys or values, each as [node, head, feature]."""
    norm = block.input_layernorm
    if torch.is_grad_enabled() and norm.weight.requires_grad and not x.requires_grad:
        # With the norm's weight moved into the layers, the first trained block needs no gradient by node.
        normed = _normed(norm, x, torch.ones_like(norm.weight))
        outputs = [nn.functional.linear(normed, layer.weight * norm.weight, layer.bias) for layer in layers]
    else:
        normed = _normed(norm, x)
        outputs = [layer(normed) for layer in layers]
    return [output.unflatten(1, (-1, block.self_attn.head_dim)) for output in outputs]
