"""DVC's own diffs, on the shipped dvc.yaml and the published results."""

import json
import shutil

import pandas as pd
import pytest

import soulread
from soulread.core.params import template_root

pytestmark = pytest.mark.slow
CURVE = "reports/kuhn_poker/curves/goe-llm.csv"


@pytest.fixture(scope="module")
def edited(shell, tmp_path_factory):
    """A committed run, and after it another seed, headline figure and curve."""
    folder = tmp_path_factory.mktemp("plain")
    soulread.init(folder)
    shutil.copytree(template_root() / "reports", folder / "reports")
    shutil.copy(template_root() / "dvc.lock", folder)
    shell("sh", "-ec", "git add .; git -c user.name=a -c user.email=a@b commit -qm a", cwd=folder)
    params, metrics = folder / "params.yaml", folder / "reports/metrics.json"
    params.write_text(params.read_text().replace("\nseed: 0\n", "\nseed: 7\n"))
    figures = json.loads(metrics.read_text())
    figures["kuhn_poker"]["gto"] += 0.25
    metrics.write_text(json.dumps(figures))
    pd.read_csv(folder / CURVE).assign(reward=0.123).to_csv(folder / CURVE, index=False)
    return folder


def test_params_diff(shell, edited):
    found = json.loads(shell("dvc", "params", "diff", "--json", cwd=edited).stdout)
    assert found == {"params.yaml": {"seed": {"old": 0, "new": 7, "diff": 7}}}


def test_metrics_diff(shell, edited):
    found = json.loads(shell("dvc", "metrics", "diff", "--json", cwd=edited).stdout)["reports/metrics.json"]
    assert {name: change["diff"] for name, change in found.items()} == pytest.approx({"kuhn_poker.gto": 0.25})


def test_plots_diff(shell, edited):
    found = json.loads(shell("dvc", "plots", "diff", "--json", cwd=edited).stdout)
    assert not found.get("errors")
    points = pd.DataFrame(found["data"][CURVE][0]["content"]["data"]["values"])
    rewards = points.groupby("rev")["reward"].nunique()
    assert rewards["workspace"] == 1 < rewards["HEAD"]
    pictures = [shown for name, shown in found["data"].items() if name.endswith(".png")]
    assert len(pictures) >= 3 and all(len(shown) == 2 for shown in pictures)
