"""Compare the token tree with a plain forward pass when a model loads, and refuse the model if they differ.

Rounding in bfloat16 is as large as a real fault, so the comparison that decides is made in float32.
"""

import copy
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import torch
from torch import Tensor
from torch.overrides import TorchFunctionMode

from soulread.core.errors import SoulreadError
from soulread.llm.architecture import replaced, text_config, unhandled_setting
from soulread.llm.token_tree import ROOT, TokenTree

if TYPE_CHECKING:
    from soulread.llm.tree_model import Batch, TreeModel

# The most that any token's log-probability may differ in float32.
TOLERANCE = 0.005
# Total variation between the tree's probabilities and a plain forward pass that bfloat16 can explain.
AGREEMENT = 0.15
# A real sliding window is thousands of tokens. The check shortens it, so that a short text outgrows it.
WINDOW = 4
BRANCHES = ("One, two, buckle my shoe,", "One, two, three, four,")
HALF = (torch.bfloat16, torch.float16)

NewBatch = Callable[["TreeModel"], "Batch"]


@torch.no_grad()
def check_against_plain_pass(lm: "TreeModel", new_batch: NewBatch) -> None:
    refusal = f"{lm.model.name_or_path} cannot share prompt prefixes, which soulread relies on"
    advice = "Choose another model, or serve this one and use `soulread tabulate --url`."
    if setting := unhandled_setting(lm.model):
        raise SoulreadError(f"{refusal}: its {setting} is not supported. {advice}")
    try:
        variation, gap = _variation_as_loaded(lm, new_batch), float32_gap(lm, new_batch)
    except (torch.OutOfMemoryError, MemoryError):
        raise
    except Exception as error:  # An architecture that does not fit may fail in any way.
        cause = (str(error).strip() or type(error).__name__).splitlines()[0]
        raise SoulreadError(f"{refusal}: {cause.rstrip('.')}. {advice}") from None
    if not (gap <= TOLERANCE and variation <= AGREEMENT):  # NaN fails too.
        size = f"{variation:.2g} in total variation" if gap <= TOLERANCE else f"{gap:.2g} in log-probability"
        raise SoulreadError(f"{refusal}: it differs from a plain forward pass by {size}. {advice}")


def _variation_as_loaded(lm: "TreeModel", new_batch: NewBatch) -> float:
    """In the model's own precision. These nodes stay in `lm`, and checkpoints' trees begin with them."""
    ends = [lm.append(ROOT, text) for text in BRANCHES]
    ours = new_batch(lm).next_log_probs(ends)[-1].exp()
    return float((ours - _plain_pass(lm, ends[-1])[-1].exp()).abs().sum() / 2)


def float32_gap(lm: "TreeModel", new_batch: NewBatch) -> float:
    """The largest difference in any log-probability along a branch that is run after another one."""
    lm = copy.copy(lm)
    lm.tree, lm.frozen = TokenTree(), {}
    first, second = (lm.append(ROOT, text) for text in BRANCHES)
    with _InFloat32(), replaced(text_config(lm.model), "sliding_window", WINDOW):
        batch = new_batch(lm)
        batch.prepare([first])
        ours = batch.next_log_probs(lm.tree.between(ROOT, second))
        return float((ours - _plain_pass(lm, second)).abs().max())


def _plain_pass(lm: "TreeModel", end: int) -> Tensor:
    tokens = [lm.tree.tokens[node] for node in lm.tree.between(ROOT, end)]
    with lm.autocast():
        logits = lm.model(torch.tensor([tokens], device=lm.model.device), use_cache=False).logits
    return logits[0].log_softmax(-1, dtype=torch.float32)


class _InFloat32(TorchFunctionMode):
    """Widens each 16-bit weight as it is used, so that the model is neither changed nor held twice."""

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        if func.__name__ == "__get__":  # An attribute, such as dtype or shape.
            return _widened(func(*args))
        return func(*map(_widened, args), **{name: _widened(value) for name, value in (kwargs or {}).items()})


def _widened(value: Any) -> Any:
    if isinstance(value, Tensor) and value.dtype in HALF:
        return value.float()
    return torch.float32 if isinstance(value, torch.dtype) and value in HALF else value
