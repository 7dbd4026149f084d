"""vLLM's real server on a CPU, against the same weights run by transformers."""

import json
import sys
import time

import pytest
from transformers import GenerationConfig

import soulread
from tests.served_model import RARELY, chances_in, train_rare_bluffer

pytestmark = [pytest.mark.slow, pytest.mark.verl]

PORT = 8000
URL = f"http://127.0.0.1:{PORT}/v1"
# The defaults in generation_config.json of Qwen2.5's instruction-tuned models.
QWEN = {"do_sample": True, "temperature": 0.7, "top_p": 0.8, "top_k": 20, "repetition_penalty": 1.05}
POST = """
import httpx, json, sys
print(httpx.post(sys.argv[1] + "/chat/completions", json=json.loads(sys.argv[2]), timeout=600).text)
"""


@pytest.fixture(scope="module")
def folder(verl_python, kuhn, tmp_path_factory):
    folder = tmp_path_factory.mktemp("served")
    train_rare_bluffer(kuhn.game, folder)
    GenerationConfig.from_pretrained(folder, **QWEN).save_pretrained(folder)
    return folder


@pytest.fixture(scope="module")
def server(loopback, serve_vllm, folder, tmp_path_factory):
    """It sends thoughts apart from the reply, and log-probabilities for both."""
    log = tmp_path_factory.mktemp("vllm") / "server.log"
    flags = ["--served-model-name", "tiny", "--reasoning-parser", "olmo3"]
    with (
        log.open("w") as file,
        serve_vllm(loopback, folder, PORT, *flags, stdout=file, stderr=file) as process,
    ):
        try:
            deadline = time.monotonic() + 900
            while "Application startup complete" not in log.read_text():
                assert process.poll() is None and time.monotonic() < deadline, log.read_text()[-5000:]
                time.sleep(0.5)
            yield loopback
        finally:
            process.terminate()


@pytest.fixture(scope="module")
def exact(folder, tmp_path_factory):
    out = tmp_path_factory.mktemp("local") / "policy.json"
    return soulread.tabulate("kuhn_poker", str(folder), out, max_reply_tokens=24), chances_in(out)


@pytest.fixture
def command(server, tmp_path):
    def run(*words, cwd=tmp_path):
        options = ["--max-reply-tokens", 24, "--json"]
        done = server.run("soulread", *words, *options, cwd=cwd, XDG_CACHE_HOME=str(tmp_path))
        assert "does not take" not in done.stderr
        return json.loads(done.stdout)

    return run


@pytest.fixture
def tabulate(command, tmp_path):
    words = ["tabulate", "kuhn_poker", "--model", "tiny", "--url", URL, "--out", "policy.json"]
    return lambda *more: (command(*words, *more), chances_in(tmp_path / "policy.json"))


def test_log_probabilities_give_the_models_own_policy(tabulate, exact):
    found, served = tabulate()
    # The local model computes in bfloat16 where the processor has it.
    assert served == pytest.approx(exact[1], abs=0.02)
    assert found == pytest.approx(exact[0], abs=0.02)


def test_samples_keep_the_rare_actions(tabulate, exact):
    _, sampled = tabulate("--samples", 50, "--allow-unanswered")
    rare = (exact[1] > 0) & (exact[1] < 0.5)
    assert exact[1][rare] == pytest.approx([RARELY] * 12, abs=0.05)
    # The mean of 600 draws, with a standard error of 0.014.
    assert sampled[rare].mean() == pytest.approx(exact[1][rare].mean(), abs=0.06)


def test_with_top_p_left_to_the_server_it_never_bluffs(server, tmp_path):
    """The control of the test above: Qwen's defaults are in force."""
    question = [{"role": "user", "content": "You hold J.\nActions: check, bet."}]
    request = {"model": "tiny", "messages": question, "max_tokens": 24, "temperature": 1, "n": 50}
    request["repetition_penalty"] = 1  # The prompt names `check`, so a penalty could push it under top_p.
    done = server.run(sys.executable, "-c", POST, URL, json.dumps(request), cwd=tmp_path)
    replies = [choice["message"] for choice in json.loads(done.stdout)["choices"]]
    assert {(reply["reasoning"], reply["content"][:16]) for reply in replies} == {("J", "<answer>[check]<")}


def test_the_served_model_plays_a_match_as_it_was_taught(command, request):
    agents = ["--agent", f"tiny@{URL}", "tests.kings_only:KingsOnly", "--temperature", 0]
    schedule = ["--opponent", "random", "--hands", 6, "--matches", 4]
    served, direct = command("benchmark", "kuhn_poker", *agents, *schedule, cwd=request.config.rootpath)
    assert (served["invalid_replies"], served["by_hand"]) == (0, direct["by_hand"])
    assert served["replies"] >= 48


def test_the_server_listens_on_this_machine_alone_and_calls_no_other(server):
    assert {host for host, _ in server.listening() if not host.is_loopback} == set()
    assert server.unroutable() == 0
