import hashlib
import json
import threading
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
import torch
from transformers import GenerationConfig

from soulread.core.errors import SoulreadError
from soulread.core.params import validate
from soulread.llm.chat import ChatConfig, ChatError, Reply, Request, Token
from soulread.llm.chat_cache import CachedChat, open_chat
from soulread.llm.chat_local import LocalChat
from soulread.llm.chat_openai import OpenAIChat
from soulread.llm.tiny import build_tiny_model

KEY = "made-up-key-for-tests"
HELLO = [{"role": "user", "content": "What is the capital of France?"}]
SETTINGS = {
    "model": "HuggingFaceTB/SmolLM2-135M-Instruct",
    "key_variable": "TEST_KEY",
    "attempts": 4,
    "timeout": 10,
}


def answer(text, **more):
    return 200, {}, json.dumps({"choices": [{"message": {"content": text}, **more}]})


@pytest.fixture
def server(monkeypatch):
    """Answers from `server.script`, and keeps what it was sent in `server.asked`."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            server.asked.append((self.path, self.headers["Authorization"], body))
            status, headers, text = server.script.pop(0)
            if status:  # Otherwise hang up.
                self.send_response(status)
                for header in headers.items():
                    self.send_header(*header)
                self.end_headers()
                self.wfile.write(text.encode())

        def log_message(self, *_):
            pass

    monkeypatch.setenv("TEST_KEY", KEY)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.waits = [], []
        server.config = ChatConfig(url=f"http://127.0.0.1:{server.server_port}/v1/", **SETTINGS)
        server.chat = OpenAIChat(server.config, sleep=server.waits.append)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def test_a_request_leaves_no_sampling_setting_to_the_server(server):
    server.script = [answer("Paris")]
    assert server.chat.complete(Request(HELLO, 5, seed=3)) == [Reply("Paris")]
    body = {"model": SETTINGS["model"], "messages": HELLO, "max_tokens": 5, "temperature": 0}
    body |= {"top_p": 1, "top_k": -1, "min_p": 0, "repetition_penalty": 1, "repeat_penalty": 1}
    assert server.asked == [("/v1/chat/completions", f"Bearer {KEY}", body)]


def test_a_server_that_ignores_n_is_asked_again(server):
    logprobs = {"content": [{"token": "a", "logprob": -1, "top_logprobs": [{"token": "b", "logprob": -2}]}]}
    server.script = [answer("a", logprobs=logprobs), answer("b")]
    replies = server.chat.complete(Request(HELLO, 5, n=2, top_logprobs=1))
    assert replies == [Reply("a", [Token("a", -1, {"b": -2})]), Reply("b")]
    assert [body.get("n") for *_, body in server.asked] == [2, None]


def test_passing_failures_are_retried_after_the_wait_that_was_asked(server):
    long_ago = formatdate(0, usegmt=True)
    server.script = [
        (429, {"Retry-After": "7"}, ""),
        (0, {}, ""),
        (503, {"Retry-After": long_ago}, ""),
        answer("ok"),
    ]
    assert server.chat.complete(Request(HELLO, 5)) == [Reply("ok")]
    assert server.waits == [7, 2, 0]


def test_retries_and_waits_are_bounded(server):
    server.script = [(429, {"Retry-After": "86400"}, "slow down")] * 9
    with pytest.raises(ChatError, match="failed 4 times: HTTP 429 slow down"):
        server.chat.complete(Request(HELLO, 5))
    assert server.waits == [120] * 3


@pytest.mark.parametrize(
    ("response", "message"),
    [
        ((401, {}, f"bad key {KEY}"), "Check the key in TEST_KEY"),
        ((200, {}, "<html>"), "not answer with a chat completion"),
        ((200, {}, '{"choices": []}'), "not answer with a chat completion"),
        (answer(7), "not answer with a chat completion"),
    ],
)
def test_a_lasting_failure_raises_at_once_and_hides_the_key(server, response, message):
    server.script = [response]
    with pytest.raises(ChatError, match=message) as caught:
        server.chat.complete(Request(HELLO, 5))
    assert KEY not in str(caught.value)
    assert not server.waits


def test_the_cache_answers_a_repeat_and_keeps_no_failure(server, tmp_path):
    server.script = [(404, {}, ""), answer("one"), answer("two"), answer("three")]
    with pytest.raises(ChatError):
        CachedChat(server.config, tmp_path).complete(Request(HELLO, 5))
    texts = [
        CachedChat(server.config, tmp_path).complete(Request(HELLO, 5, seed=s))[0].text for s in (0, 1, 0)
    ]
    assert texts == ["one", "two", "one"]
    for file in tmp_path.iterdir():
        assert KEY not in file.read_text()
        file.write_text("{")
    assert CachedChat(server.config, tmp_path).complete(Request(HELLO, 5)) == [Reply("three")]


def test_a_reply_that_was_sampled_at_the_servers_own_settings_is_not_served(server, tmp_path):
    released = {
        "messages": HELLO,
        "max_tokens": 5,
        "temperature": 1.0,
        "seed": 0,
        "n": 1,
        "top_logprobs": None,
    }
    identity = json.dumps([server.config.model, server.config.url, released], sort_keys=True)
    cache = CachedChat(server.config, tmp_path)
    cache.remember(hashlib.sha256(identity.encode()).hexdigest(), [Reply("old")])
    server.script = [answer("new")]
    assert cache.complete(Request(HELLO, 5, 1.0)) == [Reply("new")]


def test_a_local_model_samples_alike_whatever_its_config_says(tmp_path):
    def replies(folder, **defaults):
        model = build_tiny_model(tmp_path / folder)
        GenerationConfig.from_pretrained(model, **defaults).save_pretrained(model)
        chat = LocalChat(model)
        return [chat.complete(Request(HELLO, 12, temperature, n=3)) for temperature in (0.0, 1.0)]

    narrow = {"do_sample": True, "top_k": 2, "top_p": 0.5, "min_p": 0.5, "repetition_penalty": 9.0}
    assert replies("narrow", **narrow) == replies("plain")


def test_a_url_needs_a_scheme():
    with pytest.raises(SoulreadError, match="http://"):
        validate(ChatConfig, {"url": "127.0.0.1:8000", **SETTINGS}, "params")


def test_a_local_model_answers_and_repeats_with_its_seed(tmp_path):
    config = ChatConfig(url=None, **SETTINGS)
    chat, state = open_chat(config), torch.get_rng_state()
    (greedy,) = chat.complete(Request(HELLO, 10, top_logprobs=2))
    assert "Paris" in greedy.text == "".join(token.text for token in greedy.tokens)
    assert all(token.logprob == max(token.alternatives.values()) <= 0 for token in greedy.tokens)
    first, again, other = (chat.complete(Request(HELLO, 4, 2.0, seed, n=2)) for seed in (1, 1, 2))
    assert len(first) == 2
    assert first == again != other
    assert torch.equal(state, torch.get_rng_state())
    cache = CachedChat(config, tmp_path)
    cache.remember("key", [greedy])
    assert cache.recall("key") == [greedy]
