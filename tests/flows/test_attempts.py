"""Stages on real DVC, without Prefect. DVC's own status is the judge."""

import logging
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial

import networkx as nx
import pytest
from dvc.repo import Repo

from soulread.core.errors import SoulreadError
from soulread.core.params import read_yaml
from soulread.workflow.running import attempts
from soulread.workflow.running.experiments import save_experiment
from soulread.workflow.running.results import StageResult
from soulread.workflow.running.session import Request, open_session

LOGGER = logging.getLogger(__name__)


@pytest.fixture(autouse=True)
def no_pauses(monkeypatch):
    monkeypatch.setattr(attempts, "RETRY_SECONDS", (0.01, 0.01))


@contextmanager
def session_of(toy, **request):
    with open_session(toy.root, Request(**request), print) as session:
        yield session


def reproduce(session, name, stopping=None):
    stopping, result = stopping or threading.Event(), StageResult(name)
    session.results[name] = result
    attempt = partial(attempts.run_commands, session.dvc, name, session.env, LOGGER, stopping)
    attempts.reproduce(session.dvc, result, attempt, session.request.force, LOGGER, stopping)
    return result


def reproduce_all(session):
    return {name: reproduce(session, name).state for name in nx.topological_sort(session.dvc.graph)}


def stale(toy):
    with Repo(str(toy.root)) as repo:
        return {name.rpartition(":")[2] for name in repo.status()}


def test_the_record_is_the_one_that_dvc_writes(toy, shell):
    with session_of(toy) as session:
        assert set(reproduce_all(session).values()) == {"ran"}
    ours = read_yaml(toy.root / "dvc.lock")
    assert stale(toy) == set()
    (toy.root / "dvc.lock").unlink()
    shell("dvc", "repro", "--force", cwd=toy.root)
    assert read_yaml(toy.root / "dvc.lock") == ours


def test_work_is_skipped_or_restored_and_a_failed_check_is_final(toy):
    for skill, expected in ((2, "ran"), (3, "ran"), (3, "skipped"), (2, "restored")):
        with session_of(toy, targets=["train"], params={"learner.skill": skill}) as session:
            assert reproduce_all(session)["train"] == expected
        assert (toy.root / "reports/curve.csv").read_text().endswith(f"1,{10 * skill}\n")
    assert stale(toy) == {"holdem_side", "report"}
    with session_of(toy, params={"hands": 500}) as session:
        reproduce(session, "deal")
        result = reproduce(session, "check_deal")
    assert (result.state, result.attempts, result.message) == ("failed", 1, "the hands failed a data check.")


@pytest.mark.parametrize(
    ("fault", "state", "tries"),
    [
        ("os.kill(os.getpid(), 9)", "ran", 2),
        ("raise ConnectionResetError('by peer')", "ran", 2),
        ("sys.exit(75)", "ran", 2),
        ("write('params.yaml', Path('params.yaml').read_text().replace('seed: 0', 'seed: 4'))", "ran", 2),
        ("1 / 0", "failed", 1),
        ("refuse('ConnectionError: in a row of the data')", "failed", 1),
        ("sys.exit(0)", "failed", 1),
        ("fault.write_text(once); sys.exit(75)", "failed", 3),
    ],
)
def test_only_a_transient_fault_is_tried_again(toy, fault, state, tries):
    toy.fail_once("deal", fault)
    with session_of(toy) as session:
        result = reproduce(session, "deal")
    assert (result.state, result.attempts, len(toy.calls())) == (state, tries, tries)
    assert ("deal" in stale(toy)) == (state == "failed") == bool(result.message)


def test_peak_memory_is_the_stages_own(toy):
    ballast = b"x" * 300 * 2**20
    with session_of(toy) as session:
        small, large = (reproduce(session, name).peak_mib for name in ("deal", "holdem_side"))
    assert small < 60 and 80 < large < len(ballast) / 2**20


def test_a_stopped_stage_is_not_recorded_even_if_it_exits_0(toy):
    stopping = threading.Event()
    with session_of(toy) as session, ThreadPoolExecutor() as pool, toy.holding("deal") as begun:
        running = pool.submit(reproduce, session, "deal", stopping)
        pids = begun()["pids"]
        stopping.set()
        assert running.result().state == "cancelled" and toy.gone(pids)
    assert (toy.root / "data/hands/total.txt").exists() and "deal" in stale(toy)


def test_a_failed_write_leaves_the_lock_file_whole(toy, monkeypatch):
    def fill_the_disk(data, stream):
        stream.write("schema: '2")
        raise OSError(28, "No space left on device")

    with session_of(toy) as session:
        reproduce(session, "deal")
        before = (toy.root / "dvc.lock").read_text()
        monkeypatch.setattr("dvc.utils.serialize._yaml._dump", fill_the_disk)
        result = reproduce(session, "check_params")
    assert result.state == "failed" and "No space left" in result.message
    assert (toy.root / "dvc.lock").read_text() == before


def test_refused_params_are_taken_back(toy):
    with session_of(toy, preset="smoke", params={"hands": "many"}) as session:
        assert reproduce(session, "check_params").status == 2
    for request in ({"targets": ["trian"]}, {"params": {"seed": 1, "hand": 1}}):
        with pytest.raises(SoulreadError, match="Did you mean"), session_of(toy, preset="smoke", **request):
            pass
    assert toy.git("status", "--porcelain") == ""


def test_an_experiment_holds_what_ran_and_leaves_the_checkout_alone(toy, shell):
    toy.edit("skill: 2", "skill: 5")
    (toy.root / "secret.env").write_text("KEY=1")
    before = toy.git("status", "--porcelain", "--ignored=no")
    for expected in ("ran", "restored"):
        with session_of(toy, targets=["train", "holdem"], params={"hands": 7}, experiment=True) as session:
            assert reproduce_all(session)["train"] == expected
            experiment = save_experiment(session.dvc.root, "Night Run", [])
    assert experiment.name.startswith("night-run-")
    assert toy.git("status", "--porcelain") == before and len(toy.git("worktree", "list").splitlines()) == 1
    assert not (toy.root / "data").exists()
    assert toy.calls("train")[0]["SOULREAD_CHECKPOINTS"] == str(toy.root / ".soulread/checkpoints")
    assert "secret.env" not in toy.git("ls-tree", "--name-only", experiment.commit)

    shell("dvc", "exp", "apply", "night-run", cwd=toy.root)
    assert (toy.root / "models/agent/strength.txt").read_text() == "35"
    assert stale(toy) == {"report"}
