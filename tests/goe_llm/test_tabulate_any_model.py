import json
import math
import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest

import soulread
from soulread.commands.tabulate import bootstrap_ci95
from soulread.core.errors import SoulreadError
from soulread.llm.chat import Token
from soulread.training.goe_llm.tables import probability_table
from soulread.training.goe_llm.tabulate_chat import action_chances


def tokens(*texts, at, alternatives):
    logs = {text: math.log(chance) for text, chance in alternatives.items()}
    return [Token(text, -0.1, logs if index == at else {text: -0.1}) for index, text in enumerate(texts)]


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        (
            tokens(
                "<answer>",
                "[",
                "bet",
                "]",
                at=2,
                alternatives={"bet": 0.5, "Bet": 0.1, "ch": 0.2, "call": 0.1},
            ),
            {"check": 0.2, "bet": 0.6},
        ),
        (
            tokens(
                "<answer>",
                "[b",
                "et]",
                at=1,
                alternatives={"[b": 0.6, "[check]": 0.3, "[better": 0.05, "[": 0.05},
            ),
            {"check": 0.3, "bet": 0.6},
        ),
        (tokens("I", " bet", at=1, alternatives={" bet": 1}), {"check": 0, "bet": 0}),
    ],
)
def test_alternatives_are_shared_among_the_legal_actions(reply, expected):
    assert action_chances(reply, ("check", "bet")) == pytest.approx(expected)


def test_the_interval_narrows_with_the_root_of_the_samples(kuhn):
    table = probability_table(
        [{"situation": s.key, **dict.fromkeys(s.legal, 0.5)} for s in kuhn.game.situations]
    )
    few, many = (bootstrap_ci95(kuhn.game, table, "sampled", samples) for samples in (100, 1600))
    assert few / many == pytest.approx(4, rel=0.25)


def test_a_local_model_that_never_answers_is_as_exploitable_as_random_play(tiny_model, tmp_path):
    result = soulread.tabulate("kuhn_poker", tiny_model(), tmp_path / "p.json", style="bluff")
    assert result == {"exploitability": pytest.approx(11 / 24), "ci95": 0, "invalid_share": 1}
    assert json.loads((tmp_path / "p.json").read_text())["policy"]["0"] == {"check": 0.5, "bet": 0.5}


@pytest.mark.slow
def test_a_real_server_is_sampled_once_and_a_failure_writes_nothing(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setenv("no_proxy", "127.0.0.1," + os.environ.get("no_proxy", ""))
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    model, out = "HuggingFaceTB/SmolLM2-135M-Instruct", tmp_path / "p.json"
    options = {"url": f"http://127.0.0.1:{port}/v1", "max_reply_tokens": 4, "concurrency": 2}
    command = [
        Path(sys.executable).with_name("transformers"),
        "serve",
        model,
        "--host",
        "127.0.0.1",
        "--port",
    ]
    with subprocess.Popen(
        [*command, str(port)], env=os.environ | {"HF_HUB_DISABLE_UPDATE_CHECK": "1"}
    ) as server:
        try:
            with pytest.raises(SoulreadError, match="gives no log-probabilities"):
                soulread.tabulate("kuhn_poker", model, out, **options)
            assert not out.exists()
            first = soulread.tabulate("kuhn_poker", model, out, samples=2, **options)
        finally:
            server.kill()
    assert first["invalid_share"] == 1  # Four tokens cannot hold an answer.
    assert soulread.tabulate("kuhn_poker", model, out, samples=2, **options) == first
