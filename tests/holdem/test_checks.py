import numpy as np
import pandas as pd
import pytest

from soulread.training.actor_critic.experiment import Experiment
from soulread.training.ppo.training import train_in_league
from soulread.workflow.checks.holdem import (
    check_advice,
    check_experiment,
    check_hands,
    check_league,
    check_matches,
)
from soulread.workflow.checks.suite import DataCheckError


@pytest.fixture(scope="module")
def runs(paper):
    return {"coached": paper(coach={"kind": "rules"}, adherence={"scorer": "computed"})}


@pytest.fixture(scope="module")
def folder(runs, tmp_path_factory):
    folder = tmp_path_factory.mktemp("datasets")
    Experiment(runs["coached"], 0, folder / "scratch").write_datasets(runs, folder)
    return folder


@pytest.fixture(scope="module")
def league(small):
    config = small.agent.model_copy(update={"ppo": small.agent.ppo.model_copy(update={"hands": 3000})})
    return pd.DataFrame(train_in_league(config, 0)[1]), config.ppo


def failed(checker, frame, settings):
    with pytest.raises(DataCheckError) as caught:
        checker(frame, settings)
    return set(caught.value.failed)


def plant(frame, faults):
    """Put each fault in a row of its own."""
    frame, used = frame.copy(), []
    for where, changes in faults.values():
        used.append(frame.query(where).index.difference(used)[-1])
        for column, value in changes.items():
            frame.loc[used[-1], column] = value
    return frame


HAND_FAULTS = {
    "each run and phase has its share": ("phase == 'rival'", {"phase": "test"}),
    "no hand appears twice": ("phase == 'train'", {"hand": 0}),
    "the tier is known and never falls": ("phase == 'train' and tier == 'strong'", {"tier": "weak"}),
    "seats are shared evenly": ("phase == 'train' and seat == 0", {"seat": 1}),
    "no more than a stack changes hands": ("showdown == 1", {"chips": 120}),
    "a hand ends in one way": ("showdown == 1", {"folds": 1}),
    "whoever folds loses": ("opponent_folds == 1", {"chips": -2}),
    "a raise before the flop enters the pot": ("raised_preflop == 1", {"entered": 0}),
    "every bluff is a bet or raise": ("hand > 0", {"bluffs": 9}),
    "rewards are finite": ("hand > 0", {"reward": np.inf}),
    "holdings are real cards": ("showdown == 1", {"hole": "AhKd", "shown": "2cAh"}),
    "no hidden card": ("showdown == 0", {"hole": "AhKd", "shown": "2c3c"}),
}
ADVICE_FAULTS = {
    "entries follow the schedule": ("hand > 0", {"hand": 7}),
    "advice is never empty": ("kind == 'advice'", {"reply": " "}),
    "prompt length": ("hand > 0", {"prompt": "x" * 5000}),
    "a model's reply has its cache key": ("hand > 0", {"source": "model"}),
    "scores are on the scale": ("kind == 'score'", {"scored": True, "score": 6.0}),
}
MATCH_FAULTS = {
    "each run meets each bot once": ("opponent == 'random'", {"opponent": "equity-bot"}),
    "results are possible": ("hands > 0", {"win_rate": 80.5}),
}
LEAGUE_FAULTS = {
    "hands increase": ("hands > 1000", {"hands": 5}),
    "promotions are never undone": ("hands == 1000", {"promotions": 9}),
    "entropy is possible": ("hands > 0", {"entropy": 2.0, "kl": 3.0, "mbb_random": 1e6}),
}
DATASETS = {
    "hands": (check_hands, HAND_FAULTS, "chips"),
    "advice": (check_advice, ADVICE_FAULTS, "hand"),
    "matches": (check_matches, MATCH_FAULTS, "hands"),
}


def test_real_logs_pass_and_every_rule_has_a_planted_fault(folder, runs):
    for name, passed in check_experiment(folder, runs).items():
        shape = [check for check in passed if check.endswith(("no nulls", "64", "is bool"))]
        assert set(passed) - {"row count", "columns", *shape} == set(DATASETS[name][1])


@pytest.mark.parametrize("name", DATASETS)
def test_planted_faults_are_caught(folder, runs, name):
    checker, faults, whole_number = DATASETS[name]
    frame = pd.read_parquet(folder / f"{name}.parquet")
    assert failed(checker, plant(frame, faults), runs) == set(faults)
    assert failed(checker, frame[:0].assign(extra=1), runs) == {"row count", "columns"}
    holed = frame.assign(**{whole_number: frame[whole_number].where(frame.index > 0)})
    assert failed(checker, holed, runs) == {f"{whole_number} has no nulls", f"{whole_number} is int64"}


def test_a_run_without_a_coach_has_an_empty_transcript(paper, tmp_path):
    runs = {"plain": paper(hands=20)}
    Experiment(runs["plain"], 0, tmp_path).write_datasets(runs, tmp_path)
    assert "row count" in check_advice(pd.read_parquet(tmp_path / "advice.parquet"), runs)


def test_faults_in_the_ppo_log_are_caught(league):
    log, config = league
    assert "updates did not diverge" in check_league(log, config)
    expected = {*LEAGUE_FAULTS, "updates did not diverge", "mbb_random is possible"}
    assert failed(check_league, plant(log, LEAGUE_FAULTS), config) == expected
    assert failed(check_league, log[1:], config) == {"row count"}
