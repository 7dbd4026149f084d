import json
import re
import shutil
from pathlib import Path

import pytest

import soulread
from soulread.core.params import template_root
from soulread.reporting.diff.api import compare

AVERAGES = Path("reports/kuhn_poker/averages.csv")
# Told `bluff` (one style in six), in seat 1 (half the hands), holding one card of three. Bluffers open a
# jack 0.8125 of the time, a queen never and a king always. Calling wins 2 or loses 2, and folding loses 1.
KING, QUEEN = -(0.8125 * 3) / 2 / 36, -(0.8125 * 3 - 1) / 2 / 36


def edit_params(**changes):
    params = json.loads(Path("params.yaml").read_text())
    Path("params.yaml").write_text(json.dumps(params | changes))


def chips_by_opponent(text):
    return text.split("each opponent, chips a hand")[1].split("\n\n")[0]


def test_a_diff_holds_params_datasets_results_and_their_causes(diff):
    found = json.loads(diff("v1", "v2", "--json").out)
    assert found == soulread.diff("v1", "v2")
    folded = {"key": "agent.folded", "status": "changed", "before": [], "after": ["K:bet", "Q:bet"]}
    assert found["params"] == [folded]
    rows = {d["path"]: (d["before"]["rows"], d["after"]["rows"]) for d in found["datasets"]}
    assert rows == {"data/rows.parquet": (10, 12), "models/kuhn_poker/tables": (None, None)}

    headline = found["results"][0]
    assert (headline["name"], headline["verdict"], headline["regression"]) == ("reader", "exact", True)
    assert headline["change"] == pytest.approx(KING + QUEEN, abs=1e-6)
    sizes = [abs(r["change"]) for r in found["results"] if r["table"].endswith("each opponent")]
    assert len(sizes) == 8 and sizes == sorted(sizes, reverse=True)

    assert [(s["situation"], s["told"], s["before"], s["after"]) for s in found["situations"]] == [
        (key, ["bluff"], {"call": 1}, {"fold": 1}) for key in ("K:bet", "Q:bet")
    ]
    assert [s["chips_per_hand"] for s in found["situations"]] == pytest.approx([KING, QUEEN])
    assert (found["regressions"], found["warnings"]) == (1, [])


def test_every_kind_of_revision_is_read_without_touching_the_checkout(git, workspace, monkeypatch):
    monkeypatch.chdir(workspace / "reports")
    for name in ("main~1", git("rev-parse", "--short", "v1^{commit}")):
        assert compare(name, "v1").results == []
    assert [s.situation for s in compare("v1", "meek").situations] == ["K:bet"]
    assert [s.situation for s in compare("meek").situations] == ["Q:bet"]
    assert compare("workspace", "meek").situations[0].chips_per_hand == pytest.approx(-QUEEN)
    assert git("status", "--porcelain") == ""


@pytest.mark.parametrize(("revisions", "status"), [("v1 v2", 1), ("v2 v1", 0), ("v2", 0)])
def test_fail_on_regression(diff, revisions, status):
    printed = diff(*revisions.split(), "--fail-on-regression", expect=status)
    assert ("Regression: Kuhn poker" in printed.err) == ("REGRESSION" in printed.out) == bool(status)


def test_a_check_with_nothing_true_to_compare_does_not_pass(diff, git):
    edit_params(agent={"folded": []})
    assert "Inconclusive" in diff("HEAD").out
    assert "after matrix@kuhn_poker ran" in diff("HEAD", "--fail-on-regression", expect=2).err
    git("commit", "-am", "Change a param and run nothing")
    assert "HEAD are out of date" in diff("HEAD", "v2", "--fail-on-regression").out
    shutil.rmtree("reports")
    assert "workspace has no results" in diff("workspace", "v2", "--fail-on-regression", expect=2).err


def test_stages_that_are_gone_or_make_no_result_are_not_out_of_date(workspace):
    edit_params(unused=1)
    assert compare("HEAD").warnings == []
    edit_params(games=[], agent={})
    assert compare("HEAD").warnings == []


def test_a_clone_with_no_cache_still_compares_results(git, tmp_path):
    git("clone", ".", str(tmp_path / "clone"))
    found = compare("v1", workspace=tmp_path / "clone")
    assert len(found.regressions) == 1 and not found.situations and not found.inconclusive
    assert "dvc pull" in found.warnings[0]


def test_the_format_follows_the_extension_and_top_limits_rows(diff):
    for name, start in {"d.MD": "## v1", "d.html": "<!doctype", "d.json": "{", "d": "v1 ("}.items():
        assert diff("v1", "--out", f"new/{name}").out == ""
        assert Path("new", name).read_text().startswith(start)
    assert [chips_by_opponent(diff("v1", "--top", top).out).count("reader vs") for top in "20"] == [2, 8]
    page = Path("new/d.html").read_text()
    assert 'src="data:image/png' in page and not re.search(r'(src|href)="(?!data:|#)', page)


def test_users_text_stays_text(diff):
    edit_params(note="<script>x</script> | [a](b) @all\n# \x1b[2J")
    assert "\x1b" not in diff("HEAD").out
    assert "<script>" not in diff("HEAD", "--format", "html").out
    [row] = [line for line in diff("HEAD", "--format", "markdown").out.splitlines() if "script" in line]
    assert len(re.findall(r"(?<!\\)\|", row)) == 4 and not re.search(r"(?<!\\)[<\[]|@all", row)


def test_line_endings_a_bom_and_empty_rows_change_nothing(workspace):
    AVERAGES.write_bytes(b"\xef\xbb\xbf" + AVERAGES.read_bytes().replace(b"\n", b"\r\n,,,,,,\r\n"))
    assert compare("HEAD").results == []


@pytest.mark.parametrize(
    ("file", "text", "message"),
    [
        (AVERAGES, "", "averages.csv is not a table"),
        (AVERAGES, "agent;run\na;0\n", "has no column"),
        (AVERAGES, AVERAGES.name + "\n<<<<<<< HEAD\na,b\n", "averages.csv is not"),
        ("dvc.lock", "stages: [1]", "dvc.lock is not as DVC"),
        ("params.yaml", "a: [", "params.yaml is not valid YAML"),
        ("params.yaml", "a: &a [*a]", "levels"),
    ],
)
def test_a_broken_file_is_named_with_its_revision(diff, git, file, text, message):
    Path(file).write_text(text)
    git("commit", "-am", "Break it")
    said = diff("v1", "main", expect=2).err
    assert said.startswith("Error: In main: ") and message in said and "soulread-diff-" not in said


@pytest.mark.parametrize("name", ["nope", "", "HEAD~9", "HEAD:params.yaml", "v1..v2", "0" * 40])
def test_an_unknown_revision_is_named(diff, name):
    assert "is no commit, tag or experiment" in diff(name, expect=2).err


def test_a_new_workspace_and_a_plain_folder_are_explained(diff, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "not in a workspace" in diff("HEAD", expect=2).err
    soulread.init("new")
    monkeypatch.chdir("new")
    assert "no commit yet" in diff("HEAD", expect=2).err


@pytest.mark.slow
def test_the_examples_in_the_docs_run(shell, workspace):
    examples = re.search(r"```sh\n(.*?)```", (template_root() / "docs/diff.md").read_text(), re.DOTALL)
    assert "K:bet" in shell("sh", "-ec", examples[1], cwd=workspace).stdout


@pytest.mark.slow
def test_the_page_shows_in_a_browser_without_a_network(diff, workspace, offline_page):
    diff("v1", "--out", "diff.html")
    page = offline_page(workspace / "diff.html")
    assert page.evaluate("document.images[0].naturalWidth") > 300
    assert page.get_by_role("cell", name="K:bet", exact=True).is_visible()
