"""Our writer of dvc.lock against DVC's own."""

import shutil

import pytest
from dvc.repo import Repo
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from soulread.settings.editing import round_trip_yaml
from soulread.workflow.running.budget import Budget, model_params, model_threads
from soulread.workflow.running.dvc_adapter import DvcAdapter

STAGES = ["check_params", "deal", "check_deal", "train", "holdem_side", "report"]
AWKWARD = f"""notes:
  nothing: null
  rate: 1.0e-05
  words: {"a long sentence, é, " * 12}that is folded
  lines: "one\\ntwo"
  lists: [[], {{}}, [1, null, "no"]]
"""


@pytest.fixture
def reproduced(toy, shell):
    (toy.root / "params.yaml").write_text((toy.root / "params.yaml").read_text() + AWKWARD)
    toy.edit("params: [learner]", "params: [learner, notes]", "dvc.yaml")
    shell("dvc", "repro", cwd=toy.root)
    return shutil.copy(toy.root / "dvc.lock", toy.control)


def test_stages_that_end_in_any_order_give_the_lock_of_dvc_repro(toy, reproduced, monkeypatch):
    monkeypatch.chdir(toy.root)
    round_trip_yaml()  # It once changed how every writer in the process spells null.
    expected, lock = (toy.control / "dvc.lock").read_bytes(), toy.root / "dvc.lock"

    @settings(max_examples=4, suppress_health_check=list(HealthCheck))
    @given(st.permutations(STAGES), st.booleans())
    def check(order, from_nothing):
        if from_nothing:
            lock.unlink()
        with Repo(str(toy.root)) as repo, repo.lock:
            dvc = DvcAdapter(repo, [])
            for name in order:
                dvc.record(name)
        assert lock.read_bytes() == expected

    check()


def test_options_that_change_rounding_become_params(monkeypatch):
    params = {"llm": {"threads": 3}}
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "0")
    assert model_params(params, 0, 2) == {"+llm.threads": 2, "+llm.device": "cpu"}
    assert model_params(params, 1, None) == {}
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    assert model_params(params, 0, None) == {}
    assert [model_threads(p) for p in (params, {"llm": {}}, {"llm": {"threads": "two"}})] == [3, 1, 1]
    assert Budget(2, [], 3).take(True).threads == 2
