import os
import shutil
from contextlib import suppress

import pytest

from soulread.commands.gpu_checks import GRPO, tiny_limits, write_tiny_job
from soulread.core.errors import SoulreadError
from soulread.core.params import param
from soulread.training.goe_llm.config import VerlConfig
from soulread.training.goe_llm.trainers.verl import train_with_verl
from soulread.training.goe_llm.trainers.verl_checkpoints import LATEST, run_folder


@pytest.fixture(autouse=True)
def root(tmp_path, monkeypatch):
    monkeypatch.setenv("SOULREAD_CHECKPOINTS", str(tmp_path / "checkpoints"))
    return tmp_path / "checkpoints" / "verl"


def save(folder, steps, latest, at=1):
    for step in steps:
        (folder / f"global_step_{step}").mkdir()
    (folder / LATEST).write_text(latest)
    os.utime(folder / LATEST, (at, at))


def cut_short(name, steps=(20,), latest="20", at=1):
    with suppress(KeyboardInterrupt), run_folder(name) as folder:
        if steps:
            save(folder, steps, latest, at)
        raise KeyboardInterrupt
    return folder


def test_the_folder_follows_contents_and_not_paths(root, tmp_path):
    def folder_for(job, seed=0, **changes):
        failing = param("verl", VerlConfig).model_copy(update={"python": "false", "nodes": 2} | changes)
        with pytest.raises(SoulreadError, match="main_ppo stopped with status 1"):
            train_with_verl(str(job / "model"), job, GRPO, tiny_limits(), failing, job / "out", seed)
        (folder,) = root.iterdir()  # One without a checkpoint does not outlast the next run.
        return folder

    here, there = tmp_path / "here", tmp_path / "there"
    write_tiny_job(here)
    shutil.copytree(here, there)
    first = folder_for(here)
    assert folder_for(there, micro_batch=1, gpu_memory=0.2) == first
    others = [folder_for(there, seed=1), folder_for(there, gpus_per_node=4)]
    shutil.copy(there / "validation.parquet", there / "train.parquet")
    others.append(folder_for(there))
    (here / "model" / "model.safetensors").write_bytes(b"other weights")
    assert len({first, *others, folder_for(here)}) == 5


def test_only_the_two_newest_idle_runs_are_kept(root):
    with run_folder("running") as running:
        save(running, [20], "20", at=1)
        idle = [cut_short(number, at=10 + number) for number in range(4)]
        cut_short("never saved", steps=())
        (root / "notes").mkdir()
        with run_folder("new") as new:
            assert set(root.iterdir()) == {running, *idle[2:], new, root / "notes"}
    assert set(root.iterdir()) == {*idle[2:], root / "notes"}


@pytest.mark.parametrize(("latest", "kept"), [("40", ["40"]), ("", ["100"]), ("60", [])])
def test_a_resumed_run_keeps_only_its_last_whole_step(latest, kept):
    cut_short("run", [20, 40, 100], latest)
    with run_folder("run") as folder:
        assert [path.name.rpartition("_")[2] for path in folder.glob("global_step_*")] == kept
        assert [path.read_text() for path in folder.glob(LATEST)] == kept


def test_two_processes_cannot_train_one_run():
    with run_folder("run") as folder:
        with pytest.raises(SoulreadError, match="Another process"), run_folder("run"):
            pass
        assert folder.exists()
