"""The stages in their order, in one process and at the smallest sizes, and the pages made from them."""

import importlib
import json
import shutil

import pandas as pd
import pytest

from soulread.agents.holdem.loading import load_agent
from soulread.commands import holdem as api
from soulread.core import params
from soulread.core.seeds import derive_seed
from soulread.holdem.rules import Rules
from soulread.reporting.pages.blocks import Picture, Table
from soulread.reporting.report.holdem import blocks
from soulread.reporting.report.holdem_risk import gain_and_risk, read_bounds
from soulread.reporting.results.declaration import built_in, files_in
from soulread.reporting.results.reading import undeclared
from soulread.reporting.study.holdem import markdown
from soulread.reporting.study.holdem_claims import claims_table
from soulread.workflow.checks.holdem_tables import check_blueprint, check_responses
from soulread.workflow.checks.suite import DataCheckError

TRAINING = "paper", "agent", "check", "blueprint", "adaptive", "check_tables"
SCORING = "evaluate", "leaks", "exploit", "true_best_response", "residual"
CONDITIONS = {
    "bluff-1": {"hands": 60, "bluff": {"reward": 1}},
    "coach-rules": {"hands": 100, "coach": {"kind": "rules"}, "adherence": {"scorer": "computed"}},
}


@pytest.fixture(scope="module")
def workspace(small, tmp_path_factory):
    folder, settings = tmp_path_factory.mktemp("workspace"), small.model_dump()
    settings["agent"]["ppo"]["hands"] = settings["exploit"]["learner"]["hands"] = 3000
    settings["rules"] = {"stack": 20}
    settings["exploited"], settings["attacked"] = ["always-fold", "ppo"], {"paper": 0.2, "adaptive": 0.2}
    settings["study"] = {"seeds": [0, 1], "conditions": CONDITIONS}
    (folder / "params.yaml").write_text(json.dumps({"seed": 0, "holdem": settings}))
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        patch.setattr(params, "find_workspace", lambda: folder)
        for stage in TRAINING + SCORING:
            importlib.import_module(f"stages.holdem_{stage}").main()
        for name in settings["attacked"]:
            importlib.import_module("stages.holdem_attack").main(name)
        for seed in "01":
            for stage in ("study", "check_study", "summarise_study"):
                importlib.import_module(f"stages.holdem_{stage}").main(seed)
    return folder


@pytest.mark.parametrize("name", ["agent", "paper", "blueprint", "adaptive"])
def test_a_saved_agent_gives_the_reported_result(workspace, name):
    reported = json.loads((workspace / "reports/holdem/metrics.json").read_text())[name]["random"]
    replayed = api.match(
        workspace / "models/holdem" / name, "random", 20, derive_seed(0, "benchmark", "random")
    )
    assert reported == {"mbb_per_hand": round(replayed["mbb_per_hand"]), "ci95": round(replayed["ci95"])}


def test_the_report_has_its_pictures_and_the_known_bound(workspace):
    section = blocks(workspace / "reports")
    assert [block.path.read_bytes()[1:4] for block in section if isinstance(block, Picture)] == [b"PNG"] * 3
    matches, cross_play, risks, bounds, *_ = (block.frame for block in section if isinstance(block, Table))
    assert matches.columns.tolist() == ["player", "random", "always-call", "always-all-in", "equity-bot"]
    for agent, *cells in matches.to_numpy():
        again = cross_play.set_index("player").loc[agent, matches.columns[1:]]
        assert [cell.partition(" (")[0] for cell in cells] == list(again)
    assert bounds.set_index("player").loc["always-fold", "local-best-response"] == "750"
    assert set(risks["player"]) == {"ppo", "paper", "adaptive"}
    for row in risks.itertuples():
        figures = bounds.set_index("player").loc[row.player]
        assert (
            row.risk
            == figures[row.to]
            == max(figures, key=lambda cell: int(cell.split()[0].replace(",", "")))
        )


def test_the_true_best_response_counts_and_an_agent_no_longer_attacked_does_not(workspace, tmp_path):
    folder = shutil.copytree(workspace / "reports/holdem", tmp_path / "holdem")
    found = {"agent": "blueprint", "attacker": "true-best-response", "mbb_per_hand": 321, "ci95": 4}
    pd.DataFrame([found]).to_csv(folder / "true-best-response.csv", index=False)
    points = gain_and_risk(folder, read_bounds(folder, ["paper"])).set_index("agent")
    assert set(points.index) == {"blueprint", "ppo", "paper"} and points.loc["blueprint", "risk"] == 321


@pytest.mark.parametrize("name", ["agent", "paper", "blueprint", "blueprint-half", "adaptive"])
def test_every_agent_is_saved_with_the_rules_of_the_params(workspace, name):
    assert load_agent(workspace / "models/holdem" / name).rules == Rules(stack=20)


def test_every_file_and_column_of_numbers_is_declared(workspace):
    reports = workspace / "reports"
    assert list(undeclared(reports, built_in(), files_in(reports))) == []


@pytest.mark.parametrize(
    ("name", "changes", "failed"),
    [
        ("blueprint", {"mbb_per_hand": -900.0, "ci95": 10.0}, "training did not make it worse"),
        ("blueprint", {"mbb_per_hand": 10_001.0}, "results are possible"),
        ("blueprint", {"boards": 512}, "the last self is half trained"),
        ("adaptive", {"type": "only calls"}, "each response appears once"),
        ("adaptive", {"risk": -1.0}, "risks are possible"),
    ],
)
def test_a_fault_in_a_tables_log_is_named(workspace, small, name, changes, failed):
    log, rules = pd.read_parquet(workspace / f"data/holdem/{name}.parquet").assign(**changes), Rules(stack=20)
    with pytest.raises(DataCheckError) as caught:
        check_blueprint(log, small.blueprint, rules) if name == "blueprint" else check_responses(log, rules)
    assert caught.value.failed == [failed]


def test_pettingzoo_takes_no_other_rules(small):
    settings = small.model_dump() | {"rules": {"stack": 20}}
    settings["paper"]["environment"] = "pettingzoo"
    with pytest.raises(ValueError, match="has its own rules"):
        type(small).model_validate(settings)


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
