"""Verdicts and shares of chips, against closed forms, SciPy and whole-game values."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from soulread.core.files import write_csv
from soulread.core.params import template_root
from soulread.core.stats import mean_ci95
from soulread.games.exact import seat_averaged_chips
from soulread.reporting.diff.inputs import flatten, param_changes
from soulread.reporting.diff.results import judge
from soulread.reporting.diff.situations import chips_by_situation
from soulread.reporting.results.declaration import built_in
from soulread.reporting.results.measures import all_measures
from soulread.reporting.results.reading import Estimate, read_estimates

MEASURES = all_measures(built_in(), {"kuhn_poker": "Kuhn poker"})
TABLES = {measure.table: measure for measure in MEASURES}
KUHN, BOTS = TABLES["Kuhn poker: against the population"], TABLES["Hold'em: against the bots"]
ATTACKERS, CROSS_PLAY = TABLES["Hold'em: won by attackers"], TABLES["Hold'em: cross-play"]


@pytest.mark.parametrize(
    ("measure", "before", "after", "expected"),
    [
        (KUHN, (0.1, 0, 1), (0.09, 0, 1), ("exact", None, True)),
        (KUHN, (0.1, 0, 1), (0.09999, 0, 1), ("exact", None, False)),  # Finer than the solver.
        (KUHN, (0.1, 0.03, 3), (0.051, 0.04, 3), ("within noise", "seeds and deals", False)),
        (KUHN, (0.1, 0.03, 3), (0.049, 0.04, 1), ("beyond interval", "one side's seeds and deals", True)),
        (BOTS, (100, 3, 1), (106, 4, 1), ("beyond interval", "deals", False)),
        (BOTS, (100, 0, 1), (90, 0, 1), ("beyond interval", "deals", True)),  # Sampled, so never exact.
        (BOTS, (100, None, 1), (0, 4, 1), ("no interval", None, False)),
        (ATTACKERS, (100, 3, 1), (106, 4, 1), ("beyond interval", "deals", True)),
        (CROSS_PLAY, (100, 3, 1), (0, 4, 1), ("beyond interval", "deals", False)),
        (BOTS, None, (1, 1, 1), ("added", None, False)),
        (BOTS, (1, 1, 1), None, ("removed", None, True)),
    ],
)
def test_verdicts(measure, before, after, expected):
    change = judge(measure, "agent", before and Estimate(*before), after and Estimate(*after))
    assert (change.verdict, change.covers, change.regression) == expected


def test_noise_alone_is_beyond_the_interval_one_time_in_twenty():
    samples = np.random.default_rng(0).normal(size=(2000, 2, 200))
    changes = [judge(BOTS, "", *(Estimate(*mean_ci95(side), 1) for side in pair)) for pair in samples]
    assert np.mean([c.verdict == "beyond interval" for c in changes]) == pytest.approx(0.05, abs=0.015)


def test_an_interval_covers_seeds_where_there_are_several(tmp_path):
    values = [0.10, 0.14, 0.09]
    spread = stats.t.ppf(0.975, 2) * stats.sem(values)
    headline = {"agent": "null", "condition": "standard", "seat": "both", "ci95": 0.05}
    runs = pd.DataFrame(headline | {"run": range(3), "chips_per_hand": values})
    write_csv(tmp_path / "kuhn_poker/averages.csv", runs)
    [(name, found)] = read_estimates(tmp_path, KUHN).items()
    assert (name, found.runs) == ("null", 3)
    assert (found.value, found.ci95) == pytest.approx((0.11, np.hypot(spread, 0.05)))

    for seed, value in enumerate(values):  # The study's seeds each have deals of their own.
        row = {"run": "a", "opponent": "b", "mbb_per_hand": value, "ci95": 0.05}
        write_csv(tmp_path / f"holdem/study/seed-{seed}/bots.csv", pd.DataFrame([row]))
    found = read_estimates(tmp_path, TABLES["Hold'em study: against the bots"])["a vs b"]
    assert found.ci95 == pytest.approx(spread)


def test_every_headline_is_among_the_published_results():
    reports = template_root() / "reports"
    assert [m.table for m in MEASURES if m.regresses and not read_estimates(reports, m)] == []


@given(seed=st.integers(0, 1000))
def test_the_situations_add_up_to_the_change_and_unchanged_ones_get_nothing(
    population, arbitrary_policy, seed
):
    game = population.game.suitless
    before, other, opponent = (arbitrary_policy(game, 3 * seed + offset) for offset in range(3))
    changed = np.random.default_rng(seed).random(len(game.situations)) < 0.5
    after = np.where([False, *changed.repeat(np.diff(game.form.action_start))], other, before)
    shares = chips_by_situation(game.form, before, after, opponent)
    old, new = (seat_averaged_chips(game.form, policy, opponent) for policy in (before, after))
    assert shares.sum() == pytest.approx(new - old, abs=1e-12)
    assert not shares[~changed].any()


def test_params_run_from_the_largest_change_down():
    before = {"a": {"small": 100, "large": 1e-6, "same": 1}, "rows": [{"size": 2}], "gone": None}
    after = {"a": {"small": 101, "large": 1e-5, "same": 1.0}, "rows": [{"size": 4}], "new": float("nan")}
    changes = param_changes(flatten(before), flatten(after))
    assert [(change.key, change.status) for change in changes] == [
        ("a.large", "changed"),
        ("rows[0].size", "changed"),
        ("a.small", "changed"),
        ("gone", "removed"),
        ("new", "added"),
    ]
