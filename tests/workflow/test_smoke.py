"""The smoke preset through real `dvc repro`, with the real model. One run serves every test."""

import json
import re
import shutil

import pandas as pd
import pytest

import soulread
from soulread.reporting.results.declaration import built_in, files_in
from soulread.reporting.results.reading import undeclared


@pytest.fixture(scope="module")
def workspace(shell, tmp_path_factory):
    folder = tmp_path_factory.mktemp("smoke")
    shell("soulread", "init", "run", "--preset", "smoke", cwd=folder)
    shell("dvc", "repro", cwd=folder / "run")
    return folder / "run"


@pytest.fixture
def copy(workspace, tmp_path):
    return shutil.copytree(workspace, tmp_path / "copy", symlinks=True)


def edit_params(folder, old, new):
    text = (folder / "params.yaml").read_text()
    assert old in text
    (folder / "params.yaml").write_text(text.replace(old, new, 1))


def stages_run(done):
    return re.findall(r"Running stage '(.+)'", done.stdout)


def test_the_matrix_holds_every_agent_and_agrees_with_the_tables(workspace):
    matrix = pd.read_csv(workspace / "reports/kuhn_poker/matrix.csv")
    assert {"random", "gto", "best-response", "llm", "goe-llm"} <= set(matrix["agent"])
    assert (matrix.groupby("agent").size() == 48).all()
    table = workspace / "models/kuhn_poker/tables/llm/bluff.json"
    exact = pd.DataFrame(soulread.evaluate("kuhn_poker", table))
    assert list(exact) == list(matrix)
    assert list(matrix.query("agent == 'llm'")["chips_per_hand"]) == pytest.approx(
        list(exact["chips_per_hand"]), abs=1e-6
    )

    risk = pd.read_csv(workspace / "reports/kuhn_poker/strategies.csv").set_index(["agent", "style"])
    found = soulread.exploitability("kuhn_poker", workspace / "models/kuhn_poker/tables/goe-llm/bluff.json")
    assert found["exploitability"] == pytest.approx(
        risk.loc[("goe-llm", "bluff"), "exploitability"], abs=1e-6
    )


def test_the_real_model_learns_the_format_and_grpo_moves_it(workspace):
    curves = pd.read_csv(workspace / "reports/kuhn_poker/curves/goe-llm.csv").query("phase == 'grpo'")
    assert curves["valid_format"].mean() > 0.5
    assert (curves["gradient_norm"] > 0).all() and curves["kl"].iloc[-1] > curves["kl"].iloc[0]


def test_the_trained_holdem_agent_plays(workspace):
    assert (
        soulread.holdem_match(str(workspace / "models/holdem/agent"), "always-fold", 200)["mbb_per_hand"] > 0
    )


def test_the_report_is_self_contained_and_models_text_stays_text(workspace):
    page = (workspace / "reports/index.html").read_text()
    assert page.count('src="data:image/png') >= 12
    assert not re.search(r'(src|href)="(?!data:|#)', page)
    assert "&lt;think&gt;" in page and "<think>" not in page


def test_every_file_and_column_of_numbers_is_declared(workspace):
    reports = workspace / "reports"
    assert list(undeclared(reports, built_in(), files_in(reports))) == []


def test_metrics_show_gives_the_headlines(shell, workspace):
    shown = json.loads(shell("dvc", "metrics", "show", "--json", cwd=workspace).stdout)[""]["data"]
    assert shown["reports/metrics.json"]["data"]["kuhn_poker"]["gto"] == pytest.approx(0.0292)


def test_a_second_run_does_nothing(shell, workspace):
    done = shell("dvc", "repro", cwd=workspace)
    assert not stages_run(done) and "up to date" in done.stdout


def test_a_holdem_param_reruns_no_kuhn_stage(shell, copy):
    edit_params(copy, "cross_play_hands: 20", "cross_play_hands: 40")
    ran = [name for name in stages_run(shell("dvc", "repro", cwd=copy)) if not name.startswith("settings@")]
    assert ran == ["check_params", "holdem_evaluate", "report"]


def test_a_misspelt_param_stops_the_run_before_any_work(shell, copy):
    edit_params(copy, "kl_coefficient", "kl_coeficient")
    done = shell("dvc", "repro", cwd=copy, expect=255)
    assert stages_run(done) == ["check_params"]
    assert "did you mean 'kl_coefficient'" in done.stderr and "Traceback" not in done.stderr


def test_a_model_that_cannot_be_downloaded_is_named(shell, copy):
    edit_params(copy, "main: HuggingFaceTB/SmolLM2-135M-Instruct", "main: nobody/no-such-model")
    done = shell("dvc", "repro", "-s", "train", cwd=copy, expect=255, HF_HUB_OFFLINE="1")
    assert "Cannot download or load the model 'nobody/no-such-model'" in done.stderr
    assert "Traceback" not in done.stderr


def test_a_failed_data_check_stops_training(shell, copy):
    edit_params(copy, "max_prompt_characters: 3000", "max_prompt_characters: 50")
    done = shell("dvc", "repro", "train", cwd=copy, expect=255)
    assert stages_run(done) == ["settings@kuhn_poker", "check_mixture@kuhn-paper"]
    assert "prompt length (ExpectColumnValuesToBeBetween)" in done.stderr
