"""The diff across `soulread upgrade`, with params in data files, and on a game that the code never names."""

import shutil
from pathlib import Path

import pytest
from dvc.repo import Repo

import soulread
from soulread.core.files import write_json
from soulread.core.git import git
from soulread.core.params import read_yaml, template_root
from soulread.reporting.diff.api import compare
from soulread.settings.migration import migrate_params
from soulread.settings.overrides import write_overrides
from stages import settings

ROOT = template_root()
STYLES = "populations/{}/styles.yaml"


@pytest.fixture
def workspace(tmp_path, monkeypatch):
    soulread.init(tmp_path / "new")
    monkeypatch.chdir(tmp_path / "new")
    shutil.copytree(ROOT / "reports/kuhn_poker/solve", "reports/kuhn_poker/solve")
    return tmp_path / "new"


def commit(workspace):
    git(workspace, "add", ".")
    git(workspace, "commit", "-m", "Results")


def reword(game):
    styles = Path(STYLES.format(game))
    styles.write_text(styles.read_text().replace("at random", "by whim", 1))


def test_an_upgrade_changes_no_param_but_an_edit_of_a_data_file_does(workspace):
    released = (ROOT / "tests/release/7f901aa/shipped/params.yaml").read_text()
    Path("params.yaml").write_text(released)
    params = read_yaml("params.yaml")
    recorded = {
        "holdem.agent": params["holdem"]["agent"],
        "styles.leduc_poker": params["styles"]["leduc_poker"],
    }
    write_json("dvc.lock", {"stages": {"holdem_agent": {"params": {"params.yaml": recorded}}}})
    commit(workspace)

    Path("params.yaml").write_text(migrated := migrate_params(released))
    assert "gae_lambda" in migrated and STYLES.format("leduc_poker") in migrated
    # One of Kuhn's wordings has changed since the release, and a workspace keeps its own.
    assert "is aggressive and often bluffs." in migrated
    found = compare("HEAD")
    assert (found.params, found.warnings) == ([], [])
    commit(workspace)
    reword("leduc_poker")
    found = compare("HEAD")
    assert [change.key.split(".")[:2] for change in found.params] == [["styles", "leduc_poker"]]
    assert "by whim" in str(found.params[0].after) and "out of date" in found.inconclusive


@pytest.mark.slow
def test_results_are_out_of_date_until_the_stages_below_the_settings_have_run(workspace):
    def record(*stages):
        settings.main("kuhn_poker")
        with Repo() as repo:
            for stage in stages:
                repo.commit(f"{stage}@kuhn_poker", force=True)

    write_json("models/kuhn_poker/equilibrium.json", {})
    write_json("data/machines/solve@kuhn_poker.json", {})
    record("settings", "solve")
    commit(workspace)
    write_overrides(workspace, {"solver.leduc_poker.target": 0.5, "holdem.matches.hands": 2})
    assert compare("HEAD").inconclusive is None
    write_overrides(workspace, {"solver.kuhn_poker.target": 0.5})
    assert "after settings@kuhn_poker ran" in compare("HEAD").inconclusive
    record("settings")
    found = compare("HEAD")
    assert "after solve@kuhn_poker ran" in found.inconclusive and not found.datasets
    record("solve")
    assert compare("HEAD").inconclusive is None
    reword("kuhn_poker")
    assert "after settings@kuhn_poker ran" in compare("HEAD").inconclusive
