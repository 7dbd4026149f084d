"""A run that is stopped after every step, again and again, ends as one that never was."""

import numpy as np
import pandas as pd
import pytest

from soulread.agents.holdem.actor_critic.config import PaperConfig
from soulread.agents.holdem.bots import BOTS
from soulread.core.checkpoints import Checkpoints, Schedule
from soulread.core.jobs import UNRECORDED
from soulread.core.seeds import generator
from soulread.training.actor_critic import coach
from soulread.training.actor_critic.experiment import Experiment
from soulread.training.ppo.training import train_against, train_in_league
from soulread.training.ppo.whole_sitting import train_for_sittings


class Stopped(Exception):
    pass


class Stopping(Checkpoints):
    def save(self, name, state):
        super().save(name, state)
        raise Stopped


def in_pieces(train, folder):
    """The result, and the number of stops on the way."""
    for stops in range(100):
        try:
            return train(UNRECORDED._replace(checkpoints=Stopping(folder / "kept", Schedule(0)))), stops
        except Stopped:
            pass
    raise AssertionError("The run never ends.")


def test_the_league(small, tmp_path):
    ppo = small.agent.ppo.model_copy(update={"hands": 8000, "learning_rate": 0.02})
    config = small.agent.model_copy(
        update={"ppo": ppo, "league": small.agent.league.model_copy(update={"trials": [5]})}
    )
    whole, log = train_in_league(config, 0)
    (agent, pieced), stops = in_pieces(lambda job: train_in_league(config, 0, job), tmp_path)
    assert log[-2]["promotions"] == 1
    assert (stops, pieced) == (8, log)
    assert np.array_equal(agent.network.parameters, whole.network.parameters)


def test_the_attacker(small, tmp_path):
    settings = BOTS["equity-bot"], small.exploit.learner.model_copy(update={"hands": 400, "tables": 100}), 0
    agent, stops = in_pieces(lambda job: train_against(*settings, job), tmp_path)
    assert stops == 4
    assert np.array_equal(agent.network.parameters, train_against(*settings).network.parameters)


@pytest.mark.slow
def test_the_whole_sitting_attacker(small, tmp_path):
    config, target = (
        small.exploit.learner.model_copy(update={"hands": 16, "tables": 16}),
        BOTS["always-all-in"],
    )
    settings = target, train_against(target, config, 0), config, 33_000, 0
    (pieced, _), stops = in_pieces(lambda job: train_for_sittings(*settings, job), tmp_path)
    whole, _ = train_for_sittings(*settings)
    assert (stops, pieced.schedules) == (2, whole.schedules)
    assert np.array_equal(pieced.network.parameters, whole.network.parameters)


@pytest.mark.parametrize(
    "changes",
    [
        {"coach": {"kind": "rules", "shuffled": True}, "adherence": {"scorer": "computed", "every": 60}},
        {"environment": "pettingzoo", "hands": 60, "curriculum": {"window": 20, "longest_stay": 20}},
        {"hands": 40},  # It ends just as it is promoted, and keeps the model of the tier that it played.
    ],
)
def test_the_papers_agent(small, tmp_path, monkeypatch, changes):
    # The real embedder takes seconds to load, and test_kills.py has it.
    monkeypatch.setattr(coach, "embed", lambda _, text: generator(0, text).random(4, np.float32))
    config = PaperConfig.model_validate(small.paper.changed({"hands": 160} | changes))

    def train(job, folder="pieced"):
        run = Experiment(config, 5, tmp_path / "scratch", job).run("medium", config)
        run.agent.save(tmp_path / folder)
        return run

    whole, (pieced, stops) = train(UNRECORDED, "whole"), in_pieces(train, tmp_path)
    assert stops == (config.hands * (1 + config.coach.shuffled) + 40) // 20
    pd.testing.assert_frame_equal(pieced.log, whole.log, check_exact=True)
    assert pieced.transcript == whole.transcript
    assert np.array_equal(pieced.strong.network.parameters, whole.strong.network.parameters)
    assert len({(tmp_path / name / "weights.safetensors").read_bytes() for name in ("whole", "pieced")}) == 1


def test_a_snapshot_that_cannot_be_written_does_not_stop_training(small, tmp_path, capsys):
    (tmp_path / "scratch").write_text("a file")
    assert len(Experiment(small.paper, 5, tmp_path / "scratch").run("run", small.paper).log) == 200
    assert "without a snapshot" in capsys.readouterr().err
