"""A real server, llama.cpp's, against the same weights run by transformers."""

import json
import os
import shutil
import socket
import subprocess

import gguf
import numpy as np
import pytest

import soulread
from tests.kings_only import KingsOnly
from tests.served_model import RARELY, chances_in, train_rare_bluffer

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not shutil.which("llama-server"), reason="llama-server is not on the PATH"),
]


def write_gguf(path, model, tokenizer):
    """A Llama model at full precision, in llama.cpp's file format."""
    config, file = model.config, gguf.GGUFWriter(path, "llama")
    file.add_block_count(config.num_hidden_layers)
    file.add_context_length(config.max_position_embeddings)
    file.add_embedding_length(config.hidden_size)
    file.add_feed_forward_length(config.intermediate_size)
    file.add_head_count(config.num_attention_heads)
    file.add_head_count_kv(config.num_key_value_heads)
    file.add_layer_norm_rms_eps(config.rms_norm_eps)
    file.add_rope_freq_base(config.rope_parameters["rope_theta"])

    tokens = tokenizer.convert_ids_to_tokens(range(len(tokenizer)))
    kinds = {True: gguf.TokenType.CONTROL, False: gguf.TokenType.NORMAL}
    merges = json.loads(tokenizer.backend_tokenizer.to_str())["model"]["merges"]
    file.add_tokenizer_model("gpt2")
    file.add_tokenizer_pre("gpt-2")
    file.add_token_list(tokens)
    file.add_token_types([kinds[token in tokenizer.all_special_tokens] for token in tokens])
    file.add_token_merges([" ".join(pair) for pair in merges])
    file.add_eos_token_id(tokenizer.eos_token_id)
    file.add_add_bos_token(False)
    file.add_chat_template(tokenizer.chat_template)

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config.num_hidden_layers)
    for name, weight in model.state_dict().items():
        if name.endswith(("q_proj.weight", "k_proj.weight")):
            # llama.cpp rotates neighbouring dimensions of a head, and transformers its two halves.
            weight = weight.unflatten(0, (-1, 2, config.head_dim // 2)).transpose(1, 2).flatten(0, 2)
        file.add_tensor(names.get_name(name, [".weight"]), weight.numpy())
    file.write_header_to_file()
    file.write_kv_data_to_file()
    file.write_tensors_to_file()
    file.close()


@pytest.fixture(scope="module")
def folder(kuhn, tmp_path_factory):
    folder = tmp_path_factory.mktemp("served")
    write_gguf(folder / "model.gguf", *train_rare_bluffer(kuhn.game, folder))
    return folder


@pytest.fixture
def url(folder, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setenv("no_proxy", "127.0.0.1," + os.environ.get("no_proxy", ""))
    monkeypatch.setenv("SOULREAD_API_KEY", "open-sesame")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = ["llama-server", "--model", folder / "model.gguf", "--host", "127.0.0.1", "--port", str(port)]
    command += ["--top-k", "1", "--top-p", "0.8", "--min-p", "0.3"]  # Each would drop the rare actions.
    with subprocess.Popen([*command, "--offline", "--threads", "1", "--api-key", "open-sesame"]) as server:
        yield f"http://127.0.0.1:{port}/v1"  # The retries wait for the server to start.
        server.kill()


def tabulated(model, out, **options):
    result = soulread.tabulate("kuhn_poker", str(model), out, max_reply_tokens=24, **options)
    return result, chances_in(out)


def test_a_servers_log_probabilities_give_the_models_own_policy(folder, url, tmp_path):
    expected, exact = tabulated(folder, tmp_path / "local.json")
    found, served = tabulated("tiny", tmp_path / "served.json", url=url)
    # Neither random play, which invalid replies would give, nor a pure strategy.
    assert expected["invalid_share"] < 0.2
    assert 0.1 < np.abs(exact[exact > 0] - 0.5).mean() < 0.45
    # The local model computes in bfloat16 where the processor has it.
    assert served == pytest.approx(exact, abs=0.05)
    assert found == pytest.approx(expected, abs=0.02)


def test_samples_keep_the_rare_actions_though_they_outnumber_the_slots(url, tmp_path, capsys):
    _, sampled = tabulated("tiny", tmp_path / "served.json", url=url, samples=40, allow_unanswered=True)
    # The mean of 480 draws, with a standard error of 0.015.
    assert 1 - sampled.max(axis=0).mean() == pytest.approx(RARELY, abs=0.08)
    assert "does not take" not in capsys.readouterr().err


def test_the_served_model_plays_a_match_as_it_was_taught(url):
    options = {"opponents": "random", "hands": 12, "matches": 2, "history": 3, "max_reply_tokens": 24}
    served, _ = soulread.benchmark("kuhn_poker", [f"tiny@{url}", KingsOnly], temperature=0, **options)
    assert (served["invalid_replies"], served["differences"]["KingsOnly"]["chips_per_hand"]) == (0, 0)
    assert served["replies"] >= 48


def test_a_wrong_key_is_named_and_writes_nothing(url, tmp_path, monkeypatch):
    monkeypatch.setenv("SOULREAD_API_KEY", "open-barley")
    with pytest.raises(soulread.SoulreadError, match=r"HTTP 401.*Check the key in SOULREAD_API_KEY"):
        tabulated("tiny", tmp_path / "served.json", url=url)
    assert not (tmp_path / "served.json").exists()
