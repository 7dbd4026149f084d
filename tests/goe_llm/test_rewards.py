import pytest
from hypothesis import given
from hypothesis import strategies as st

from soulread.training.goe_llm.rewards import (
    TAGS,
    compute_score,
    format_reward,
    parse_action,
    reward,
    tag_reward,
)


@pytest.mark.parametrize(
    ("reply", "action", "tags", "form"),
    [
        ("<think>x</think><answer>[bet]</answer>", "bet", 1, 1),
        ("<think>not [check]</think><answer>[bet]</answer>", "bet", 1, 1),
        ("<think>one\ntwo</think>\n<answer> [Call] </answer>\n", "call", 1, 1),
        ("<think>x</think><answer>[bet]</answer></answer>", "bet", 0.75, 0),
        ("<think><answer>[check]</answer></think><answer>[bet]</answer>", "bet", 0.5, 0),
        ("<think>x</think><answer>[bet] or [check]</answer>", "bet", 1, 0),
        ("Sure! <think>x</think><answer>[bet]</answer>", "bet", 1, 0),
        ("<think>still thinking <answer>[bet]</answer>", None, 0.75, 0),
        ("<think>x</think><answer>bet</answer>", None, 1, 0),
        ("[bet]", None, 0, 0),
        ("", None, 0, 0),
    ],
)
def test_replies(reply, action, tags, form):
    assert (parse_action(reply), tag_reward(reply), format_reward(reply)) == (action, tags, form)
    assert reward(reply, "bet") == pytest.approx((action == "bet") + 0.1 * tags + 0.1 * form)


@given(st.lists(st.sampled_from([*TAGS, "[bet]", "[", "]", " ", "\n"]) | st.text(max_size=3)).map("".join))
def test_any_text_gets_a_bounded_score_and_a_formatted_one_names_an_action(reply):
    scores = compute_score(data_source="x", solution_str=reply, ground_truth="bet", extra_info={}, other=1)
    assert 0 <= scores["score"] <= 1.2 + 1e-9
    assert not scores["valid_format"] or parse_action(reply)
