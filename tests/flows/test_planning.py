import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from soulread.core.errors import SoulreadError
from soulread.core.params import read_yaml, template_root
from soulread.settings.overrides import parse_overrides, write_overrides
from soulread.workflow.graph import run_order, stage_graph
from soulread.workflow.running.budget import Budget, chain_seconds, stage_meta, uses_verl
from soulread.workflow.running.figures import headline_figures, heat_maps, output_files, passed_checks

ROOT = template_root()


@pytest.fixture(scope="module")
def graph():
    return stage_graph(ROOT)


def test_each_paper_runs_alone_after_the_check_of_the_params(graph):
    goe, holdem = (run_order(graph, [paper]) for paper in (" GOE-LLM", "holdem"))
    assert set(goe) & set(holdem) == {"check_params"}
    assert {"matrix@leduc_poker", "train@kuhn-goe-llm"} <= set(goe) and "holdem_exploit" in holdem
    assert "report" in set(graph) - set(goe) - set(holdem)
    assert nx.descendants(goe, "check_params") == set(goe) - {"check_params"}


def test_the_way_to_grpo_goes_first_and_to_a_gpu(graph):
    meta = {name: stage_meta(graph, name) for name in graph}
    chains = chain_seconds(graph, {name: each.minutes for name, each in meta.items()})
    assert chains["solve@kuhn_poker"] > chains["holdem_agent"] > chains["tabulate_untuned@kuhn-llm"]
    assert meta["train@kuhn-goe-llm"].gpu and not meta["holdem_agent"].gpu
    params = {
        "trained_agents": {"a": {"recipe": "paper"}},
        "recipes": read_yaml(ROOT / "params.yaml")["recipes"],
    }
    assert uses_verl(params, "train@a") and not uses_verl(params, "tabulate_trained@a")


@given(st.integers(1, 16), st.integers(0, 3), st.lists(st.sampled_from(["plain", "model", "verl", "end"])))
def test_the_budget_is_never_exceeded_and_never_stalls(cpus, gpus, steps):
    budget, held = Budget(cpus, [str(n) for n in range(gpus)], max(1, (cpus - 1) // 2)), []
    for step in steps:
        if step == "end" and held:
            budget.give_back(held.pop(0))
        elif share := budget.take(step in ("model", "verl"), step == "verl"):
            held.append(share)
            assert len(share.gpus) == {"model": min(1, gpus), "verl": gpus}.get(step, 0)
        else:
            assert held
        taken = [gpu for share in held for gpu in share.gpus]
        assert sum(share.threads for share in held) <= cpus and len(set(taken)) == len(taken)


def test_the_budget_keeps_to_the_visible_gpus(monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "3, 5")
    budget = Budget.of_machine(2, None, None)
    assert [budget.environment(budget.take(True))["CUDA_VISIBLE_DEVICES"] for _ in range(2)] == ["3", "5"]
    none = Budget.of_machine(2, 0, None)
    assert none.environment(none.take(True))["CUDA_VISIBLE_DEVICES"] == ""
    with pytest.raises(SoulreadError, match="shows 2"):
        Budget.of_machine(2, 3, None)


def test_overrides_are_yaml_and_keep_the_files_comments(toy):
    write_overrides(toy.root, parse_overrides([" hands = 1e-6 ", "", "+learner.seeds=[0, 1]", "seed=null"]))
    assert read_yaml(toy.root / "params.yaml") == {
        "preset": "default",
        "seed": None,
        "hands": 1e-6,
        "learner": {"skill": 2, "seeds": [0, 1]},
    }
    assert "# A comment to keep." in (toy.root / "params.yaml").read_text()
    for typed in ("a=1,2", "a = 1, 2", "a=[1,2]"):
        assert parse_overrides([typed], several=True) == {"a": [1, 2]}
    assert parse_overrides(["a=[1],[2, 3]"], several=True) == {"a": [[1], [2, 3]]}


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        (["seed"], "KEY=VALUE"),
        (["seed=1", "seed=2"], "twice"),
        (["seed=[1"], "not valid YAML"),
        (["seed=2026-13-45"], "not valid YAML"),
        (["seed=" + "[" * 2000], "500 lists"),
        (["seed=[&a [1], *a]"], "alias"),
        (["learner.Skill=1"], "Did you mean 'skill'"),
        (["hands.count=1"], "hands has no entries"),
        (["preset=smoke"], "--preset"),
    ],
)
def test_a_bad_override_is_named(tmp_path, typed, cause):
    (tmp_path / "params.yaml").write_text("seed: 0\nhands: 1\nlearner: {skill: 2}\n")
    with pytest.raises(SoulreadError, match=cause):
        write_overrides(tmp_path, parse_overrides(typed))


def test_artifacts_find_the_committed_results():
    files = output_files(ROOT, ["reports"])
    figures = {figure["figure"]: figure["value"] for figure in headline_figures(files)}
    assert figures["kuhn_poker: value of the game"] == pytest.approx(-1 / 18, abs=1e-5)
    assert figures["kuhn_poker: gto, chips a hand"] == pytest.approx(0.0292, abs=1e-4)
    assert "holdem: agent against equity-bot, mbb" in figures
    assert {"kuhn_poker-chips.png", "cross-play.png"} <= {picture.name for picture in heat_maps(files)}
    assert "row count" in passed_checks([ROOT / "reports/kuhn_poker/checks/windows.json"])["windows"]
