"""`tabulate` against a server that fails in the ways that real ones do."""

import json
import math
import signal
import subprocess
import sys
import threading

import pytest

import soulread
from soulread.core.errors import SoulreadError
from tests.scripted_server import scripted_server


def completion(content, finish_reason="stop", logprob=-0.25, other=-math.inf, **message):
    def entry(token):
        top = [{"token": token, "logprob": logprob}, {"token": "?", "logprob": other}]
        return {"token": token, "logprob": logprob, "top_logprobs": top}

    tokens = [entry(token) for token in (content or "").partition("[") if token]
    choice = {"message": {"content": content, **message}, "finish_reason": finish_reason}
    return json.dumps({"choices": [choice | {"logprobs": {"content": tokens}}]})


def passive(prompt, **options):
    return completion(f"<answer>[{'fold' if 'fold' in prompt else 'check'}]", **{"logprob": 0} | options)


@pytest.fixture
def server(tmp_path, monkeypatch):
    """Answers with `server.reply(prompt)`."""
    with scripted_server(monkeypatch, tmp_path / "cache") as server:
        server.respond = lambda request: server.reply(request["messages"][-1]["content"])
        server.out = tmp_path / "p.json"
        server.cached = lambda: list(tmp_path.glob("cache/soulread/replies/*.json"))
        server.tabulate = lambda **more: soulread.tabulate(
            "kuhn_poker", "m", server.out, url=server.url, concurrency=1, **more
        )
        yield server


@pytest.mark.parametrize("samples", [0, 1])
@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (completion(""), "empty reply"),
        (completion(None), "empty reply"),
        (completion("<think>Well", "length"), "cut off"),
        (completion("<answer>[", "length"), "cut off"),
        (completion(None, "length", reasoning="Well"), "only reasoning"),
        (completion("\n", reasoning_content="<answer>[bet]"), "only reasoning"),
    ],
    ids=["empty", "null", "thought", "bracket", "reasoning", "reasoning_content"],
)
def test_an_unanswered_reply_is_neither_scored_nor_cached(server, body, cause, samples):
    server.reply = lambda _: body
    with pytest.raises(SoulreadError, match=f"{cause}.*--max-reply-tokens from 20"):
        server.tabulate(samples=samples)
    assert not server.out.exists()
    assert not server.cached()


def test_a_few_unanswered_replies_stop_it_unless_they_are_allowed(server, capsys):
    server.reply = lambda prompt: next(replies, None) or passive(prompt, finish_reason="length")
    replies = iter([completion("Hm", "length")])
    assert server.tabulate(allow_unanswered=True)["invalid_share"] == pytest.approx(1 / 12)
    assert "1 unanswered" in capsys.readouterr().err
    assert len(server.cached()) == 11
    replies = iter([completion("Hm", "length")])
    with pytest.raises(SoulreadError, match="--allow-unanswered"):
        server.tabulate()
    # A player who always checks and folds loses the ante in every hand.
    assert server.tabulate() == {"exploitability": pytest.approx(1), "ci95": 0, "invalid_share": 0}


def test_a_model_that_finishes_every_reply_in_the_wrong_form_is_refused(server):
    server.reply = lambda _: completion("I would rather not gamble.")
    with pytest.raises(SoulreadError, match=r"never answered.*--prompt full"):
        server.tabulate(allow_unanswered=True)


def test_cached_replies_that_may_have_been_cut_off_are_asked_again(server):
    server.reply = passive
    expected = server.tabulate()
    for file, text in zip(server.cached(), ["", "<think>Well"], strict=False):
        file.write_text(json.dumps([{"text": text, "tokens": None}]))  # As 0.1.0 stored them.
    assert server.tabulate() == expected


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        (lambda prompt: passive(prompt, logprob=-math.inf), "impossible log-probability: -inf"),
        (lambda prompt: passive(prompt, logprob=math.nan), "impossible log-probability: nan"),
        (lambda prompt: passive(prompt, logprob=1000), "impossible log-probability: 1000"),
        (lambda prompt: passive(prompt, other=10**400), "impossible log-probability: inf"),
        (lambda prompt: passive(prompt, other=0), "add up to 2"),
        (lambda prompt: passive(prompt).replace('"token": "["', '"token": "("'), "no log-probabilities"),
        (lambda _: '{"choices": ' + "[" * 100_000, "not answer with a chat completion"),
        (lambda _: " " * 9 * 2**20, "over the limit of 8 MiB"),
    ],
)
def test_a_broken_response_gets_one_message(server, reply, message):
    server.reply = reply
    with pytest.raises(SoulreadError, match=message):
        server.tabulate()


def test_the_output_is_checked_first_and_is_no_file_of_the_model(tmp_path):
    (base := tmp_path / "base").mkdir()
    (base / "config.json").write_text("{}")
    (tmp_path / "tuned.json").write_text(json.dumps({"format": 1, "base": str(base)}))
    for out in (tmp_path / "tuned.json", base / "config.json", base / "config.json" / "p.json", base):
        with pytest.raises(SoulreadError, match="Cannot write"):
            soulread.tabulate("kuhn_poker", str(tmp_path), out)


@pytest.mark.slow
def test_ctrl_c_ends_the_command_while_the_server_hangs(server):
    asked, released = threading.Event(), threading.Event()

    def hang(_):
        asked.set()
        released.wait()
        return ""

    server.reply = hang
    options = ["kuhn_poker", "--model", "m", "--url", server.url, "--out", server.out]
    with subprocess.Popen(
        [sys.executable, "-m", "soulread", "tabulate", *options],
        stderr=subprocess.PIPE,
        text=True,
        # A shell's background jobs ignore the signal, and pass that on.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as command:
        try:
            assert asked.wait(120)
            command.send_signal(signal.SIGINT)
            errors = command.communicate(timeout=20)[1]
        finally:
            command.kill()
            released.set()
    assert errors.split()[-1] == "Aborted!"
    assert "Traceback" not in errors
    assert not server.out.exists()
