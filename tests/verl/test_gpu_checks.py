"""What `soulread check-gpu` decides, on the device at hand."""

import pandas as pd
import pytest

from soulread.commands import gpu_checks
from soulread.commands.gpu_checks import GRPO, check_local_learning, judge_learning
from soulread.llm.loading import default_device

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def checked(tmp_path_factory):
    """The folder that the checks leave, and their rows. verl is not installed there."""
    folder = tmp_path_factory.mktemp("checks")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        return folder, gpu_checks.run_checks(folder, default_device())


def test_a_sound_machine_passes(checked):
    assert [row["result"] for row in checked[1]] == ["passed", "passed", "skipped"]


def test_a_local_trainer_that_learns_nothing_fails(checked, tmp_path):
    folder = checked[0]
    (tmp_path / "train.parquet").symlink_to(folder / "train.parquet")
    still = GRPO.model_copy(update={"learning_rate": 1e-12})
    assert check_local_learning(str(folder / "warm"), tmp_path, still)["result"] == "failed"


@pytest.mark.parametrize(
    ("model", "reward", "result"),
    [
        ("local", 1.0, "passed"),
        ("warm", 1.0, "failed"),
        ("local", 0.7, "failed"),
        ("local", 0.0, "failed"),
        ("local", float("nan"), "failed"),
    ],
)
def test_both_the_saved_model_and_the_sampled_replies_must_improve(checked, model, reward, result):
    folder, curves = checked[0], pd.DataFrame({"reward": [reward] * GRPO.steps})
    assert (
        judge_learning("verl", str(folder / "warm"), str(folder / model), folder, curves)["result"] == result
    )


def test_a_verl_that_cannot_start_fails_with_its_reason(checked, tmp_path, monkeypatch):
    python = tmp_path / ".venv-verl/bin/python"
    python.parent.mkdir(parents=True)
    python.touch(0o755)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    row = gpu_checks.check_verl_learning(str(checked[0] / "warm"), checked[0])
    assert row["result"] == "failed" and "needs an NVIDIA GPU" in row["detail"]
