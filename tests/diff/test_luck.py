"""Telling a change from luck in training: the spread over seeds, groups of seeds, and uncovered stages."""

import json
import shutil
import statistics
import tomllib
from copy import deepcopy
from pathlib import Path

import pandas as pd
import pytest
from click.testing import CliRunner

import soulread
from benchmarks import gate
from soulread.cli import soulread as command
from soulread.core.errors import SoulreadError
from soulread.core.files import read_json, write_csv, write_json
from soulread.core.git import git
from soulread.core.params import read_params, read_yaml, template_root
from soulread.reporting.diff.api import compare
from soulread.reporting.diff.changes import Side
from soulread.reporting.diff.revisions import Revision, open_revisions
from soulread.reporting.results.declaration import built_in, files_in
from soulread.reporting.results.measures import all_measures
from soulread.reporting.results.reading import read_figures
from soulread.reporting.spread import lookup
from soulread.reporting.spread.training import Training
from soulread.settings.presets import with_preset
from soulread.workflow.running.experiments import save_experiment

ROOT = template_root()
AVERAGES, MATCHES = "reports/kuhn_poker/averages.csv", "reports/holdem/matches.csv"
TABLE, PROFILERS = "models/kuhn_poker/probabilities/model.parquet", "models/kuhn_poker/profilers"
# Each stage's params, inputs and outputs.
STAGES = {
    "train": (["seed", "recipes"], [], [TABLE, PROFILERS]),
    "matrix": ([], [TABLE], [AVERAGES]),
    "holdem": (["seed", "holdem"], [], ["models/holdem/agent", MATCHES]),
}
PARAMS = {
    "games": ["kuhn_poker"],
    "recipes": {"fit": {"steps": 100}, "unused": {"steps": 1}},
    "trained_agents": {"key": {"game": "kuhn_poker", "name": "model", "recipe": "fit"}},
    "holdem": {"agent": {"hands": 100}},
}
CHIPS, MBB = [0.140, 0.143, 0.138], [1200, 1260, 1150]


def write_run(seed, chips=0.14, mbb=1200, stages=STAGES, gto=0.029, weights=None, **changes):
    """The files of a run of `stages`, with a lock as DVC writes it. The other stages keep what they had."""
    params = PARAMS | {"seed": seed} | changes
    write_json("params.yaml", params)
    lock = read_json("dvc.lock") if Path("dvc.lock").exists() else {"schema": "2.0", "stages": {}}
    for name in stages:
        keys, deps, outs = STAGES[name]
        entries = [
            [{"path": p, "md5": weights or f"{seed}{changes}"} for p in paths] for paths in (deps, outs)
        ]
        recorded = {"params.yaml": {key: params[key] for key in keys}}
        lock["stages"][name] = {"cmd": "true", "params": recorded, "deps": entries[0], "outs": entries[1]}
    write_json("dvc.lock", lock)
    if "matrix" in stages:
        row = {"run": 0, "condition": "standard", "seat": "both"}
        rows = {"agent": ["model", "gto"], "chips_per_hand": [chips, gto], "ci95": [0.0005, 0]}
        write_csv(AVERAGES, pd.DataFrame(row | rows))
    if "holdem" in stages:
        row = {"agent": "agent", "opponent": "equity-bot", "mbb_per_hand": mbb, "ci95": 20}
        write_csv(MATCHES, pd.DataFrame([row]))


def commit(name):
    git(Path.cwd(), "add", ".")
    git(Path.cwd(), "commit", "--allow-empty", "-m", name)
    git(Path.cwd(), "tag", name)


def experiment(name, *run, **options):
    write_run(*run, **options)
    save_experiment(Path.cwd(), name, [])
    git(Path.cwd(), "reset", "--hard")
    git(Path.cwd(), "clean", "-fd")


def verdicts(*sides, **options):
    return {r.name: (r.verdict, r.regression) for r in compare(*sides, **options).results}


@pytest.fixture(scope="module")
def history(tmp_path_factory):
    """The tag `empty` before any run, then a tag for each of three seeds."""
    folder = tmp_path_factory.mktemp("seeds")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        git(folder, "init")
        write_json("dvc.yaml", {"stages": {name: {"cmd": "true"} for name in STAGES}})
        write_json("params.yaml", PARAMS | {"seed": 0})
        for name, text in {"stages/opponents.py": "", ".dvc/.gitignore": "/tmp\n/cache\n"}.items():
            Path(name).parent.mkdir()
            Path(name).write_text(text)
        commit("empty")
        for seed, figures in enumerate(zip(CHIPS, MBB, strict=True)):
            write_run(seed, *figures)
            commit(f"s{seed}")
    return folder


@pytest.fixture
def measured(workspace):
    found = soulread.spread(["s0", "s1", "s2"])
    commit("measured")
    return found


def test_the_spread_is_that_of_the_trained_figures_and_can_be_read_back(measured):
    rows = {row["figure"].rpartition(": ")[2]: row for row in measured["figures"]}
    assert {name: row["values"] for name, row in rows.items()} == {"model": CHIPS, "agent vs equity-bot": MBB}
    assert rows["model"]["sd"] == pytest.approx(statistics.stdev(CHIPS))
    assert soulread.spread() == measured | {"files": []}
    found = lookup.workspace_spreads(Path("reports")).find(
        "kuhn_poker/averages.csv", "chips_per_hand", "model"
    )
    assert (found.seeds, found.low, found.high) == ((0, 1, 2), 0.138, 0.143)
    assert found.runs.commits[1] == git(Path.cwd(), "rev-parse", "s1")
    assert "agent vs equity-bot" in CliRunner().invoke(command, ["spread"]).stdout


def test_without_a_spread_the_gate_says_that_it_cannot_tell(diff):
    write_run(3, 0.05, 1500)
    found = soulread.diff("s0")
    assert {r["verdict"] for r in found["results"]} == {"cannot tell"}
    assert (found["regressions"], found["undecided"]) == (0, 1)
    printed = diff("s0", "--fail-on-regression", expect=2)
    assert "Cannot tell whether 1 worse" in printed.out and "REGRESSION" not in printed.out
    assert "population: 'model'" in printed.err and "--seeds 0,1,2 --spread" in printed.err
    write_run(3, 0.05, gto=0.02)
    assert (
        "Regression: Kuhn poker: against the population: 'gto'"
        in diff("s0", "--fail-on-regression", expect=1).err
    )


def test_a_change_inside_the_spread_is_luck_and_one_beyond_it_is_not(measured, diff):
    write_run(3, 0.134, 1050)
    assert set(verdicts("s0").values()) == {("within noise", False)}
    assert "seeds" in diff("s0", "--fail-on-regression").out
    write_run(0, 0.05, 1050, recipes={"fit": {"steps": 10}})
    assert verdicts("s0") == {
        "model": ("beyond interval", True),
        "agent vs equity-bot": ("within noise", False),
    }
    # Neither of these commits holds the spread, and the working tree's serves.
    assert set(verdicts("s1", "s2").values()) == {("within noise", False)}


def test_the_same_models_have_no_luck_in_training(measured):
    write_run(2, 0.134, 1050, weights="2{}")
    found = compare("s2").results
    assert {(r.verdict, r.covers, r.regression) for r in found} == {("beyond interval", "deals", True)}


def test_a_spread_holds_only_for_the_params_that_bear_on_its_agent(measured):
    for recipes, expected in (({"unused": {}}, "within noise"), ({"fit": {"steps": 10}}, "cannot tell")):
        write_run(0, 0.140, 1200, recipes=PARAMS["recipes"] | recipes)
        commit(name := next(iter(recipes)))
        write_run(1, 0.134, 1050, recipes=PARAMS["recipes"] | recipes)
        assert verdicts(name) == {"model": (expected, False), "agent vs equity-bot": ("within noise", False)}
    assert len(soulread.spread()["figures"]) == 1


def test_the_shipped_spread_serves_where_its_params_hold(measured, workspace, tmp_path, monkeypatch):
    shutil.copytree("reports", tmp_path / "package/reports")
    git(workspace, "reset", "--hard", "s2")
    assert verdicts("s1", "s2")["model"][0] == "cannot tell"
    monkeypatch.setattr(lookup, "template_root", lambda: tmp_path / "package")
    assert verdicts("s1", "s2")["model"][0] == "within noise"


def test_the_wheel_ships_every_committed_spread():
    wheel = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["hatch"]["build"]["targets"]["wheel"]
    files = [path.relative_to(ROOT).as_posix() for path in ROOT.glob("reports/*/spread.*")]
    shipped = {name: place for name, place in wheel["force-include"].items() if name.startswith("reports/")}
    assert shipped == {name: f"soulread/_workspace/{name}" for name in files}


def test_what_a_run_skipped_or_ran_otherwise_is_no_part_of_the_spread(measured):
    experiment("kuhn", 3, 0.150, stages=["train", "matrix"])
    experiment("unscored", 4, stages=["train"])
    experiment("longer", 5, 0.130, 9000, holdem={"agent": {"hands": 999}})
    found = soulread.spread(["s0", "kuhn", "unscored", "longer"])
    assert [(row["seeds"], row["values"]) for row in found["figures"]] == [([0, 3, 5], [0.14, 0.15, 0.13])]
    assert "holdem.agent" in str(found["warnings"]) and "kuhn did not run holdem" in str(found["warnings"])
    assert [row["values"] for row in soulread.spread()["figures"]] == [[0.14, 0.15, 0.13], MBB]


@pytest.mark.parametrize(
    ("revisions", "message"),
    [
        (["s0"], "two seeds or more"),
        (["s2", "HEAD"], "both have the seed 2"),
        (["empty", "s1"], "No trained"),
    ],
)
def test_a_spread_of_too_few_seeds_is_refused(workspace, revisions, message):
    with pytest.raises(SoulreadError, match=message):
        soulread.spread(revisions)
    assert not list(workspace.rglob("spread.*"))


@pytest.mark.parametrize(
    ("file", "old", "new"),
    [("csv", "0.143", "inf"), ("csv", "runs", "walks"), ("csv", "seed 1", "seed one"), ("json", '"r', '"x')],
)
def test_a_broken_spread_is_named(measured, diff, file, old, new):
    path = Path(f"reports/kuhn_poker/spread.{file}")
    path.write_text(path.read_text().replace(old, new, 1))
    assert "In workspace: reports/kuhn_poker/spread.csv is not" in diff("s0", expect=2).err


def test_groups_of_seeds_are_judged_by_their_own_spread(diff):
    for seed, (chips, mbb) in enumerate([(0.125, 1100), (0.121, 1230), (0.124, 1180)]):
        experiment(f"cut{seed}", seed, chips, mbb, recipes={"fit": {"steps": 10}})
    found = json.loads(diff("s0,s1,s2", "cut0, cut1, cut2", "--json", "--fail-on-regression", expect=1).out)
    model, agent = found["results"]
    assert (model["regression"], agent["verdict"], model["covers"]) == (
        True,
        "within noise",
        "seeds and deals",
    )
    assert model["change"] == pytest.approx(0.37 / 3 - statistics.mean(CHIPS)) and model["after"]["runs"] == 3
    assert soulread.diff(["s0", "s1", "s2"], ["cut0", "cut1", "cut2"]) == found
    assert compare("s0,s1,s2", "cut0").results[0].covers == "one side's seeds and deals"
    assert "differ in recipes" in diff("s0,cut1", "s2", expect=2).err
    assert "both have the seed" in diff("s0,s0", "s2", expect=2).err


def test_stages_that_an_experiment_did_not_cover_are_not_changes(workspace, diff):
    git(workspace, "checkout", "empty")
    experiment("kuhn", 0, stages=["train", "matrix"])
    experiment("holdem", 0, stages=["holdem"])
    experiment("both", 0)
    for sides in (("kuhn", "holdem"), ("both", "holdem"), ("kuhn", "both")):
        found = compare(*sides)
        assert (found.results, found.datasets) == ([], []) and "did not run" in str(found.warnings)
    diff("both", "holdem", "--fail-on-regression")
    assert "in common" in diff("kuhn", "holdem", "--fail-on-regression", expect=2).err

    git(workspace, "checkout", "s2")  # Now an experiment inherits what it does not run.
    experiment("kuhn-7", 7, 0.1, stages=["train", "matrix"])
    experiment("holdem-7", 7, mbb=900, stages=["holdem"])
    assert list(verdicts("s2", "kuhn-7")) == ["model"] and not compare("s2", "kuhn-7").inconclusive
    assert verdicts("kuhn-7", "holdem-7") == {}
    assert list(verdicts("s0", "s1", stages=["holdem"])) == ["agent vs equity-bot"]


def test_a_commit_that_has_lost_results_does_not_pass(diff):
    Path(MATCHES).unlink()
    assert "(removed)" in diff("s2", "--fail-on-regression", expect=1).err
    lock = read_json("dvc.lock")
    del lock["stages"]["holdem"]
    write_json("dvc.lock", lock)
    assert "did not run them: holdem" in diff("s2", "--fail-on-regression", expect=2).err


def trained_headlines(params):
    reports, training = ROOT / "reports", Training(params)
    measures = [m for m in all_measures(built_in(), {"kuhn_poker": "", "leduc_poker": ""}) if m.regresses]
    files = files_in(reports)
    figures = [(m, figure) for m in measures for figure in read_figures(reports, m, files).values()]
    return {(m.game, *figure.agents): trained for m, figure in figures if (trained := training.of(m, figure))}


def test_the_default_pipelines_trained_agents_rest_on_outputs_and_params_that_exist():
    params = read_params(ROOT)
    found = trained_headlines(params)
    kuhn = ("goe-llm", "goe-llm-plus", "goe-llm-open", "goe-llm-open-lookup", "lookup")
    agents = {"kuhn_poker": kuhn, "leduc_poker": ("goe-llm-plus", "lookup")}
    agents[""] = ("agent", "paper", "blueprint", "adaptive")
    assert set(found) == {(game, name) for game, names in agents.items() for name in names}
    outputs = {
        o["path"] for stage in read_yaml(ROOT / "dvc.lock")["stages"].values() for o in stage.get("outs", ())
    }
    for trained in found.values():
        assert set(trained.models) <= outputs
        assert all(key[0] in params and (len(key) == 1 or key[1] in params[key[0]]) for key in trained.keys)


def test_the_default_spread_holds_for_no_smoke_agent_and_outlives_a_default_written_out(tmp_path):
    params = read_params(ROOT)
    shutil.copytree(ROOT / "populations", tmp_path / "populations")
    (tmp_path / "params.yaml").write_text(with_preset(ROOT, "smoke")[0])
    written = deepcopy(params) | {"seed": 5}
    written["recipes"]["grpo"]["trainer"], written["llm"]["threads"] = "local", 7
    default, smoke, same = map(Training, (params, read_params(tmp_path), written))
    for trained in trained_headlines(params).values():
        assert default.difference(smoke, trained.keys) and not default.difference(same, trained.keys)


def test_the_gates_benchmark_judges_revisions_as_the_diff_does(measured):
    write_run(3, 0.05)
    commit("bad")
    runs = gate.read_runs([Revision(Side("", None), Path.cwd())])
    with open_revisions(Path.cwd(), ["s0", "s1", "s2"]) as opened:
        healthy = gate.read_runs(opened)
    for trial in (gate.Trial(healthy[:1], runs, healthy), gate.Trial(healthy, runs)):
        assert [r.trained.agents for r in gate.gate(trial)] == [("model",)]
    assert len(compare("s0", "bad").regressions) == 1
    # In half of the six ordered pairs, the later run is worse by more than the deals explain.
    printed = CliRunner().invoke(gate.main, ["revisions", "s0", "s1", "s2"], catch_exceptions=False).stdout
    assert printed.split()[-6:] == ["0", "of", "6", "3", "of", "6"]


def test_results_with_no_lock_are_still_compared(workspace):
    write_run(2, gto=0.02)
    Path("dvc.lock").unlink()
    assert verdicts("s2")["gto"] == ("exact", True)


def test_a_users_own_trained_results_get_a_spread(workspace):
    measures = {"score": {"interval": "exact", "better": "higher", "headline": True}}
    entry = {"trained": True, "tables": [{"title": "Mine", "name": "{agent}", "measures": measures}]}
    write_json("reports/declared.yaml", {"mine/*.csv": entry})
    for seed, score in enumerate([10, 11, 12, 9]):
        write_run(seed)
        write_csv("reports/mine/scores.csv", pd.DataFrame({"agent": ["-mine"], "score": [score]}))
        commit(f"m{seed}")
    assert verdicts("m0") == {"'-mine": ("cannot tell", False)}
    soulread.spread(["m0", "m1", "m2"])
    assert verdicts("m0") == {"'-mine": ("within noise", False)}
