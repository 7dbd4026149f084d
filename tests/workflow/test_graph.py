"""dvc.yaml against the code that it runs."""

from pathlib import Path

import grimp
import networkx as nx
import pytest

from soulread.core.params import read_yaml, template_root
from soulread.workflow.graph import stage_graph

ROOT = template_root()
STAGES = {name: stage.get("do", stage) for name, stage in read_yaml(ROOT / "dvc.yaml")["stages"].items()}


@pytest.fixture(scope="module")
def imports():
    return grimp.build_graph("soulread", "stages", exclude_type_checking_imports=True, cache_dir=None)


@pytest.mark.parametrize("name", STAGES)
def test_deps_cover_every_import(imports, name):
    module, deps = STAGES[name]["cmd"].split()[2], [Path(dep) for dep in STAGES[name]["deps"]]
    used = {module} | imports.find_upstream_modules(module)
    files = [Path("src" * m.startswith("soulread"), *m.split(".")).with_suffix(".py") for m in sorted(used)]
    assert [str(f) for f in files if (ROOT / f).exists() and not any(map(f.is_relative_to, deps))] == []


def test_every_stage_module_is_in_the_pipeline():
    modules = {f"stages.{path.stem}" for path in (ROOT / "stages").glob("[a-z]*.py")}
    assert modules == {stage["cmd"].split()[2] for stage in STAGES.values()}


def test_no_dataset_reaches_a_reader_around_its_check():
    graph = stage_graph(ROOT)
    checks = [name for name in graph if "check" in name and name != "check_params"]
    assert len(checks) >= 5
    for check in checks:
        for maker in graph.predecessors(check):
            if maker.startswith(("windows", "mixture")):
                assert set(graph.successors(maker)) <= {check} | nx.descendants(graph, check)
    assert "holdem_check" in nx.ancestors(graph, "holdem_evaluate")


def test_targets_bring_what_they_need():
    expected = {
        f"{stage}@{game}_poker" for stage in ("settings", "solve", "opponents") for game in ("kuhn", "leduc")
    }
    assert set(stage_graph(ROOT, ["opponents"])) == expected


@pytest.mark.parametrize("name", ["train", "tabulate_trained", "tabulate_untuned"])
def test_editing_a_file_reader_leaves_language_models_valid(name):
    reader = Path("src/soulread/formats/policy_csv.py")
    assert (ROOT / reader).is_file() and any(map(reader.is_relative_to, STAGES["opponents"]["deps"]))
    assert not any(map(reader.is_relative_to, STAGES[name]["deps"]))


@pytest.mark.parametrize("name", STAGES)
def test_a_stage_declares_the_record_of_its_machine_if_it_writes_one(name):
    module, *arguments = STAGES[name]["cmd"].split()[2:]
    is_recorded = "recorded=False" not in (ROOT / f"{module.replace('.', '/')}.py").read_text()
    record = f"data/machines/{'@'.join([name, *arguments])}.json"
    assert (record in STAGES[name].get("outs", ())) == is_recorded
