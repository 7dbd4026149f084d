"""What the token tree must know about a model's architecture, read from its modules and its config."""

import dataclasses
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from torch import nn

from soulread.core.errors import SoulreadError

FULL, SLIDING = "full_attention", "sliding_attention"
# Settings that may narrow attention only in a text longer than the load check's, and those that are handled.
NARROWING = re.compile("window|chunk|sparse_att|index_topk")
HANDLED = re.compile("(use_)?sliding_window(_pattern)?|max_window_layers|chunk_size_feed_forward")


def find_blocks(model: Any) -> tuple[str, nn.ModuleList]:
    """The list of transformer blocks in a model's decoder, and the name that it goes by there."""
    count = getattr(text_config(model), "num_hidden_layers", None)
    for name, module in model.get_decoder().named_children():
        if isinstance(module, nn.ModuleList) and len(module) == count:
            return name, module
    raise SoulreadError(f"{model.name_or_path} is not a plain stack of transformer blocks.")


def text_config(model: Any) -> Any:
    return model.config.get_text_config(decoder=True)


def settings(model: Any) -> dict[str, Any]:
    """Those that the architecture declares. A config.json may hold others, which the model ignores."""
    config = text_config(model)
    return {field.name: vars(config).get(field.name) for field in dataclasses.fields(config)}


def unhandled_setting(model: Any) -> str | None:
    in_use = (name for name, value in settings(model).items() if value)
    return next((name for name in in_use if NARROWING.search(name) and not HANDLED.fullmatch(name)), None)


def layer_types(model: Any) -> list[str]:
    """Each block's kind of attention."""
    config = text_config(model)
    kind = SLIDING if settings(model).get("sliding_window") else FULL
    return getattr(config, "layer_types", None) or [kind] * config.num_hidden_layers


def context_length(model: Any) -> int | None:
    """Past this, positions run out or are rescaled by the longest text in the batch."""
    config = text_config(model)
    rope = getattr(config, "rope_parameters", None) or {}
    if rope.get("rope_type") == "longrope":
        return rope["original_max_position_embeddings"]
    return getattr(config, "max_position_embeddings", None)


@contextmanager
def replaced(owner: Any, name: str, value: Any) -> Iterator[None]:
    """Change an attribute for a while, if it is in use."""
    if not (before := getattr(owner, name, None)):
        yield
        return
    setattr(owner, name, value)
    try:
        yield
    finally:
        setattr(owner, name, before)
