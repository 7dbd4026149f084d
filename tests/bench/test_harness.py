"""The benchmarks' own machinery. Nothing here asserts on speed or needs an optional peer."""

import json
import os

import numpy as np
import pytest
from click.testing import CliRunner

from benchmarks import __main__ as command
from benchmarks import gpu, holdem, solvers
from benchmarks.measure import Line, Skipped, Timing, WrongAnswer, apart, check, installed, peak_mb
from benchmarks.tables import HEADINGS, line_record, render, with_tables
from soulread.agents.holdem.network import Network
from soulread.core.errors import SoulreadError

EMPTY_PAGE = "Before.\n" + "".join(f"<!-- {table} --><!-- /{table} -->\n" for table in HEADINGS) + "After.\n"


def line(work="Work", **options):
    return Line(work, "A peer", Timing([1, 2, 4], 10), Timing([100, 200, 300], 2000), **options)


@pytest.fixture
def bench(tmp_path, monkeypatch):
    """Runs the command on made-up rows, and returns what it printed, its page and its records."""
    page, results = tmp_path / "page.md", tmp_path / "results.json"
    page.write_text(EMPTY_PAGE)

    def run(status=0, **rows):
        for name, lines in rows.items():
            monkeypatch.setitem(command.ROWS, name, ("peers", lines))
        done = CliRunner().invoke(command.main, [*rows, "--page", page, "--results", results])
        assert done.exit_code == status, done.output
        return done.stdout, page.read_text(), json.loads(results.read_text())

    return run


def test_a_row_replaces_its_own_figures_and_no_others(bench):
    bench(rlcard=lambda: [line("Old hands")], trl=lambda: [line("Training")])
    printed, page, records = bench(rlcard=lambda: [line("New hands")])
    assert "New hands" in printed and "Training" not in printed
    assert "New hands" in page and "Training" in page and "Old hands" not in page
    assert page.startswith("Before.\n") and page.endswith("After.\n")
    assert records["trl"]["lines"][0]["second"] == {"seconds": [100, 200, 300], "peak_mb": 2000}


def test_a_wrong_answer_fails_the_run_and_publishes_nothing(bench):
    def wrong():
        yield line("Too good")
        check(False, "both agree")

    printed, page, records = bench(status=1, rlcard=wrong, trl=lambda: [line("Training")])
    assert "not true that both agree" in printed
    assert "Too good" not in page and list(records) == ["trl"]


def test_a_skipped_row_says_why_and_keeps_figures_from_another_machine(bench):
    bench(rlcard=lambda: [line("Hands")])
    printed, page, _ = bench(rlcard=lambda: installed("absent"), trl=lambda: installed("absent"))
    assert "Skipped rlcard: absent is not installed" in printed
    assert "Hands" in page and "`trl` has never run: absent is not installed" in page


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"target_ratio": 100}, ["| 2 s ", "| 200 s ", "**100** (25 to 300)", "10 / 2,000", "100: met"]),
        ({"target_ratio": 101}, ["101: **missed**"]),
        ({"target_seconds": 2}, ["2 s: **missed**"]),
        ({"unit": "hands"}, ["0.5 hands/s", "0.005 hands/s"]),
    ],
)
def test_a_line_shows_ratio_spread_memory_and_verdict(options, expected):
    record = {"table": "peers", "lines": [line_record(line(**options))], "machine": "a laptop", "load": 1}
    table = render("peers", {"row": record})
    assert [text for text in expected if text not in table] == []


def test_a_page_without_markers_is_refused():
    with pytest.raises(SoulreadError, match="<!-- peers -->"):
        with_tables("No tables here.", {})


def test_the_published_figures_are_the_recorded_ones():
    page = (command.ROOT / "docs/performance.md").read_text()
    records = json.loads((command.ROOT / "benchmarks/results.json").read_text())
    assert list(records) == list(command.ROWS)
    assert with_tables(page, records) == page


def test_a_side_has_its_own_threads_memory_and_errors():
    ballast = np.ones(20_000_000)
    assert apart(peak_mb) < ballast.nbytes / 2**20
    assert apart(os.getenv, "OMP_NUM_THREADS", threads=3) == "3"
    with pytest.raises(WrongAnswer):
        apart(check, False, "it holds")
    with pytest.raises(Skipped):
        apart(installed, "absent")


@pytest.fixture
def in_this_process(monkeypatch):
    for module in (solvers, holdem):
        monkeypatch.setattr(module, "apart", lambda side, *arguments, **_: side(*arguments))


@pytest.mark.usefixtures("in_this_process")
def test_the_rows_beside_openspiel_and_rlcard_pass_their_own_checks():
    lines = [*solvers.openspiel(iterations=3, repeats=1), *holdem.rlcard(hands=20_000, peer_hands=300)]
    assert [line.target_ratio for line in lines] == [300, None, None, 250]


@pytest.mark.usefixtures("in_this_process")
def test_a_solver_that_stops_short_is_caught(monkeypatch):
    solve = solvers._solve
    monkeypatch.setattr(solvers, "_solve", lambda algorithm, target: solve(algorithm, 3 * target))
    with pytest.raises(WrongAnswer, match="dcfr reaches"):
        list(solvers.openspiel(iterations=3, repeats=1))


def test_the_network_for_the_gpu_computes_what_numpys_does():
    rng = np.random.default_rng(0)
    network = Network.random([6, 9, 8, 4], rng)
    inputs, upstream = rng.normal(size=(5, 6)).astype(np.float32), rng.normal(size=(5, 4)).astype(np.float32)
    other = gpu.on_device("cpu", network)
    assert np.allclose(other(inputs), network(inputs), atol=1e-6)
    gradients = (each.gradient(each.activations(inputs), upstream) for each in (other, network))
    assert np.allclose(*gradients, atol=1e-5)
