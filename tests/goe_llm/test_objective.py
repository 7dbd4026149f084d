import math

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from soulread.training.goe_llm.objective import (
    clipped_surrogate,
    group_advantages,
    low_variance_kl,
    token_weights,
)


def test_equal_rewards_have_exactly_no_advantage():
    assert not group_advantages(torch.full((1, 8), 1.2, dtype=torch.float32)).any()


def test_a_single_rewarded_sample_has_the_closed_form_advantage():
    advantages = group_advantages(torch.tensor([[1.0, 0, 0, 0]]))
    assert advantages[0].tolist() == pytest.approx([1.5, -0.5, -0.5, -0.5], abs=1e-5)


@given(st.lists(st.sampled_from([0, 0.025, 0.2, 1.1, 1.2]), min_size=2, max_size=64))
def test_advantages_are_standardised(rewards):
    advantages = group_advantages(torch.tensor([rewards], dtype=torch.float32))
    assert float(advantages.mean()) == pytest.approx(0, abs=1e-5)
    assert float(advantages.std()) == pytest.approx(float(len(set(rewards)) > 1), abs=1e-3)


def test_the_kl_estimate_averages_to_the_true_divergence():
    policy, reference = torch.tensor([0.7, 0.2, 0.1]), torch.tensor([0.3, 0.3, 0.4])
    estimate = low_variance_kl(policy.log(), reference.log(), clamp=None) @ policy
    assert float(estimate) == pytest.approx(float(policy @ (policy / reference).log()))


@pytest.mark.parametrize(("clamp", "gradient"), [(None, 1 - math.exp(5)), (10, 0)])
def test_a_clamped_kl_does_not_pull_back(clamp, gradient):
    log_prob = torch.tensor(-6.0, requires_grad=True)
    low_variance_kl(log_prob, torch.tensor(-1.0), clamp).backward()
    assert float(log_prob.grad) == pytest.approx(gradient)


def test_the_clip_binds_only_against_further_gain():
    ratios = torch.tensor([[0.5, 1.0, 1.5]] * 2)
    losses = clipped_surrogate(ratios.log(), torch.zeros(2, 3), torch.tensor([2.0, -2.0]), clip=0.2)
    assert losses.flatten().tolist() == pytest.approx([-1, -2, -2.4, 1.6, 2, 3])


@pytest.mark.parametrize(
    ("averaging", "expected"), [("sequence", [3 / 8, 3 / 8, 1 / 4, 0]), ("token", [3 / 7, 3 / 7, 1 / 7, 0])]
)
def test_token_weights(averaging, expected):
    weights = token_weights(torch.tensor([[True, True], [True, False]]), torch.tensor([3, 1]), averaging)
    assert weights.flatten().tolist() == pytest.approx(expected)
