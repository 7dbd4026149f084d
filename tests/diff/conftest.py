"""A real git and DVC repository, with the files of the `matrix` stage for one agent that plays by tables."""

import json
import shutil
import subprocess

import pandas as pd
import pytest
from dvc.repo import Repo

from soulread.arena.scores import exact_scores
from soulread.cli import soulread
from soulread.core.errors import exit_on_user_error
from soulread.core.files import write_csv, write_json, write_parquet
from soulread.formats.policy_file import write_policy
from soulread.opponents.population import write_population

CACHED = ["data/kuhn_poker/opponents", "data/rows.parquet", "models/kuhn_poker/tables"]
PIPELINE = {
    "stages": {
        "matrix": {"foreach": "${games}", "do": {"cmd": "true", "params": ["agent"], "outs": CACHED}},
        "report": {"cmd": "true", "params": [{"params.yaml": None}]},
    }
}


def git(folder, *words):
    return subprocess.run(["git", *words], cwd=folder, check=True, capture_output=True, text=True).stdout


def run_pipeline(folder, kuhn, folded):
    """The agent best-responds to each style, but folds these situations when told `bluff`."""
    game, tables = kuhn.game, {style: kuhn.policy(f"counter-{style}").copy() for style in kuhn.styles}
    for index, situation in enumerate(game.situations):
        if situation.key in folded:
            tables["bluff"][game.sequences(index)] = [action == "fold" for action in situation.legal]
    for style, policy in tables.items():
        write_policy(folder / f"models/kuhn_poker/tables/reader/{style}.json", game, policy)
    write_population(folder / "data/kuhn_poker/opponents", kuhn)
    scores = exact_scores(game, kuhn.opponents, lambda o: tables[o.style])
    headline = {"agent": "reader", "run": 0, "condition": "standard", "seat": "both"}
    averages = pd.DataFrame([headline | scores.average(kuhn.weights, [0, 1])])
    matrix = pd.DataFrame(scores.rows("reader", kuhn.opponents))
    write_csv(folder / "reports/kuhn_poker/averages.csv", averages)
    write_csv(folder / "reports/kuhn_poker/matrix.csv", matrix)
    write_parquet(folder / "data/rows.parquet", matrix.head(10 + len(folded)))
    write_json(folder / "params.yaml", {"games": ["kuhn_poker"], "agent": {"folded": folded, "rate": 1e-6}})


@pytest.fixture(scope="session")
def history(kuhn, tmp_path_factory):
    """The tag `v1`; the experiment `meek` on it, which folds a king; and HEAD, which also folds a queen."""
    folder = tmp_path_factory.mktemp("history")
    git(folder, "init", "--initial-branch", "main")
    for key, value in {"user.name": "Test", "user.email": "test@example.com"}.items():
        git(folder, "config", key, value)
    (folder / "stages").mkdir()
    (folder / "stages/opponents.py").touch()  # This marks a workspace.
    (folder / "dvc.yaml").write_text(json.dumps(PIPELINE))
    with pytest.MonkeyPatch.context() as patch, Repo.init(str(folder)) as repo:
        patch.chdir(folder)
        for name, folded in {"v1": [], "meek": ["K:bet"], "v2": ["K:bet", "Q:bet"]}.items():
            run_pipeline(folder, kuhn, folded)
            repo.commit(force=True)
            if name == "meek":
                repo.experiments.save(name=name)
            else:
                git(folder, "add", ".")
                git(folder, "commit", "-m", name)
                git(folder, "tag", "-am", name, name)
    return folder


@pytest.fixture
def workspace(history, tmp_path, monkeypatch):
    folder = shutil.copytree(history, tmp_path / "work space")
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture(name="git")
def git_in_workspace(workspace):
    return lambda *words: git(workspace, *words)


@pytest.fixture
def diff(workspace, capsys):
    """Run `soulread diff` in this process. Returns its standard output and error."""

    def run(*words, expect=0):
        with pytest.raises(SystemExit) as stop, exit_on_user_error():
            soulread(["diff", *words])
        printed = capsys.readouterr()
        assert stop.value.code == expect, printed
        return printed

    return run
