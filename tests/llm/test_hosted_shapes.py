"""What hosted APIs refuse and how they reply, played by a local server."""

import json
import math

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openai.types.chat import ChatCompletion
from openai.types.chat.completion_create_params import CompletionCreateParamsNonStreaming

import soulread
from soulread.llm.chat import ChatConfig, ChatError, Reply, Request, Token
from soulread.llm.chat_openai import OpenAIChat
from soulread.training.goe_llm.tabulate_chat import action_chances
from tests.scripted_server import says, scripted_server

HELLO = [{"role": "user", "content": "Hello"}]
OPENAI_FIELDS = set(CompletionCreateParamsNonStreaming.__annotations__)
BASIC = {"model", "messages", "max_tokens", "temperature"}


@pytest.fixture
def server(monkeypatch, tmp_path):
    with scripted_server(monkeypatch, tmp_path / "cache") as server:
        server.chat = OpenAIChat(
            ChatConfig(model="m", url=server.url, key_variable="K", attempts=1, timeout=60)
        )
        yield server


def completion(*arguments, **options):
    """In the form that OpenAI's own library accepts."""
    body = says(*arguments, **options) | {"id": "1", "created": 0, "model": "m", "object": "chat.completion"}
    return ChatCompletion.model_validate(body).model_dump_json()


def refusal(message):
    return 400, {"error": {"message": message, "type": "invalid_request_error"}}


def newer_openai(request):
    """It names one fault at a time."""
    if unknown := sorted(set(request) - OPENAI_FIELDS):
        return refusal(f"Unknown parameter: '{unknown[0]}'.")
    if "max_tokens" in request:
        return refusal("'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.")
    if request.get("temperature", 1) != 1:
        return refusal("'temperature' does not support that with this model. Only the default (1) is.")
    for field in ("n", "top_p", "logprobs"):
        if field in request:
            return refusal(f"Unsupported parameter: '{field}' is not supported with this model.")
    return completion(
        "<answer>[fold]" if "fold." in request["messages"][-1]["content"] else "<answer>[check]"
    )


def mistral(request):
    if extra := set(request) - BASIC - {"top_p", "n"}:
        detail = [{"type": "extra_forbidden", "loc": ["body", field]} for field in extra]
        return 422, {"object": "error", "message": {"detail": detail}}
    thought = {"type": "thinking", "thinking": [{"type": "text", "text": "<answer>[bet]"}]}
    return says([thought, {"type": "text", "text": "<answer>"}, {"type": "text", "text": "[check]"}])


def terse(request):
    return (400, "Bad request") if set(request) - BASIC else says("<answer>[check]")


@pytest.mark.parametrize(
    ("api", "fields"),
    [
        (newer_openai, {"model", "messages", "max_completion_tokens", "temperature"}),
        (mistral, BASIC | {"top_p", "n"}),
        (terse, BASIC),
    ],
)
def test_what_a_server_refuses_is_learnt_once_and_said_once(server, capsys, api, fields):
    server.respond, request = api, Request(HELLO, 5, 1.0, n=2)
    assert [reply.text for reply in server.chat.complete(request)] == ["<answer>[check]"] * 2
    server.asked.clear()
    server.chat.complete(request)
    assert len(server.asked) == 2
    assert set(server.asked[0]) == fields
    assert capsys.readouterr().err.count("top_k, min_p, repetition_penalty, so its own defaults") == 1


def test_a_newer_openai_model_is_tabulated_by_sampling(server, tmp_path):
    server.respond, out = newer_openai, tmp_path / "p.json"
    with pytest.raises(ChatError, match=r"'logprobs' is not supported.*--samples 50"):
        soulread.tabulate("kuhn_poker", "m", out, url=server.url)
    # A player who always checks and folds loses the ante in every hand.
    found = soulread.tabulate("kuhn_poker", "m", out, url=server.url, samples=2)
    assert found == {"exploitability": pytest.approx(1), "ci95": 0, "invalid_share": 0}


def test_a_temperature_that_is_needed_is_never_left_out(server, capsys):
    server.respond = newer_openai
    server.chat.complete(Request(HELLO, 5, 0.7))
    assert "does not take temperature" in capsys.readouterr().err
    with pytest.raises(ChatError, match="Only the default"):
        server.chat.complete(Request(HELLO, 5, 0.7, needs_temperature=True))


@pytest.mark.parametrize("quotes", [False, True])
def test_a_limit_on_n_costs_no_sampling_setting(server, capsys, quotes):
    server.respond = lambda request: (400, request if quotes else "Too many") if "n" in request else says("a")
    assert server.chat.complete(Request(HELLO, 5, 1.0, n=2)) == [Reply("a", finish_reason="stop")] * 2
    assert server.asked[-1] == {field: value for field, value in server.asked[0].items() if field != "n"}
    assert not capsys.readouterr().err


def test_a_refusal_for_another_cause_is_passed_on_and_changes_no_later_request(server):
    server.respond = lambda _: refusal("The prompt is too long.")
    with pytest.raises(ChatError, match=r"HTTP 400.*too long"):
        server.chat.complete(Request(HELLO, 5))
    server.respond = lambda _: says("a")
    server.chat.complete(Request(HELLO, 5))
    assert server.asked[-1] == server.asked[0]


def logprobs(*steps):
    """Each step is a token, or the chances of its alternatives with the chosen one first."""
    chances = [step if isinstance(step, dict) else {step: 1} for step in steps]
    tops = [[{"token": text, "logprob": math.log(p)} for text, p in step.items()] for step in chances]
    return {"content": [top[0] | {"top_logprobs": top} for top in tops]}


QUOTE = ("Say ", "<answer>[", {"bet": 0.5, "call": 0.5}, "]? No.", "</think>")


@pytest.mark.parametrize("is_apart", [True, False], ids=["reasoning", "unopened thought"])
def test_an_answer_that_the_reasoning_quotes_is_not_the_one_tabulated(server, tmp_path, is_apart):
    def respond(request):
        passive, active = (
            ("fold", "call") if "fold." in request["messages"][-1]["content"] else ("check", "bet")
        )
        tokens = logprobs(*QUOTE, "<answer>[", {passive: 0.75, active: 0.25}, "]", "<|im_end|>")
        thought, answer = "Say <answer>[bet]? No.", f"<answer>[{passive}]"
        if is_apart:
            return completion(answer, logprobs=tokens, reasoning=thought)
        return completion(f"{thought}</think>{answer}", logprobs=tokens)

    server.respond = respond
    soulread.tabulate("kuhn_poker", "m", tmp_path / "p.json", url=server.url)
    for chances in json.loads((tmp_path / "p.json").read_text())["policy"].values():
        assert chances.get("check", chances.get("fold")) == pytest.approx(0.75)


def test_reasoning_that_quotes_an_answer_and_is_cut_off_is_no_answer(server, tmp_path):
    server.respond = lambda _: completion(
        None, "length", logprobs(*QUOTE[:-1]), reasoning="Say <answer>[bet]"
    )
    with pytest.raises(ChatError, match="only reasoning"):
        soulread.tabulate("kuhn_poker", "m", tmp_path / "p.json", url=server.url)


ASIDES = st.lists(st.sampled_from(["<answer>[", "bet", "]", "</answer>", "<think>", "</think>", " ", "é"]))


@given(reasoning=ASIDES, afterthought=ASIDES)
def test_nothing_before_or_after_the_answer_moves_its_chances(reasoning, afterthought):
    answer = [Token("<answer>[", 0), Token("check", 0, {"check": math.log(0.6), "bet": math.log(0.4)})]
    before, after = (
        [Token(text, 0, {text: 0}) for text in texts] for texts in (reasoning, ["]", *afterthought])
    )
    reply = "".join(token.text for token in answer + after)
    chances = action_chances(before + answer + after, ("check", "bet"), reply)
    assert chances == pytest.approx({"check": 0.6, "bet": 0.4})
