"""The linear layer for one token, against torch's."""

import copy

import pytest
import torch
from torch import nn

from soulread.llm.one_token import speed_single_tokens


@pytest.mark.parametrize("shape", [(70,), (1, 1, 70), (1, 3, 70)])
def test_a_model_gives_what_it_gave_up_to_rounding(shape):
    with torch.random.fork_rng():
        torch.manual_seed(0)
        plain = nn.Sequential(nn.Linear(70, 33), nn.Linear(33, 5, bias=False)).bfloat16()
        inputs = torch.randn(shape).bfloat16()
    fast = copy.deepcopy(plain)
    speed_single_tokens(fast)
    with torch.inference_mode():
        torch.testing.assert_close(fast(inputs), plain(inputs), atol=0.004, rtol=0.01)
        with pytest.raises(RuntimeError):
            fast(inputs[..., 1:])
