import json
import shutil

import pytest
from dvc.repo import Repo

import soulread
from soulread.core.files import write_json
from soulread.core.machine import RECORDS, record_path, this_machine
from soulread.reporting.machines import gather_machines

STAGE = "matrix@kuhn_poker"


@pytest.fixture
def run_on(workspace, git):
    pipeline = json.loads((workspace / "dvc.yaml").read_text())
    pipeline["stages"]["matrix"]["do"]["outs"].append(record_path(STAGE).as_posix())
    (workspace / "dvc.yaml").write_text(json.dumps(pipeline))

    def run(machine, with_report=False):
        write_json(record_path(STAGE), machine)
        if with_report:
            write_json("reports/machines.json", gather_machines(RECORDS))
        with Repo(str(workspace)) as repo:
            repo.commit(force=True)
        git("add", ".")
        git("commit", "--allow-empty", "-m", "Run")

    return run


@pytest.mark.parametrize("from_git_alone", [False, True])
def test_the_diff_says_what_differs_between_machines(workspace, run_on, from_git_alone):
    here = this_machine()
    run_on(here, from_git_alone)
    assert soulread.diff("HEAD~1", "HEAD")["warnings"] == [
        f"HEAD~1 does not record the processor and libraries of {STAGE}."
    ]
    assert soulread.diff("HEAD")["warnings"] == []
    run_on({"processor": "another", "libraries": here["libraries"] | {"torch": "1.0"}}, from_git_alone)
    if from_git_alone:
        shutil.rmtree(workspace / ".dvc/cache")
    changed = soulread.diff("HEAD~1", "HEAD")
    (note,) = changed["warnings"]
    assert f"processor was {here['processor']} and is another; torch was" in note and "numpy" not in note
    assert changed["datasets"] == []
