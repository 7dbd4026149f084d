"""Real stages give the same files under every runner and budget."""

import pytest

from soulread.core.machine import this_machine
from soulread.reporting.machines import read_record

pytestmark = pytest.mark.slow
TARGETS = ["matrix@kuhn_poker", "holdem_agent", "holdem_paper", "holdem_blueprint"]


def files(workspace):
    found = [path for name in ("data", "models", "reports") for path in (workspace / name).rglob("*")]
    paths = [*filter(lambda path: path.is_file(), found), workspace / "params.yaml"]
    return {str(path.relative_to(workspace)): path.read_bytes() for path in paths}


def test_dvc_repro_on_many_threads_and_a_run_on_one_write_the_same(shell, tmp_path, tiny_model):
    from soulread.core.params import read_yaml
    from soulread.settings.overrides import write_overrides

    plain, flow = tmp_path / "plain", tmp_path / "another name"
    for workspace in (plain, flow):
        shell("soulread", "init", workspace, "--preset", "smoke", cwd=tmp_path)
        write_overrides(workspace, {"models.main": str(tiny_model()), "holdem.paper.coach.kind": "rules"})
    many = dict.fromkeys(("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "2")
    shell("dvc", "repro", "check_params", *TARGETS, cwd=plain, PYTHONHASHSEED="1", **many)
    apart = {"PREFECT_HOME": str(tmp_path / "prefect"), "PREFECT_API_URL": "", "PYTHONHASHSEED": "2"}
    shell("soulread", "run", *TARGETS, "--cpus", 2, cwd=flow, **apart)

    first, second = files(plain), files(flow)
    assert len(first) > 50 and first.keys() == second.keys()
    assert [name for name in first if first[name] != second[name]] == []
    # For a part of the pipeline, the order of `dvc repro` itself varies. tests/flows compares the text.
    assert read_yaml(plain / "dvc.lock") == read_yaml(flow / "dvc.lock")
    recorded = read_record(flow / "data/machines/train@kuhn-goe-llm.json")
    assert recorded.libraries == this_machine()["libraries"]
