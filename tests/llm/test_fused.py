"""The compiled kernels against torch, at sizes and in types that the tiny models do not reach."""

import numpy as np
import pytest
import torch
from torch.nn import functional

from soulread.llm.fused.functions import Attention, RmsNorm, Swiglu
from soulread.llm.loading import load_model
from soulread.llm.paths import NO_ROW
from soulread.llm.tiny import build_tiny_model
from soulread.llm.token_tree import ROOT
from soulread.llm.tree_model import Batch, TreeModel

# Half a unit in the last place of a bfloat16, so that cutting off its bits in place of rounding fails.
PRECISION = {torch.float32: 1e-5, torch.bfloat16: 2**-8}


def drawn(*shape, dtype=torch.float32, scale=1.0):
    values = np.random.default_rng(shape).normal(0, scale, shape)
    return torch.tensor(values).to(dtype).requires_grad_()


def assert_like(ours, plain, *inputs):
    """In value and gradient. The plain function runs in float64."""
    wide = [tensor.detach().double().requires_grad_() for tensor in inputs]
    found, wanted = ours(*inputs), plain(*wide)
    pull = drawn(found.numel(), dtype=found.dtype).view(found.shape)
    gradients = torch.autograd.grad(found, inputs, pull), torch.autograd.grad(wanted, wide, pull.double())
    for value, exact in [(found, wanted), *zip(*gradients, strict=True)]:
        torch.testing.assert_close(value.double(), exact, rtol=PRECISION[value.dtype], atol=2e-5)


@pytest.mark.parametrize("dtype", PRECISION)
def test_the_norm_and_the_gate_match_torch(dtype):
    assert_like(
        lambda x, weight: RmsNorm.apply(x, weight, 0.01, dtype),
        lambda x, weight: functional.rms_norm(x, weight.shape, weight, 0.01),
        drawn(7, 83),
        drawn(83),
    )
    gate, up = drawn(9, 83, dtype=dtype, scale=30), drawn(9, 83, dtype=dtype)
    assert_like(Swiglu.apply, lambda gate, up: functional.silu(gate) * up, gate, up)


def test_nan_spreads_through_the_gate():
    gate = torch.tensor([torch.nan, 1.0], dtype=torch.bfloat16)
    assert Swiglu.apply(gate, torch.ones_like(gate)).isnan().tolist() == [True, False]


@pytest.mark.parametrize(("heads", "shared"), [(6, 2), (2, 2), (3, 1)])
def test_attention_matches_torch_under_a_mask(heads, shared):
    rng = np.random.default_rng(heads)
    attends = rng.random((11, 37)) < rng.random((11, 1))
    attends[:, 5] = True
    paths = np.where(attends, np.arange(37), NO_ROW).astype(np.int32)

    def plain(*inputs):
        by_head = (tensor.transpose(0, 1) for tensor in inputs)
        mask = torch.from_numpy(attends)
        return functional.scaled_dot_product_attention(*by_head, mask, scale=1, enable_gqa=True).transpose(
            0, 1
        )

    inputs = (
        drawn(11, heads, 32, scale=0.5),
        drawn(37, shared, 32),
        drawn(37, shared * 32).view(37, -1, 32).flip(0),
    )
    assert_like(lambda *tensors: Attention.apply(*tensors, paths), plain, *inputs)


def test_gradients_match_a_plain_pass_with_biases_shared_heads_and_uneven_norms(tmp_path):
    name = build_tiny_model(tmp_path, num_key_value_heads=1, attention_bias=True, mlp_bias=True)
    model, tokenizer = load_model(name, "float32", "cpu")
    for weight in model.parameters():
        if weight.ndim == 1:
            weight.data += drawn(len(weight), scale=0.3).data
    lm = TreeModel(model, tokenizer, 2)
    nodes = lm.tree.between(ROOT, lm.append(ROOT, "Your card: K, you bet"))
    ids, weights = torch.tensor([lm.tree.tokens[node] for node in nodes]), list(lm.trained_weights().values())
    plain = -functional.cross_entropy(model(ids[None, :-1]).logits[0], ids[1:], reduction="sum")
    gradients = (
        torch.autograd.grad(total, weights) for total in (Batch(lm).log_probs(nodes[1:]).sum(), plain)
    )
    torch.testing.assert_close(*gradients, rtol=1e-3, atol=1e-3)
