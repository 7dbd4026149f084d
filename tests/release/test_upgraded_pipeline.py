"""The release's workspace, with its results, through an upgrade and DVC."""

import json
import sys
from pathlib import Path

import pandas as pd
import pytest
from safetensors.numpy import load_file

from soulread.core.params import read_yaml
from soulread.workflow.upgrade.trained import SAME_RESULTS

pytestmark = pytest.mark.slow
TRAINING = {
    "train@kuhn-goe-llm",
    "tabulate_trained@kuhn-goe-llm",
    "tabulate_untuned@kuhn-llm",
    "tabulate_untuned@leduc-llm",
    "holdem_paper",
    "holdem_agent",
}


@pytest.fixture
def workspace(unpack):
    return unpack()


@pytest.fixture
def inside(shell, workspace):
    def run(line, **options):
        return shell(sys.executable, "-m", *line.split(), cwd=workspace, WANDB_MODE="disabled", **options)

    return run


def results(workspace):
    files = (path for name in ("data", "models", "reports") for path in (workspace / name).rglob("*"))
    return {path.relative_to(workspace): path.read_bytes() for path in files if path.is_file()}


def form(path):
    if path.suffix == ".parquet":
        table = pd.read_parquet(path)
        return table.dtypes.to_dict(), len(table)
    return path.suffix == ".safetensors" and {key: value.shape for key, value in load_file(path).items()}


def test_from_the_refusal_to_a_run_and_back_to_an_old_experiment(workspace, inside, shell):
    before = results(workspace)
    for target in ("", "matrix@kuhn_poker", "holdem_agent"):
        assert "Run soulread upgrade" in inside(f"dvc repro {target}", expect=255).stderr
    assert "Run `soulread upgrade`" in inside("dvc repro --force check_params", expect=255).stderr
    assert results(workspace) == before

    # Since its last run, the user has changed a param of one trainer and the script of another.
    params, script = workspace / "params.yaml", workspace / "stages/holdem_paper.py"
    params.write_text(params.read_text().replace("trace: 0.95", "trace: 0.9"))
    script.write_text(script.read_text() + "    print('Trained.')\n")
    done = json.loads(inside("soulread upgrade --json").stdout)
    assert set(done["reused"]) == TRAINING - {"holdem_agent", "holdem_paper"} and not done["warnings"]
    assert TRAINING & set(done["stale"]) == {"holdem_agent", "holdem_paper"}
    assert results(workspace).items() >= before.items()

    changed = json.loads(inside("soulread diff HEAD --json").stdout)
    assert [row["after"] for row in changed["params"] if row["status"] != "added"] == [0.9]
    assert not changed["results"]
    inside("dvc repro check_params my_score")
    assert results(workspace).items() >= {k: v for k, v in before.items() if k.suffix == ".json"}.items()
    assert shell("git", "diff", "my-score.json", cwd=workspace).stdout == ""

    commit = "git add -A && git -c user.name=soulread -c user.email=soulread@localhost commit -qm Upgrade"
    shell("sh", "-ec", commit, cwd=workspace)
    inside(f"dvc exp apply {next(workspace.glob('.git/refs/exps/*/*/*')).name}")
    assert "Run soulread upgrade" in inside("dvc repro", expect=255).stderr
    assert set(json.loads(inside("soulread upgrade --json").stdout)["reused"]) == TRAINING
    assert read_yaml(params)["evaluation"]["kuhn_poker"]["play"] == "sampled"
    inside("soulread run check_params", PREFECT_HOME=str(workspace / ".soulread/home"), PREFECT_API_URL="")


def test_the_stages_that_an_upgrade_spares_still_give_the_releases_outputs(unpack, workspace, inside):
    released, reused = unpack(), json.loads(inside("soulread upgrade --json").stdout)["reused"]
    # The study trains the agent of holdem_paper, with the same code.
    assert {name.partition("@")[0] for name in reused} == SAME_RESULTS.keys() - {"holdem_study"}
    inside(f"dvc repro --force --single-item {' '.join(sorted(reused, key=lambda name: 'tabulate' in name))}")
    lock = read_yaml(released / "dvc.lock")["stages"]
    outputs = [Path(out["path"]) for name in reused for out in lock[name]["outs"]]
    # The margins are for another processor's rounding. A change in the random draws is far beyond them.
    for name in (name for name in results(released) if any(map(name.is_relative_to, outputs))):
        old, new = released / name, workspace / name
        if name.parts[1] == "holdem":  # Equity is sampled with other draws, so only the form stays.
            assert form(old) == form(new), name
        elif name.suffix == ".safetensors":
            old, new = load_file(old), load_file(new)
            assert max(abs(old[key] - new[key]).mean() for key in old) < 1e-3, name
        elif name.suffix == ".parquet":
            pd.testing.assert_frame_equal(
                pd.read_parquet(new), pd.read_parquet(old), atol=0.02, obj=str(name)
            )
