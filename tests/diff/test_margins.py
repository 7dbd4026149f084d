"""Margins and paired differences, against SciPy and simulated reruns."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from soulread.reporting.diff.margins import Noise, Seeds, margins
from soulread.workflow.flows.differences import paired_differences, seeds_to_settle

AGENTS, FIGURES = 6, 8


def alarms(training, deals, trials=600):
    """The share of reruns in which any figure falls beyond its margin, with a spread from three seeds."""
    rng, count = np.random.default_rng(0), 0
    for _ in range(trials):
        runs = training(rng) + deals * rng.normal(size=(AGENTS, FIGURES, 5))
        variances = runs[..., 2:].var(axis=-1, ddof=1)
        noises = [
            Noise(1.96 * 2**0.5 * deals, Seeds(variance, 2, training=agent))
            for (agent, _), variance in np.ndenumerate(variances)
        ]
        count += ((runs[..., 0] - runs[..., 1]).ravel() > margins(noises)).any()
    return count / trials


@pytest.mark.parametrize(
    ("training", "deals"),
    [
        (lambda rng: rng.normal(size=(AGENTS, 1, 5)), 0),
        (lambda rng: rng.normal(size=(AGENTS, FIGURES, 5)), 0),
        (lambda rng: rng.normal(size=(AGENTS, FIGURES, 2)) @ rng.normal(size=(AGENTS, 2, 5)), 0.3),
    ],
    ids=["as one", "each alone", "two causes"],
)
def test_luck_raises_an_alarm_in_at_most_one_rerun_in_twenty(training, deals):
    assert alarms(training, deals) <= 0.05


def test_one_figure_has_students_interval_and_more_figures_widen_it():
    assert margins([Noise(0, Seeds(4, 2))]) == pytest.approx([stats.t.ppf(0.975, 2) * 8**0.5])
    assert margins([Noise(3)]) == [3]
    [widened, *_] = margins([Noise(1.96)] * 100 + [Noise(0)] * 50 + [Noise(1, has_moved=False)] * 900)
    assert stats.norm.ppf(1 - 0.025 / 100) < widened < stats.norm.ppf(1 - 0.025 / 1000)


def test_seeds_that_agree_exactly_borrow_from_the_agent_and_its_kin_but_not_from_others():
    tied = Noise(0, Seeds(0, 2, training="a", kin="models"))
    for training, kin, borrows in (("a", None, True), ("b", "models", True), ("b", None, False)):
        assert (margins([tied, *[Noise(0, Seeds(1, 2, 2, training, kin))] * 2])[0] > 4) == borrows


@given(
    st.lists(st.tuples(st.floats(0, 9), st.floats(0, 9), st.integers(1, 20), st.integers(0, 2)), min_size=1)
)
def test_a_margin_is_never_narrower_than_the_figures_own_interval(figures):
    noises = [Noise(deals, Seeds(var, freedom, 2, agent)) for deals, var, freedom, agent in figures]
    for (_, variance, freedom, _), margin in zip(figures, margins(noises), strict=True):
        assert margin >= stats.t.ppf(0.975, freedom) * (2 * variance) ** 0.5 * (1 - 1e-9)


def test_a_sweeps_differences_are_paired_by_seed():
    base, near, far = [1.0, 5.0, 9.0], [1.5, 5.1, 9.2], [3.0, 7.1, 11.0]
    settings = {
        "a": dict(enumerate(base)),
        "b": dict(reversed([*enumerate(near)])),
        "c": dict(enumerate(far)),
    }
    rows = paired_differences({"f": settings | {"d": settings["a"], "e": {1: 6.0, 7: 0.0}}})
    assert [(row["verdict"], row["seeds"]) for row in rows] == [
        ("open", 3),
        ("higher", 3),
        ("same", 3),
        ("open", 1),
    ]
    low, high = stats.ttest_rel(near, base).confidence_interval()
    assert (rows[0]["difference"], rows[0]["ci95"]) == pytest.approx(((low + high) / 2, (high - low) / 2))
    assert [row["seeds_to_settle"] is not None for row in rows] == [True, False, False, False]


@pytest.mark.parametrize("effect", [0.3, 1, 2])
def test_the_seeds_that_would_settle_a_difference_do_so_four_times_in_five(effect):
    def power(seeds):
        return stats.nct.sf(stats.t.ppf(0.995, seeds - 1), seeds - 1, effect * seeds**0.5)

    needed = seeds_to_settle(-effect, 1, 0.005, 2)
    assert power(needed) > 0.78 and power(needed - 2) < 0.8
    assert seeds_to_settle(0, 1, 0.005, 2) is None
