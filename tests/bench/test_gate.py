"""The benchmark of the diff's gate: its trials, its interval and its reruns."""

import numpy as np
import pandas as pd
import pytest

from benchmarks import gate

RUNS = [gate.Run(seed, {}) for seed in range(40)]


def test_no_seed_serves_twice_in_a_trial():
    assert {len(trial.seeds) for trial in gate.draw_trials(RUNS[:6], RUNS[:2], 3, 50)} == {5}
    assert {len(trial.seeds) for trial in gate.draw_groups(RUNS[:7], RUNS[:4], 3, 50)} == {6}


def test_the_interval_knows_that_trials_share_runs():
    """If two runs in forty raise every alarm, 400 trials say little more than those forty do."""
    trials = list(gate.draw_trials(RUNS, RUNS, 3, 400))
    said = gate.share([trial.after[0].seed < 2 for trial in trials], trials)
    mean, low, high = (float(word.strip("(%)")) for word in said.replace(" to", "").split())
    assert (mean, low) == (5, 0) and high > 5 + 2 * 196 * np.sqrt(0.05 * 0.95 / 400)


@pytest.mark.slow
def test_a_planted_regression_moves_only_the_agents_that_it_harms(tmp_path, monkeypatch):
    from benchmarks import reruns

    monkeypatch.setenv("WANDB_MODE", "disabled")
    brief = {
        "recipes.format.warm_start.steps": 1,
        "recipes.fit.supervised.steps": 1,
        "holdem.matches.hands": 100,
    }
    monkeypatch.setattr(reruns, "SMALL", reruns.SMALL | brief)
    monkeypatch.setattr(reruns, "PLANTED", {"ppo-cut": reruns.PLANTED["ppo-cut"]})
    monkeypatch.setattr(reruns, "use_one_thread", lambda: None)  # It would last for the whole process.
    reruns.rerun(tmp_path, [5], planted=1)
    for file, is_same in {"kuhn_poker/benchmark/suites.csv": True, "holdem/matches.csv": False}.items():
        healthy, cut = (pd.read_csv(tmp_path / name / "5/reports" / file) for name in ("healthy", "ppo-cut"))
        assert healthy.equals(cut) == is_same
