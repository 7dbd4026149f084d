"""The stages in their order, in one process and at the smallest sizes, and the pages made from them."""

import importlib
import json

import pandas as pd
import pytest

from soulread.commands import holdem as api
from soulread.core import params
from soulread.core.seeds import derive_seed
from soulread.reporting.pages.blocks import Picture, Table
from soulread.reporting.report.holdem import blocks
from soulread.reporting.study.holdem import markdown
from soulread.reporting.study.holdem_claims import claims_table

CONDITIONS = {
    "bluff-1": {"hands": 60, "bluff": {"reward": 1}},
    "coach-rules": {"hands": 100, "coach": {"kind": "rules"}, "adherence": {"scorer": "computed"}},
}


@pytest.fixture(scope="module")
def workspace(small, tmp_path_factory):
    folder, settings = tmp_path_factory.mktemp("workspace"), small.model_dump()
    settings["agent"]["ppo"]["hands"] = settings["exploit"]["learner"]["hands"] = 3000
    settings["study"] = {"seeds": [0, 1], "conditions": CONDITIONS}
    (folder / "params.yaml").write_text(json.dumps({"seed": 0, "holdem": settings}))
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        patch.setattr(params, "find_workspace", lambda: folder)
        for stage in ("paper", "agent", "check", "evaluate", "exploit"):
            importlib.import_module(f"stages.holdem_{stage}").main()
        for seed in "01":
            for stage in ("study", "check_study", "summarise_study"):
                importlib.import_module(f"stages.holdem_{stage}").main(seed)
    return folder


@pytest.mark.parametrize("name", ["agent", "paper"])
def test_a_saved_agent_gives_the_reported_result(workspace, name):
    reported = json.loads((workspace / "reports/holdem/metrics.json").read_text())[name]["random"]
    replayed = api.match(
        workspace / "models/holdem" / name, "random", 20, derive_seed(0, "benchmark", "random")
    )
    assert reported == {"mbb_per_hand": round(replayed["mbb_per_hand"]), "ci95": round(replayed["ci95"])}


def test_the_report_has_its_pictures_and_the_known_bound(workspace):
    section = blocks(workspace / "reports")
    assert [block.path.read_bytes()[1:4] for block in section if isinstance(block, Picture)] == [b"PNG"] * 3
    matches, bounds, *_ = (block.frame for block in section if isinstance(block, Table))
    assert matches.columns.tolist() == ["player", "random", "always-call", "always-all-in", "equity-bot"]
    assert bounds.set_index("player").loc["always-fold", "local-best-response"] == "750"


def test_the_study_page_averages_the_logs_over_seeds(workspace):
    logs = pd.concat(map(pd.read_parquet, workspace.glob("data/holdem/study/seed-*/hands.parquet")))
    won = 100 * (logs.query("run == 'bluff-1' and phase == 'test'")["chips"] > 0).mean()
    page = markdown(workspace / "reports")
    row = next(line for line in page.splitlines() if line.startswith("| bluff-1 "))
    assert float(row.split("|")[2].split()[0]) == pytest.approx(won, abs=0.051)
    assert "Control: rules win more hands" in page


@pytest.mark.parametrize(
    ("gains", "verdict"),
    [
        ([5, 6, 7], "holds"),
        ([-5, -6, -7], "reversed"),
        ([9, -2, 8], "not shown"),
        ([9], "too few runs"),
        ([0, 0], "untested"),
    ],
)
def test_a_claim_is_judged_on_differences_paired_by_seed(gains, verdict):
    rows = [
        {"run": run, "seed": seed, "win_rate": 30 * seed + extra, "mbb_per_hand": 0}
        for seed, gain in enumerate(gains)
        for run, extra in (("bluff-1", gain), ("static-weak", 0))
    ]
    assert claims_table(pd.DataFrame(rows))["Verdict"].tolist() == [verdict]
