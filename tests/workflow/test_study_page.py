"""`soulread export-docs` on planted reports of the `study` preset."""

from itertools import product
from pathlib import Path

import pandas as pd
import pytest

import soulread
from soulread.arena.config import YARDSTICKS
from soulread.arena.matrix import OTHER_PLAY, STANDARD
from soulread.core.files import write_csv, write_json
from soulread.core.git import git
from soulread.settings.schema import load_settings

SAMPLED = OTHER_PLAY["sampled"]
# Every other result is 0. Each further run of a trained agent earns 0.001 more.
PLANTED = {
    ("gto", STANDARD): 0.03,
    ("best-response", STANDARD): 0.2,
    ("goe-llm", STANDARD): 0.06,
    ("goe-llm", SAMPLED): 0.01,
    ("goe-llm-plus", STANDARD): 0.14,
    ("goe-llm-plus", SAMPLED): 0.1,
    ("goe-llm-plus-both", STANDARD): 0.15,
    ("goe-llm-plus-both", SAMPLED): 0.13,
}


def plant(folder, game, settings, without):
    trained = [a for a in settings.trained_agents.values() if a.game == game and a.name not in without]
    untuned = [a.name for a in settings.untuned_agents.values() if a.game == game]
    runs = dict.fromkeys([*YARDSTICKS, *untuned], 1) | {agent.name: agent.runs for agent in trained}
    averages = pd.DataFrame(
        {"agent": agent, "run": run, "condition": condition, "seat": seat, "ci95": 0, "win_rate": 0.5}
        | {"chips_per_hand": PLANTED.get((agent, condition), 0) + run / 1000}
        for agent, count in runs.items()
        for run, condition, seat in product(range(count), (STANDARD, SAMPLED), ("0", "1", "both"))
    )
    write_csv(folder / "averages.csv", averages)
    standard = averages.query("condition == @STANDARD and seat == 'both'")
    write_csv(folder / "by-style.csv", pd.concat(standard.assign(style=s) for s in ("bluff", "passive")))
    invalid = [{"agent": agent, "invalid_share": float(agent == "llm")} for agent in runs]
    write_csv(folder / "strategies.csv", pd.DataFrame(invalid))
    summary = {"styles": ["bluff"], "shortest_cycle": [], "conflicted_rows": 0, "best_accuracy": 1}
    for agent in trained:
        write_json(folder / "mixtures" / agent.mixture / "summary.json", summary)
        curves = pd.DataFrame(product(range(agent.runs), range(1, 21)), columns=["run", "step"])
        scores = dict.fromkeys(["reward", "accuracy", "valid_format", "kl", "entropy", "gradient_norm"], 0.5)
        write_csv(folder / "curves" / f"{agent.name}.csv", curves.assign(phase="grpo", **scores))
    accuracy = pd.DataFrame({"length": [3, 10, 50], "accuracy": [0.5, 0.7, 0.8]})
    write_csv(
        folder / "profiler" / "accuracy.csv",
        accuracy.assign(observer="gto", seat=0, accuracy_ci95=0.02, bayes_limit=0.9),
    )


@pytest.fixture
def page(tmp_path, monkeypatch):
    soulread.init(tmp_path / "study", "study")
    monkeypatch.chdir(tmp_path / "study")

    def export(without=()):
        settings = load_settings()
        for game in settings.games:
            plant(tmp_path / "study" / "reports" / game, game, settings, without)
        (path,) = soulread.export_docs()
        return [" ".join(line.split()) for line in path.read_text().splitlines()]

    return export


def test_each_claim_is_judged_on_its_own_way_of_playing(page):
    lines = page()
    gto = "`goe-llm` / `gto` | 0.077 / 0.025"
    assert f"| It earns more than an equilibrium | {gto} | 0.061 / 0.030 | 0.031 ± 0.002 | holds |" in lines
    assert (
        f"| The same, if it samples its action | {gto} | 0.011 / 0.030 | -0.019 ± 0.002 | does not hold |"
        in lines
    )
    assert "| `goe-llm` | 0.061 ± 0.002 | 0.011 ± 0.002 | 0.060 | 0.010 |" in lines
    assert not any("Not run" in line or "nan" in line for line in lines)


def test_the_gain_from_grpo_is_paired_by_seed(page):
    kuhn = next(line for line in page() if "Fit, then GRPO" in line)
    # The seeds' own spread cancels, and at most the last digit's rounding is left.
    assert kuhn.replace(" ± 0.001", "").endswith("| 0.151 ± 0.002 | 0.010 | 0.131 ± 0.002 | 0.030 |")


def test_a_win_over_a_model_with_no_valid_reply_is_not_testable_and_the_commit_is_named(page):
    git(Path.cwd(), "add", ".")
    git(Path.cwd(), "commit", "-m", "Start")
    lines = page()
    for model, verdict in {"llm": "not testable", "llm-om": "holds"}.items():
        claims = [line for line in lines if f"`goe-llm` / `{model}` |" in line]
        assert len(claims) == 2 and all(line.endswith(f"| {verdict} |") for line in claims)
    assert "On Kuhn that is true of `llm`." in lines
    assert f"at commit `{git(Path.cwd(), 'rev-parse', 'HEAD')[:7]}`;" in " ".join(lines)


def test_an_agent_with_no_results_is_named(page):
    lines = page(without=["goe-llm-plus-grpo"])
    assert "**Not run on Leduc**, though the preset has them: `goe-llm-plus-grpo`." in lines
