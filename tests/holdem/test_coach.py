import shutil
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from soulread.agents.holdem.loading import load_agent
from soulread.core.errors import SoulreadError
from soulread.llm import chat_cache
from soulread.llm.chat import ChatError, Reply
from soulread.training.actor_critic.advice import (
    NO_THEME,
    SOUND_RANGES,
    computed_adherence,
    parse_score,
    rule_advice,
    themes_of,
)
from soulread.training.actor_critic.coach import Coach
from soulread.training.actor_critic.experiment import Experiment
from soulread.training.actor_critic.metrics import advice_table

SOUND = {"VPIP": 70.0, "PFR": 50.0, "AFq": 45.0, "WTSD": 40.0}


@pytest.mark.parametrize(
    ("advice", "themes"),
    [
        ("Tighten pre-flop range, increase bluff frequency.", ["play tighter", "bluff more"]),
        ("Reduce aggression post-flop; exploit their high PFR", ["less aggression", "exploit the opponent"]),
        ("Bluff less and be more aggressive", ["more aggression", "bluff less"]),
        ("Bluff more, raise less.", ["raise less", "bluff more"]),
        ("Don't get too aggressive.", ["less aggression"]),
        ("Lower your VPIP", ["play tighter"]),
        ("Receive a straight.", [NO_THEME]),
    ],
)
def test_themes(advice, themes):
    assert themes_of(advice) == themes


@pytest.mark.parametrize("name", SOUND_RANGES)
@pytest.mark.parametrize("start", [0.0, 100.0])
def test_following_the_rule_based_coach_scores_full_marks(name, start):
    before = SOUND | {name: start}
    advice = rule_advice(before, SOUND)
    assert computed_adherence(advice, before, SOUND, (-5, 5)) == 5
    assert computed_adherence(advice, SOUND, before, (0, 1)) == 0
    assert computed_adherence(advice, before, before, (0, 5)) == 2.5


def test_advice_with_no_direction_has_no_score():
    assert computed_adherence(rule_advice(SOUND, SOUND), SOUND, SOUND, (-5, 5)) is None
    assert computed_adherence("Fewer showdowns", SOUND, SOUND | {"WTSD": np.nan}, (-5, 5)) is None


@pytest.mark.parametrize(
    ("reply", "score"),
    [(" -3.5\n", -3.5), ("**4**.", 4), ("9", 5), ("nan", None), ("from -5 to 5", None), ("", None)],
)
def test_scores_are_parsed_strictly(reply, score):
    assert parse_score(reply, (-5, 5)) == score


@pytest.mark.parametrize(("when", "rewards"), [("always", [-20, -20, -20]), ("loss", [-20, 0, 0])])
def test_the_adherence_reward_is_ten_times_the_score(paper, when, rewards):
    coach = Coach(paper(coach={"kind": "rules"}, adherence={"scorer": "computed", "when": when}), None, 0)
    coach.advise(40, SOUND | {"VPIP": 90.0}, SOUND)
    coach.judge(80, SOUND | {"VPIP": 94.0})
    assert coach.adherence_reward(np.array([-2, 0, 2])) == pytest.approx(rewards)


def test_shuffled_advice_is_the_same_advice_in_another_order(paper, tmp_path):
    experiment, said = Experiment(paper(), 0, tmp_path), []
    for shuffled in (False, True):
        config = paper(coach={"kind": "rules", "shuffled": shuffled, "every": 20})
        said.append([entry.reply for entry in experiment.run("run", config).transcript])
    assert said[0] != said[1]
    assert sorted(said[0]) == sorted(said[1])


class Failing:
    """Answers a number of times, and then has an outage."""

    def __init__(self, answers, text="Bluff less."):
        self.answers, self.text = answers, text

    def complete(self, request):
        if not self.answers:
            raise ChatError("The server is down.")
        self.answers -= 1
        return [Reply(self.text)]


def test_a_real_model_coaches_and_its_dataset_spares_a_rerun_every_call(paper, tmp_path, monkeypatch):
    config = paper(hands=100, coach={"kind": "model"}, adherence={"scorer": "model"})
    Experiment(config, 0, tmp_path / "scratch").write_datasets({"run": config}, tmp_path)
    said, files = pd.read_parquet(tmp_path / "advice.parquet"), sorted(tmp_path.glob("*.parquet"))
    assert said["kind"].tolist() == ["advice", "score", "advice"]
    assert " ".join(said["reply"][0].split()) in said["prompt"][2]
    assert "Opponent: VPIP" in said["prompt"][0]
    assert advice_table(said)["unscored"][0] == (parse_score(said["reply"][1], (-5, 5)) is None)

    before = [file.read_bytes() for file in files]
    shutil.rmtree(tmp_path / "scratch")
    monkeypatch.setattr(chat_cache, "open_chat", lambda _: Failing(0))
    Experiment(config, 0, tmp_path / "scratch").write_datasets({"run": config}, tmp_path)
    assert before == [file.read_bytes() for file in files]


def test_an_outage_stops_with_a_checkpoint_and_a_rerun_goes_on(paper, tmp_path, monkeypatch):
    config = paper(coach={"kind": "model"})

    def run(chat, folder):
        monkeypatch.setattr(chat_cache, "open_chat", lambda _: chat)
        return Experiment(config, 0, tmp_path / folder).run("run", config)

    with pytest.raises(ChatError, match=r"server is down.*hand-120"):
        run(Failing(2), "stopped")
    assert load_agent(tmp_path / "stopped/seed-0/run/hand-120").advice.any()
    with pytest.raises(ChatError, match="empty advice"):
        run(Failing(1, " "), "stopped")
    pd.testing.assert_frame_equal(run(Failing(2), "stopped").log, run(Failing(4), "unbroken").log)


@pytest.mark.parametrize("reply", [Reply("", None, "length", has_reasoning=True), Reply("<think>Okay, the")])
def test_reasoning_alone_is_neither_advice_nor_a_score_and_is_not_cached(paper, tmp_path, monkeypatch, reply):
    config = paper(
        coach={"kind": "model", "chat": {"url": "http://127.0.0.1/v1"}}, adherence={"scorer": "model"}
    )
    monkeypatch.setattr(chat_cache, "open_chat", lambda _: SimpleNamespace(complete=lambda _: [reply]))
    coach = Coach(config, chat_cache.CachedChat(config.coach.chat, tmp_path), seed=0)
    with pytest.raises(ChatError, match=r"only reasoning.*coach\.max_tokens"):
        coach.advise(0, {}, {})
    with pytest.raises(ChatError, match=r"only reasoning.*adherence\.scorer"):
        coach.judge(0, {})
    assert not list(tmp_path.glob("*.json"))


def test_an_embedder_that_cannot_be_loaded_is_named(paper, tmp_path):
    config = paper(coach={"kind": "rules", "embedder": str(tmp_path / "missing")})
    with pytest.raises(SoulreadError, match=r"Cannot download or load the embedder.*missing"):
        Experiment(config, 0, tmp_path).run("run", config)
