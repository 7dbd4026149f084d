import json
from types import SimpleNamespace

import pytest
import torch

import soulread
from soulread.commands.gpu_checks import compare_with_cpu, write_tiny_job
from soulread.llm.loading import default_device, fastest_dtype
from soulread.training.goe_llm.trainers.verl import read_curves


def test_the_paper_preset_stops_at_once_without_a_gpu(shell, tmp_path):
    soulread.init(tmp_path, "paper")
    (tmp_path / "nvidia-smi").write_text("#!/bin/sh\necho No devices were found\n")
    (tmp_path / "nvidia-smi").chmod(0o755)
    done = shell("sh", "-c", 'PATH="$PWD:$PATH" dvc repro', cwd=tmp_path, expect=255)
    assert "needs an NVIDIA GPU" in done.stderr and done.stdout.count("Running stage") == 1


def test_the_device_check_passes_on_the_device_at_hand(tmp_path):
    assert compare_with_cpu(write_tiny_job(tmp_path), tmp_path, default_device())["result"] == "passed"


def test_curves_join_the_logs_of_a_killed_and_a_resumed_run(tmp_path):
    def line(step, reward, **more):
        return json.dumps({"step": step, "data": {"critic/score/mean": reward, **more}}) + "\n"

    (tmp_path / "0").write_text(line(1, 0.1) + line(2, 0.2) + line(3, 0.3)[:20])
    (tmp_path / "1").write_text(line(2, 0.25, **{"val-aux/soulread/kuhn_poker/valid_format/mean@1": 0.9}))
    curves = read_curves([tmp_path / "0", tmp_path / "1"])
    assert curves["reward"].tolist() == [0.1, 0.25]
    assert curves["valid_format"].tolist() == pytest.approx([float("nan"), 0.9], nan_ok=True)


@pytest.mark.parametrize(("generation", "dtype"), [(7, torch.float32), (8, torch.bfloat16)])
def test_a_gpu_that_only_emulates_bfloat16_gets_float32(monkeypatch, generation, dtype):
    """torch's own function decides, for a V100 and an A100, both of which can hold such a tensor."""
    monkeypatch.setattr(torch.version, "cuda", "13.0")
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "current_device", lambda: 0)
    monkeypatch.setattr(torch.cuda, "get_device_properties", lambda _: SimpleNamespace(major=generation))
    monkeypatch.setattr(torch.cuda, "_check_bf16_tensor_supported", lambda _: True)
    assert torch.cuda.is_bf16_supported()
    assert fastest_dtype("cuda") == dtype
