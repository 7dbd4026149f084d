import numpy as np
import pyspiel
import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st
from open_spiel.python.algorithms.best_response import BestResponsePolicy
from open_spiel.python.algorithms.expected_game_score import policy_value

import soulread
from soulread import SoulreadError
from soulread.arena.benchmark_tables import benchmark_tables
from soulread.arena.scorecards import suite_mean
from soulread.arena.scoring import stretch_ends
from soulread.cli import soulread as cli


def test_the_gap_is_of_the_suites_means_as_openspiel_has_them():
    game, names = pyspiel.load_game("kuhn_poker"), ["bluff3", "passive2"]
    root, tables = (
        game.new_initial_state(),
        {n: soulread.to_openspiel("kuhn_poker", n) for n in [*names, "gto", "value1"]},
    )

    def chips(agent, name):
        return (
            policy_value(root, [tables[agent], tables[name]])[0]
            + policy_value(root, [tables[name], tables[agent]])[1]
        ) / 2

    best = np.mean([BestResponsePolicy(game, seat, tables[n]).value(root) for n in names for seat in (0, 1)])
    ours, gto = (np.mean([chips(agent, name) for name in names]) for agent in ("value1", "gto"))
    [row] = soulread.benchmark("kuhn_poker", "value1", opponents=names)
    assert (row["suite"], row["ci95"]) == ("custom", 0)
    assert (row["chips_per_hand"], row["gap_closed"]) == pytest.approx((ours, (ours - gto) / (best - gto)))
    assert row["worst_case"] == pytest.approx(min(chips("value1", name) for name in names))


@pytest.fixture(scope="module")
def rows():
    agents = ["gto", "best-blind", "bayes", "best-response"]
    return soulread.benchmark("kuhn_poker", agents, ["known", "arbitrary", "learn"], hands=60, seed=1)


def test_the_yardsticks_close_none_and_all_of_the_gap(rows):
    gaps = {(row["agent"], row["suite"]): row["gap_closed"] for row in rows}
    assert [gaps[agent, "arbitrary"] for agent in ("gto", "best-response")] == pytest.approx([0, 1])
    assert gaps["bayes", "learn"] is None and ("best-response", "learn") not in gaps
    assert gaps["best-blind", "known"] == pytest.approx(0.35, abs=0.005)


def test_differences_and_stretches_add_up(rows):
    found = {row["agent"]: row for row in rows if row["suite"] == "known"}
    bayes = found["bayes"]
    assert bayes["differences"]["gto"]["chips_per_hand"] == pytest.approx(bayes["gain"])
    assert found["gto"]["differences"]["bayes"]["chips_per_hand"] == pytest.approx(-bayes["gain"])
    lengths = np.diff([point["hand"] for point in bayes["by_hand"]], prepend=0)
    assert np.average([point["gain"] for point in bayes["by_hand"]], weights=lengths) == pytest.approx(
        bayes["gain"]
    )
    assert bayes["by_hand"][0]["gain"] < bayes["by_hand"][-1]["gain"]


def test_risk_stands_beside_gain(rows):
    summary = benchmark_tables(rows)["summary"].set_index("agent")
    blind = soulread.exploitability("kuhn_poker", "best-blind")["exploitability"]
    assert summary.loc["best-blind", "exploitability"] == pytest.approx(blind)
    assert summary.loc["gto", "worst_case"] > -1e-9 and summary.loc["gto", "exploitability"] < 1e-9
    assert -summary.loc["bayes", "exploitability"] - 0.1 < summary.loc["bayes", "worst_case"] < -0.02


def test_a_seed_changes_the_deals_and_not_the_opponents(rows):
    [before] = [row for row in rows if (row["agent"], row["suite"]) == ("bayes", "arbitrary")]
    [alone], [other] = (
        soulread.benchmark("kuhn_poker", "bayes", "arbitrary", hands=60, seed=s) for s in (1, 2)
    )
    assert alone["chips_per_hand"] == before["chips_per_hand"] != other["chips_per_hand"]
    assert alone["version"] == other["version"]


def test_suites_stay_as_they_were_published():
    """Whoever changes a suite raises its version, so that a figure of one version means one thing."""
    rows = soulread.benchmark("kuhn_poker", "random", hands=10)
    assert {row["suite"]: row["version"] for row in rows} == {
        "known": "v1-d0c9fb95",
        "arbitrary": "v1-169f97f1",
        "noisy": "v1-3d513bdb",
        "bugs": "v1-28ec3ab1",
        "biased": "v1-684f1349",
        "quantal": "v1-2be89d9e",
        "rigid": "v1-88518071",
        "counter": "v1-2b0023b3",
        "snapshots": "v1-cf354b4c",
        "switch": "v1-b576bc9e",
        "learn": "v1-46849abf",
        "feign": "v1-d00b338d",
    }


def test_the_interval_covers_the_mean_95_times_in_100():
    rng, weights = np.random.default_rng(0), np.array([0.5, 0.3, 0.1, 0.1])
    means, spreads = rng.normal(size=(2, 4, 1)), rng.uniform(0.2, 2, (2, 4, 1))
    truth = weights @ means.mean(axis=(0, 2))
    draws = [suite_mean(rng.normal(means, spreads, (2, 4, 3)), weights, False) for _ in range(2000)]
    assert 0.93 < np.mean([abs(mean - truth) <= ci95 for mean, ci95 in draws]) < 0.98


@given(st.integers(1, 10**7))
def test_stretches_cover_a_match(hands):
    ends = stretch_ends(hands)
    assert ends[0] >= 1 and ends[-1] == hands and (np.diff(ends) > 0).all()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"suites": "bugz"}, "Did you mean 'bugs'"),
        ({"hands": 0}, "--hands"),
        ({"matches": 10**12}, "--matches"),
    ],
)
def test_a_slip_is_named(options, cause):
    with pytest.raises(SoulreadError, match=cause):
        soulread.benchmark("kuhn_poker", "gto", **options)


def test_the_table_and_the_page(tmp_path):
    line = f"benchmark kuhn_poker --agent bayes --agent gto --suite known --hands 20 --page {tmp_path}/b.html"
    table = CliRunner().invoke(cli, line.split(), catch_exceptions=False).stdout
    assert "less bayes" in table and "worst case" in table and "0.0%" in table
    assert "data:image/png" in (tmp_path / "b.html").read_text()
