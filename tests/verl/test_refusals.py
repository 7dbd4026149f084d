"""What verl would fail on late, or wait for, is refused before it starts."""

import re
from pathlib import Path

import pytest
import transformers
from hypothesis import given
from hypothesis import strategies as st

from soulread.commands.gpu_checks import GRPO, tiny_limits, write_tiny_job
from soulread.core.errors import SoulreadError
from soulread.core.params import param, template_root
from soulread.llm.loading import save_tuned
from soulread.training.goe_llm.config import RecipeConfig, VerlConfig
from soulread.training.goe_llm.trainers.verl import train_with_verl
from soulread.training.goe_llm.trainers.verl_config import check_batches
from soulread.training.goe_llm.trainers.verl_machine import require_verl, visible_gpus
from soulread.training.goe_llm.trainers.verl_memory import GIB, KEPT, Shape, check_memory, estimate

PAPER = param("verl", VerlConfig).model_copy(update={"python": "false"})
TOKENS = 1024 + 512  # The paper's longest prompt and reply.
# What nvidia-smi shows for cards that are sold as 80, 48 and 24 GB.
LARGE, MEDIUM, SMALL = (mebibytes * 2**20 for mebibytes in (81_559, 46_068, 24_564))
SIZES = (
    "hidden_size",
    "intermediate_size",
    "num_hidden_layers",
    "num_attention_heads",
    "num_key_value_heads",
)
QWEN = {1.54: (1536, 8960, 28, 12, 2), 3.09: (2048, 11008, 36, 16, 2), 7.62: (3584, 18944, 28, 28, 4)}


@pytest.fixture(scope="module")
def shapes():
    """The `paper` preset's three models, by their billions of parameters."""

    def config(billions):
        ends = {"vocab_size": 152_064 if billions > 7 else 151_936, "tie_word_embeddings": billions < 7}
        return transformers.Qwen2Config(**dict(zip(SIZES, QWEN[billions], strict=True)), **ends)

    return {billions: Shape.of(config(billions)) for billions in QWEN}


@pytest.fixture
def gpus(tmp_path, monkeypatch):
    def show(*lines):
        (tmp_path / "nvidia-smi").write_text("#!/bin/sh\n" + "".join(f"echo '{line}'\n" for line in lines))
        (tmp_path / "nvidia-smi").chmod(0o755)

    monkeypatch.setenv("PATH", str(tmp_path), prepend=":")
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)
    show("0, GPU-aaaa, 81559, 580.65.06", "1, GPU-bbbb, 24564, 580.65.06")
    return show


def changed(**changes):
    return PAPER.model_copy(update=changes)


def test_the_papers_models_fit_two_large_gpus(shapes):
    for billions, shape in shapes.items():
        assert shape.parameters / 1e9 == pytest.approx(billions, abs=0.005)
        check_memory(shape, PAPER, TOKENS, LARGE)
    check_memory(shapes[3.09], PAPER, TOKENS, MEDIUM)
    check_batches(param("recipes.paper", RecipeConfig).grpo, PAPER, rows=51_200)


def test_the_docs_give_the_estimates(shapes):
    for billions, shape in shapes.items():
        need = estimate(shape, PAPER, TOKENS)
        sizes = (need.training, need.beside_vllm, 2 * KEPT * shape.parameters)
        row = " | ".join(f"{size / GIB:.1f}" for size in sizes)
        assert f"B | {row} |" in (template_root() / "docs/gpu.md").read_text(), billions


@pytest.mark.parametrize(
    ("changes", "memory", "message"),
    [
        ({"gpu_memory": 0.9}, LARGE, "verl.gpu_memory is 0.9, but .* keeps 21.2 GiB"),
        ({"gpu_memory": 0.02}, LARGE, "verl.gpu_memory is 0.02, but vLLM needs"),
        ({"micro_batch": 16}, LARGE, "Lower verl.micro_batch"),
        ({}, SMALL, "more GPUs or a smaller model"),
    ],
)
def test_settings_that_would_not_fit_are_refused_with_the_remedy(shapes, changes, memory, message):
    with pytest.raises(SoulreadError, match=message):
        check_memory(shapes[3.09], changed(**changes), TOKENS, memory)
    check_memory(shapes[3.09], changed(**changes, check_memory=False), TOKENS, memory)


@given(st.sampled_from(list(QWEN)), st.integers(80, 200), st.sampled_from([2, 4, 8]))
def test_the_range_that_a_refusal_gives_is_accepted(shapes, billions, gibibytes, count):
    with pytest.raises(SoulreadError) as refusal:
        check_memory(shapes[billions], changed(gpus_per_node=count, gpu_memory=1), TOKENS, gibibytes * GIB)
    for share in map(float, re.search(r"between (\S+) and (\S+)\. ", str(refusal.value)).groups()):
        check_memory(
            shapes[billions], changed(gpus_per_node=count, gpu_memory=share), TOKENS, gibibytes * GIB
        )


@pytest.mark.parametrize(
    ("chosen", "gibibytes"), [("1,0", [24, 80]), ("GPU-bb", [24]), (" 0 ", [80]), ("", []), ("-1", [])]
)
def test_only_visible_gpus_count(gpus, monkeypatch, chosen, gibibytes):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", chosen)
    assert [round(gpu.memory / GIB) for gpu in visible_gpus()] == gibibytes


def test_a_part_of_a_gpu_counts_with_no_known_size(gpus, monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "MIG-cccc")
    assert visible_gpus() == [(None, 580)]


def test_too_few_gpus_are_refused_and_an_old_driver_is_named(gpus, capsys):
    require_verl(PAPER)
    assert not capsys.readouterr().err
    gpus("0, GPU-aaaa, [N/A], 570.124.06")
    with pytest.raises(SoulreadError, match="gpus_per_node is 2, but this machine shows only 1"):
        require_verl(PAPER)
    require_verl(changed(gpus_per_node=1))
    assert "driver is 570" in capsys.readouterr().err


@pytest.fixture(scope="module")
def job(tmp_path_factory):
    folder = tmp_path_factory.mktemp("job")
    save_tuned(folder / "tuned", write_tiny_job(folder), {})
    return folder


@pytest.mark.parametrize(
    ("model", "grpo", "verl", "message"),
    [
        ("model", {"prompts": 512}, {}, "512 prompts, but the mixture has 160"),
        ("model", {}, {"micro_batch": 3}, "64 replies, which 2 GPUs cannot take 3 at a time"),
        ("model", {}, {"micro_batch": 32}, "cannot take 64 at a time"),
        ("model", {}, {"tensor_parallel": 4}, "must divide the 2 GPUs"),
        ("model", {}, {"nodes": 2, "tensor_parallel": 4}, "must divide the 2 attention heads"),
        ("model", {}, {"gpu_memory": 0.9}, "out of memory on a GPU of 24.0 GiB"),
        ("tuned", {}, {}, "needs a whole Hugging Face model"),
    ],
)
def test_the_trainer_refuses_before_it_starts_verl(gpus, job, model, grpo, verl, message):
    grpo = GRPO.model_copy(update=grpo)
    with pytest.raises(SoulreadError, match=message):
        train_with_verl(str(job / model), job, grpo, tiny_limits(), changed(**verl), job / "out", seed=0)


def test_a_stage_that_is_held_to_the_cpu_says_so(job):
    limits = tiny_limits().model_copy(update={"device": "cpu"})
    with pytest.raises(SoulreadError, match=r"llm\.device is cpu"):
        train_with_verl(str(job / "model"), job, GRPO, limits, PAPER, job / "out", seed=0)


@pytest.mark.slow
def test_a_model_from_the_hub_reaches_verl_as_a_folder(gpus, job, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (python := tmp_path / "python").write_text('#!/bin/sh\nprintf "%s\\n" "$@" > arguments; exit 3\n')
    python.chmod(0o755)
    model, config = "HuggingFaceTB/SmolLM2-135M-Instruct", changed(python=str(python), tensor_parallel=1)
    with pytest.raises(SoulreadError, match="status 3"):
        train_with_verl(model, job, GRPO, tiny_limits(), config, job / "out", seed=0)
    (folder,) = re.findall(r'model\.path="(.*)"', Path("arguments").read_text())
    assert {"model.safetensors", "tokenizer.json"} <= {path.name for path in Path(folder).iterdir()}
