"""The headline tables and the benchmark's page."""

import inspect
import re
import shutil
from pathlib import Path

import pandas as pd
import pytest

import soulread
from soulread.arena.benchmark_tables import benchmark_tables
from soulread.arena.matrix import OWN_LOOKUP, SHUFFLED, STANDARD
from soulread.core.files import write_csv
from soulread.core.git import git
from soulread.core.params import template_root
from soulread.reporting.benchmark_page import benchmark_blocks, read_benchmark
from soulread.reporting.pages.blocks import Table
from soulread.reporting.report import headline
from soulread.settings.overrides import write_overrides

CHIPS = {
    ("gto", STANDARD): (0.0, 0),
    ("best-response", STANDARD): (0.2, 0),
    ("best-blind", STANDARD): (0.05, 0),
    ("lookup", STANDARD): (0.13, 0.004),
    ("open", STANDARD): (0.16, 0.001),
    ("open-lookup", STANDARD): (0.16, 0.002),
    ("null", STANDARD): (0.134, 0.003),
    ("null", SHUFFLED): (0.14, 0),
    ("null", OWN_LOOKUP): (0.1, 0.001),
}


class Uniform:
    def __init__(self, game, seat, rng): ...

    def act(self, decision):
        return dict.fromkeys(decision.legal, 1 / len(decision.legal))

    def observe(self, hand): ...


def test_risk_stands_beside_gain_and_a_control_within_the_interval_is_not_beaten(tmp_path):
    columns = ["agent", "condition", "chips_per_hand", "ci95"]
    averages = pd.DataFrame([(*key, *value) for key, value in CHIPS.items()], columns=columns)
    write_csv(tmp_path / "averages.csv", averages.assign(run=0, seat="both"))
    fights = {"agent": "null", "opponent": ["switch", "learn"], "chips_per_hand": [1, -0.3]}
    write_csv(tmp_path / "fights/summary.csv", pd.DataFrame(fights).assign(chips_per_hand_ci95=0.02))
    summary = {"agent": ["null", "open"], "gap_held_out": [0.67, 0.9], "gap_held_out_ci95": 0.02}
    write_csv(tmp_path / "benchmark/summary.csv", pd.DataFrame(summary).assign(exploitability=0.4))
    risks, controls = (table.frame for table in headline.blocks(tmp_path, ["null"]))
    assert list(risks.set_index("agent").loc["null"]) == [
        "67 ± 2",
        "0.134 ± 0.003",
        "-0.300 ± 0.020",
        "0.400",
    ]
    assert list(risks["agent"][:2]) == ["open", "null"]
    assert controls["controls beaten"].item() == "all but shuffled descriptions, lookup"
    _, controls = (table.frame for table in headline.blocks(tmp_path, ["open"]))
    assert controls["controls beaten"].item() == "all but its own lookup"
    assert len(list(headline.blocks(tmp_path, []))) == 1


def test_the_benchmarks_page_and_the_reports_section_hold_the_same_cells(tmp_path):
    agents, page = ["counter-bluff3", "gto"], tmp_path / "page.html"
    rows = soulread.benchmark("kuhn_poker", agents, opponents="bluff3", page=page)
    for name, frame in benchmark_tables(rows).items():
        write_csv(tmp_path / f"{name}.csv", frame)
    tables = [
        b.frame for b in benchmark_blocks(read_benchmark(tmp_path), tmp_path, "x") if isinstance(b, Table)
    ]
    shown = [re.sub("<.*?>", "", cell) for cell in re.findall(r"<td[^>]*>(.*?)</td>", page.read_text())]
    assert shown == [str(cell) for frame in tables for cell in frame.to_numpy().ravel()]
    assert (
        f"{rows[0]['chips_per_hand']:.3f}" in shown
        and "100" in shown
        and page.read_text().count('class="picture"') == 2
    )


@pytest.mark.slow
def test_a_new_game_with_a_users_agent_and_no_language_model(tmp_path, monkeypatch, offline_page):
    from stages import benchmark, fights, matrix, opponents, profiler, report, solve, windows

    soulread.init(tmp_path / "new", "smoke")
    monkeypatch.chdir(tmp_path / "new")
    Path("opponents/own_agent.py").write_text(inspect.getsource(Uniform))
    nothing = {"mixtures": {}, "trained_agents": {}, "untuned_agents": {}}
    game = {"openspiel": "goofspiel(num_cards=3)", "title": "Three prizes", "match_hands": 20}
    small = {"windows.prizes.matches": 60, "fights.prizes.hands": 20, "fights.prizes.matches": 4}
    params = {
        "games": {"prizes": game},
        "agents": {"mine": {"agent": "opponents.own_agent:Uniform"}},
        **nothing,
        **small,
    }
    write_overrides(Path.cwd(), params)
    for stage in (solve, opponents, windows, profiler, matrix, fights, benchmark):
        stage.main("prizes")
    shutil.copytree(template_root() / "reports/holdem", "reports/holdem")
    report.main()

    text = offline_page(Path("reports/index.html").resolve()).inner_text("body")
    own = text[: text.rindex("No-limit hold'em\n")]
    assert "of hands" in " ".join(own.split())  # The agent's play is shown.
    assert "Three prizes" in own and "mine" in own and "Not declared" not in text
    ours = own.replace("Point card sequence", "")  # OpenSpiel's own words for a situation.
    assert not re.findall(r"\b(?:card|board|king|Kuhn|paper, seat|nan)\b|Language models", ours)
    git(Path.cwd(), "add", ".")
    git(Path.cwd(), "commit", "-m", "Results")
    suites = pd.read_csv("reports/prizes/benchmark/suites.csv")
    suites.loc[suites["agent"] == "gto", "chips_per_hand"] -= 10
    write_csv("reports/prizes/benchmark/suites.csv", suites)
    worse = [result for result in soulread.diff("HEAD")["results"] if result["regression"]]
    assert {result["table"] for result in worse} == {"Three prizes: benchmark"}
    assert len(worse) == suites["suite"].nunique()
