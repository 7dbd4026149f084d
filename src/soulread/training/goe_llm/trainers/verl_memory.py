"""An estimate of what verl needs on each GPU, from the model's shape and with no weights loaded.

The trainer and vLLM take turns. While the trainer works, vLLM gives up its memory. While vLLM samples, the
trainer's weights and Adam's moments stay.
"""

import math
import sys
from dataclasses import dataclass
from typing import Any, Self

import torch
import transformers

from soulread.core.errors import SoulreadError
from soulread.training.goe_llm.config import VerlConfig

GIB = 2**30
# Bytes for each parameter: float32 weights with Adam's two moments, and with the gradient too.
KEPT, WHILE_UPDATING = 12, 16
# A part that is being run is whole on every GPU: bfloat16 weights and gradient, and the gradient in float32.
WHILE_GATHERED = 8
# Bytes for each logit: itself in bfloat16, and three float32 arrays for its softmax and entropy.
PER_LOGIT = 14
# A guess for CUDA's contexts, NCCL's buffers and the bucket in which weights go to vLLM.
OVERHEAD = 4 * GIB
# A guess for what vLLM needs beside its weights and cache.
VLLM_OVERHEAD = 2 * GIB
CACHED_REPLIES = 16  # With room for fewer at once, sampling would crawl.


@dataclass(frozen=True)
class Shape:
    parameters: int
    outside_blocks: int  # The parameters of the embedding and the head.
    blocks: int
    width: int
    vocabulary: int
    heads: int
    cached_per_token: int  # Keys and values, over all blocks.

    @classmethod
    def of(cls, config: Any) -> Self:
        with torch.device("meta"):
            model = transformers.AutoModelForCausalLM.from_config(config)
        ends = {model.get_input_embeddings().weight, model.get_output_embeddings().weight}
        text = config.get_text_config()
        blocks, heads = text.num_hidden_layers, text.num_attention_heads
        head_size = getattr(text, "head_dim", None) or text.hidden_size // heads
        cached = 2 * blocks * head_size * (getattr(text, "num_key_value_heads", None) or heads)
        outside = sum(weight.numel() for weight in ends)
        return cls(model.num_parameters(), outside, blocks, text.hidden_size, text.vocab_size, heads, cached)


@dataclass(frozen=True)
class Need:
    """Bytes on one GPU."""

    training: float
    beside_vllm: float
    vllm: float


def estimate(shape: Shape, config: VerlConfig, tokens: int) -> Need:
    """For prompts and replies that together have `tokens` tokens, all of them."""
    share, at_once = shape.parameters / (config.nodes * config.gpus_per_node), config.micro_batch * tokens
    block = (shape.parameters - shape.outside_blocks) / shape.blocks
    gathered = WHILE_GATHERED * (shape.outside_blocks + block)
    logits = PER_LOGIT * at_once * shape.vocabulary
    # Gradient checkpointing keeps only each block's input.
    updating = WHILE_UPDATING * share + gathered + logits + 2 * at_once * shape.width * shape.blocks
    # Passes without a gradient take twice the replies.
    scoring = KEPT * share + gathered + 2 * logits
    vllm = 2 * (shape.parameters + CACHED_REPLIES * tokens * shape.cached_per_token) / config.tensor_parallel
    return Need(max(updating, scoring) + OVERHEAD, KEPT * share + OVERHEAD, vllm + VLLM_OVERHEAD)


def check_memory(shape: Shape, config: VerlConfig, tokens: int, memory: int | None) -> None:
    """Say what is needed, and refuse settings that would not fit GPUs of `memory` bytes, if that is known."""
    need = estimate(shape, config, tokens)
    print(
        f"verl needs about {_gib(need.training)} on each GPU to train, and {_gib(need.beside_vllm)} beside "
        f"vLLM's share to sample. Checkpoints take {_gib(2 * KEPT * shape.parameters)} of disk.",
        file=sys.stderr,
    )
    if memory is None or not config.check_memory:
        return
    least = math.ceil(100 * need.vllm / memory) / 100
    most = math.floor(100 * (1 - need.beside_vllm / memory)) / 100
    lightest = estimate(shape, config.model_copy(update={"micro_batch": 1}), tokens)
    if lightest.training > memory or least > most:
        needed = max(lightest.training, need.vllm + need.beside_vllm)
        problem = (
            f"Even with verl.micro_batch: 1, this model needs about {_gib(needed)} on each GPU. "
            "Use more GPUs or a smaller model."
        )
    elif need.training > memory:
        problem = f"Training needs about {_gib(need.training)} on each GPU. Lower verl.micro_batch."
    elif not least <= config.gpu_memory <= most:
        problem = (
            f"verl.gpu_memory is {config.gpu_memory}, but vLLM needs about {_gib(need.vllm)} and the trainer "
            f"keeps {_gib(need.beside_vllm)} beside it. Set it between {least:.2f} and {most:.2f}."
        )
    else:
        return
    raise SoulreadError(
        f"verl would run out of memory on a GPU of {_gib(memory)}. {problem} "
        "To try anyway, set verl.check_memory to false."
    )


def _gib(size: float) -> str:
    return f"{size / GIB:.1f} GiB"
