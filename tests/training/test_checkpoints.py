import errno
import os
import shutil
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays, scalar_dtypes

from soulread.core import provenance
from soulread.core.checkpoints import Checkpoints, Schedule
from soulread.core.errors import SoulreadError
from soulread.core.jobs import training_job
from soulread.core.state import read_state, write_state

LEAVES = st.none() | st.booleans() | st.integers() | st.floats() | st.text() | arrays(scalar_dtypes(), (2, 3))
KEYS = st.integers() | st.sampled_from(["items", "array", "index", ""])
TREES = st.recursive(
    LEAVES, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3)
)


def walk(checkpoints, stop=None):
    """A random walk of ten steps. Returns where it ended, and the steps that this call took."""
    rng, place, taken = np.random.default_rng(0), np.zeros(3), []
    for step in checkpoints.steps("walk", 10, (rng, place)):
        if step == stop:
            break
        place += rng.normal(size=3)
        taken.append(step)
    return place.tolist(), taken


END = np.random.default_rng(0).normal(size=(10, 3)).cumsum(axis=0)[-1].tolist()


@pytest.fixture
def every_step(tmp_path):
    return Checkpoints(tmp_path / "kept", Schedule(0))


@given(TREES)
def test_any_state_comes_back_as_it_was(tmp_path_factory, tree):
    path = tmp_path_factory.getbasetemp() / "state.npz"
    write_state(path, tree)
    np.testing.assert_equal(read_state(path), tree)
    assert repr(read_state(path)) == repr(tree)


@pytest.mark.parametrize("stop", [0, 1, 9, 10])
def test_a_loop_takes_only_the_steps_that_are_left(every_step, stop):
    walk(every_step, stop)
    assert walk(every_step) == (END, list(range(stop, 10)))


def test_by_default_a_short_loop_is_saved_only_at_its_end(tmp_path):
    checkpoints = Checkpoints(tmp_path / "kept", Schedule())
    walk(checkpoints, 5)
    assert [walk(checkpoints) for _ in range(2)] == [(END, list(range(10))), (END, [])]


def test_a_full_disk_keeps_the_last_checkpoint_and_the_run(every_step, monkeypatch, capsys):
    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    walk(every_step, 4)
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        assert walk(every_step)[0] == END
    assert "No space left" in capsys.readouterr().err
    assert [path.name for path in every_step.folder.iterdir()] == ["walk.npz"]
    assert walk(every_step) == (END, list(range(4, 10)))


def test_a_folder_that_cannot_be_made_does_not_stop_the_run(every_step, capsys):
    every_step.folder.write_text("a file")
    assert walk(every_step)[0] == END
    assert "without a new checkpoint" in capsys.readouterr().err


@pytest.mark.parametrize("damage", ["empty", "cut short", "one bit"])
def test_a_damaged_checkpoint_is_not_used(every_step, damage, capsys):
    place, _ = walk(every_step, 4)
    file = every_step.folder / "walk.npz"
    content = bytearray(file.read_bytes())
    content[content.index(np.array(place).tobytes())] ^= 1
    file.write_bytes({"empty": b"", "cut short": file.read_bytes()[:-30], "one bit": content}[damage])
    assert walk(every_step) == (END, list(range(10)))
    assert "cannot be read" in capsys.readouterr().err


def test_pickles_are_neither_written_nor_read(every_step, capsys):
    with pytest.raises(ValueError, match="allow_pickle"):
        write_state(every_step.folder / "walk.npz", np.array([{}]))
    np.savez(every_step.folder / "walk.npz", index=np.array([{}]))
    assert every_step.load("walk") is None
    assert "allow_pickle" in capsys.readouterr().err


class TestJob:
    @pytest.fixture(autouse=True)
    def stopped_at_step_4(self, own_settings, monkeypatch, tmp_path):
        monkeypatch.setenv("WANDB_MODE", "disabled")
        monkeypatch.setenv("SOULREAD_CHECKPOINT_SECONDS", "0")
        monkeypatch.setattr(provenance, "__file__", str(tmp_path / "package" / "core" / "provenance.py"))
        for name in (
            "stages/walk.py",
            "stages/_paths.py",
            "data/rows",
            "package/llm/head.py",
            "package/cli/a.py",
        ):
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_text("1")
        with pytest.raises(KeyboardInterrupt), self.job() as job:
            walk(job.checkpoints, 4)
            raise KeyboardInterrupt

    def job(self, rate=0.1):
        return training_job("walk", "stages/walk.py", {"rate": rate}, [Path("data")])

    def first_step(self, **params):
        with self.job(**params) as job:
            return walk(job.checkpoints)[1][0]

    @pytest.mark.parametrize(
        ("edited", "first"),
        [
            ("package/cli/a.py", 4),
            ("package/llm/head.py", 0),
            ("stages/walk.py", 0),
            ("stages/_paths.py", 0),
            ("data/rows", 0),
            ("data/more", 0),
        ],
    )
    def test_other_code_or_data_starts_again(self, edited, first):
        Path(edited).write_text("2")
        assert self.first_step() == first

    def test_another_release_of_a_library_starts_again(self, monkeypatch):
        monkeypatch.setattr(provenance, "version", lambda _: "99")
        assert self.first_step() == 0

    def test_other_params_start_again_and_leave_the_checkpoint_for_its_own(self):
        assert [self.first_step(rate=0.2), self.first_step()] == [0, 4]
        assert not list(Path(".checkpoints").iterdir())

    def test_the_folder_can_be_elsewhere(self, monkeypatch):
        monkeypatch.setenv("SOULREAD_CHECKPOINTS", str(shutil.move(".checkpoints", "big disk")))
        assert self.first_step() == 4

    @pytest.mark.parametrize("seconds", ["soon", "-1", "nan"])
    def test_a_bad_interval_is_named(self, monkeypatch, seconds):
        monkeypatch.setenv("SOULREAD_CHECKPOINT_SECONDS", seconds)
        with pytest.raises(SoulreadError, match="SOULREAD_CHECKPOINT_SECONDS must be a number"):
            self.first_step()


def test_data_goes_by_the_hashes_that_dvc_gives(tmp_path):
    from dvc.repo import Repo

    for name in ("folder/b.json", "folder/b/é.json", "folder/B", "file"):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(name.encode() + b"\r\n")
    with Repo.init(str(tmp_path), no_scm=True) as repo:
        for stage in repo.add(["folder", "file"]):
            assert provenance.content_hash(Path(stage.outs[0].fs_path)) == stage.outs[0].hash_info.value
