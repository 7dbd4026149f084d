"""No result escapes the diff, the sweep or the report."""

import re
import shutil
from pathlib import Path

import pandas as pd
import pytest

from soulread.core.files import read_json, write_csv, write_json
from soulread.core.params import read_yaml, template_root
from soulread.reporting.diff.changes import ParamChange, Side
from soulread.reporting.diff.inputs import flatten, param_changes
from soulread.reporting.diff.param_rows import param_rows
from soulread.reporting.diff.results import result_changes
from soulread.reporting.diff.revisions import Revision
from soulread.reporting.pages.blocks import Table, Text
from soulread.reporting.report import appendix
from soulread.reporting.results.declaration import built_in, entries_for, files_in
from soulread.reporting.results.measures import all_measures
from soulread.reporting.results.reading import undeclared
from soulread.workflow.running.figures import headline_figures, output_files

ROOT = template_root()
REPORTS = ROOT / "reports"
OWN_FILE = Path("reports/mine/scores.csv")
OWN_ENTRY = """
mine/scores.csv:
  tables:
    - title: My scores
      name: "{agent}"
      measures:
        score: {interval: exact, better: higher, headline: true}
"""


def revision(folder):
    return Revision(Side(folder.name, None), folder)


def report_outputs():
    """By stage, with a name in the place of each variable."""
    for name, definition in read_yaml(ROOT / "dvc.yaml")["stages"].items():
        stage = definition.get("do", definition)
        outs = [out for kind in ("outs", "metrics", "plots") for out in stage.get(kind, ())]
        paths = [out if isinstance(out, str) else next(iter(out)) for out in outs]
        inside = [path.removeprefix("reports/") for path in paths if path.startswith("reports/")]
        yield name, [re.sub(r"\$\{.*?\}", "x", path) for path in inside]


def entries_at(output):
    if Path(output).suffix:
        return entries_for(output, built_in())
    examples = {re.sub(r"\{\w+\}|\*", "x", path): entry for path, entry in built_in().items()}
    pictures = entries_for("x.png", built_in()) if output == "pictures" else []
    return pictures + [entry for path, entry in examples.items() if path.startswith(f"{output}/")]


def test_every_committed_file_and_column_of_numbers_is_declared():
    assert list(undeclared(REPORTS, built_in(), files_in(REPORTS))) == []


def test_every_output_is_declared_and_a_sweep_shows_something_of_every_stage_with_results():
    for stage, outputs in report_outputs():
        assert [output for output in outputs if not entries_at(output)] == []
        tables = [table for output in outputs for entry in entries_at(output) for table in entry.tables]
        shown = [t for t in tables if t.figure or any(column.headline for column in t.measures.values())]
        assert shown or not tables, stage


def one_file_of_each_entry():
    files = {id(e): file for file in files_in(REPORTS) for e in entries_for(file, built_in()) if e.tables}
    return files.values()


@pytest.mark.parametrize("file", one_file_of_each_entry())
def test_a_change_to_any_declared_column_reaches_the_diff_the_sweep_and_the_report(file, tmp_path):
    (entry,) = entries_for(file, built_in())
    columns = {name for table in entry.tables for name in table.columns}
    is_json = file.endswith(".json")
    rows = pd.DataFrame([read_json(REPORTS / file)]) if is_json else pd.read_csv(REPORTS / file)
    sides = {"before": rows, "after": rows.assign(**{name: rows[name] + 1 for name in columns})}
    for side, frame in sides.items():
        write_json(tmp_path / side / "params.yaml", {})
        path = tmp_path / side / "reports" / file
        write_json(path, frame.to_dict("records")[0]) if is_json else write_csv(path, frame)

    changes, unchanged = result_changes(revision(tmp_path / "before"), revision(tmp_path / "after"))
    game, changed = file.split("/")[0], {change.table for change in changes}
    titles = {game: revision(tmp_path / "after").title(game)}
    noticed = {m.value for m in all_measures(built_in(), titles) if m.table in changed}
    assert unchanged == 0 and {name for name in columns if rows[name].notna().any()} <= noticed
    assert len(headline_figures([path], everything=True)) == len(changes)
    blocks = appendix.blocks(tmp_path / "after/reports", titles)
    cells = [block.frame.iloc[:, 1:] for block in blocks if isinstance(block, Table)]
    assert sum((frame != "").sum().sum() for frame in cells) == len(changes)


@pytest.mark.parametrize("game", ["kuhn_poker", "a_new_game"])
def test_a_chip_a_hand_lost_in_fights_is_a_regression(diff, git, game):
    summary = Path("reports", game, "fights/summary.csv")
    shutil.copytree(REPORTS / "kuhn_poker/fights", summary.parent)
    git("add", ".")
    git("commit", "-m", "Fights")
    rows = pd.read_csv(summary)
    rows.loc[rows["agent"] == "bayes", "chips_per_hand"] -= 1
    write_csv(summary, rows)
    said = diff("HEAD", "--fail-on-regression", expect=1).err
    assert re.findall(r"fight back: 'bayes vs (\w+)'", said) and said.count("Regression") == 3


def test_a_sweep_of_the_profiler_has_its_accuracy():
    figures = headline_figures(output_files(ROOT, ["reports/kuhn_poker/profiler"]))
    rows = pd.read_csv(REPORTS / "kuhn_poker/profiler/accuracy.csv")
    assert [figure["value"] for figure in figures] == pytest.approx(list(100 * rows["accuracy"]))
    assert [figure["ci95"] for figure in figures] == pytest.approx(list(100 * rows["accuracy_ci95"]))


def test_a_users_own_file_never_passes_unseen_and_can_be_declared(diff, git):
    write_csv(OWN_FILE, pd.DataFrame({"agent": ["mine"], "score": [2]}))
    git("add", ".")
    git("commit", "-m", "My results")
    assert "not compared: reports/mine/scores.csv" in diff("HEAD", "--fail-on-regression").out
    texts = [block.text for block in appendix.blocks(Path("reports"), {}) if isinstance(block, Text)]
    assert "reports/mine/scores.csv" in texts[-1]

    write_csv(OWN_FILE, pd.DataFrame({"agent": ["mine"], "score": [1], "luck": [3]}))
    assert "reports/mine/scores.csv" in diff("HEAD", "--fail-on-regression", expect=2).err
    Path("reports/declared.yaml").write_text(OWN_ENTRY)
    assert "the column luck of reports/mine" in diff("HEAD", "--fail-on-regression", expect=2).err
    Path("reports/declared.yaml").write_text(OWN_ENTRY + "  context: {luck: It is no skill.}")
    assert "My scores: 'mine'" in diff("HEAD", "--fail-on-regression", expect=1).err
    Path("reports/declared.yaml").write_text(OWN_ENTRY.replace("better", "beter"))
    assert "did you mean 'better'" in diff("HEAD", expect=2).err


def test_results_that_dvc_caches_are_compared_or_missed_aloud(diff, git, workspace):
    from dvc.repo import Repo

    Path("reports/declared.yaml").write_text(OWN_ENTRY)
    write_csv(OWN_FILE, pd.DataFrame({"agent": ["mine"], "score": [2]}))
    pipeline = read_json("dvc.yaml")
    pipeline["stages"]["mine"] = {"cmd": "true", "outs": [str(OWN_FILE)]}
    write_json("dvc.yaml", pipeline)
    with Repo() as repo:
        repo.commit("mine", force=True)
    git("add", ".")
    git("commit", "-m", "My results")
    write_csv(OWN_FILE, pd.DataFrame({"agent": ["mine"], "score": [1]}))
    assert "My scores" in diff("HEAD", "--fail-on-regression", expect=1).err
    shutil.rmtree(".dvc/cache")
    assert "dvc pull" in diff("HEAD", "--fail-on-regression", expect=2).err


def shown(before, after):
    changes = param_changes(flatten({"a": before}, {"a": after}), flatten({"a": after}, {"a": before}))
    return [(row["before"], row["after"]) for change in changes for row in param_rows(change)]


def test_a_changed_list_shows_its_items_added_and_removed():
    names = [f"opponent-{number}" for number in range(50)]
    assert shown(names, [*names[:40], *names[41:], "new", "newer"]) == [
        ("removed: opponent-40", "added: new"),
        ("", "added: newer"),
    ]
    assert shown([{"b": 1}], [{"c": 2}, {"b": 1}]) == [("", 'added: {"c": 2}')]
    assert shown([1, 2], [2, 1]) == [("[1, 2]", "reordered: [2, 1]")]


@pytest.mark.parametrize("wrap", [str, lambda text: [text]])
def test_long_text_is_shown_from_where_it_differs(wrap):
    change = ParamChange("a", "changed", wrap("word " * 60 + "bluffs"), wrap("word " * 60 + "raises"))
    [row] = param_rows(change)
    assert "bluffs" in row["before"][:50] and "raises" in row["after"][:50]


@pytest.mark.parametrize(
    "out", ["params.yaml", "dvc.lock", "reports/kuhn_poker/averages.csv", "dvc.yaml/d.md"]
)
def test_out_is_never_an_input_and_is_checked_first(diff, git, out):
    assert f"Cannot write {out}" in diff("no-such-revision", "--out", out, expect=2).err
    assert git("status", "--porcelain") == ""
