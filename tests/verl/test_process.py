"""How verl's programs are run, with a shell script in the place of its Python."""

import time
from pathlib import Path

import psutil
import pytest

from soulread.core.params import param
from soulread.training.goe_llm.config import VerlConfig
from soulread.training.goe_llm.trainers import verl_process


@pytest.fixture
def run(tmp_path, monkeypatch):
    def run(script, state=str):
        (tmp_path / "python").write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / "python").chmod(0o755)
        config = param("verl", VerlConfig).model_copy(update={"python": str(tmp_path / "python")})
        verl_process.run_verl(config, "module", [], state)

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(verl_process, "REMIND_SECONDS", 0.01)
    return run


def test_a_wait_is_reported_and_progress_is_not(run, capsys):
    states = ["starting", "starting", "step 1", "step 2"]

    def state():
        if len(states) < 2:
            Path("done").touch()
        return states.pop(0) if states else str(time.monotonic())

    run("until [ -e done ]; do sleep 0.01; done", state)
    assert capsys.readouterr().err == "No news from verl for 0 min: starting\n"


def test_it_has_a_home_of_its_own_with_the_users_caches(run, tmp_path, monkeypatch):
    (tmp_path / "home/.cache").mkdir(parents=True)
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    run('test -f ~/ray_bootstrap_config.yaml && touch ~/.cache/kept ~/dropped && printf "$HOME" > where')
    assert sorted(path.name for path in (tmp_path / "home").rglob("*")) == [".cache", "kept"]
    assert not Path(Path("where").read_text()).exists()


def test_an_interrupt_stops_all_that_it_started(run):
    def state():
        if Path("pids").exists():
            raise KeyboardInterrupt
        return ""

    with pytest.raises(KeyboardInterrupt):
        run("sleep 600 & echo $$ $! > new; mv new pids; wait", state)
    deadline, pids = time.monotonic() + 60, set(map(int, Path("pids").read_text().split()))
    while any(p.pid in pids and p.info["status"] != "zombie" for p in psutil.process_iter(["status"])):
        assert time.monotonic() < deadline
        time.sleep(0.05)
