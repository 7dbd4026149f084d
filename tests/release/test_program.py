"""A program for the release gives the answers that it gave then, in a workspace that is not upgraded."""

import json
import sys
from pathlib import Path

import pytest

import soulread
from tests.release import program

ANSWERS = json.loads(Path(__file__).with_name("7f901aa").joinpath("answers.json").read_text())
SLOW = ("diff", "play", "holdem_commands", "solve", "scout")
# A network's float32 sums round differently on another processor.
NETWORKS = ("stored_language_model", "stored_holdem_agents", "stored_profilers")


@pytest.fixture(scope="module")
def workspace(unpack):
    return unpack()


def differences(released, now, tolerance, place=""):
    """A mapping may have gained keys."""
    if isinstance(released, dict) and isinstance(now, dict):
        for key, value in released.items():
            yield from differences(value, now.get(key, "missing"), tolerance, f"{place}.{key}")
    elif isinstance(released, list) and isinstance(now, list) and len(released) == len(now):
        for index, pair in enumerate(zip(released, now, strict=True)):
            yield from differences(*pair, tolerance, f"{place}[{index}]")
    elif now != (pytest.approx(released, abs=tolerance) if isinstance(released, float) else released):
        yield f"{place} was {released!r:.300} and is {now!r:.300}"


def one_at_a_time(results):
    """The release judged each result by its own interval, as if no other had been compared."""
    for row in results.values():
        if row["verdict"] == "within noise" and row["ci95"] < abs(row["change"]) <= row["margin"]:
            row["verdict"] = "beyond interval"


@pytest.mark.parametrize("name", [pytest.param(n, marks=[pytest.mark.slow] * (n in SLOW)) for n in ANSWERS])
def test_the_answer_is_the_releases(name, workspace, monkeypatch):
    monkeypatch.chdir(workspace)
    monkeypatch.delitem(sys.modules, "mine", raising=False)  # Other tests have a module of that name.
    answer = program.answer(name)
    if name == "diff":
        one_at_a_time(answer[2])
    found = list(differences(ANSWERS[name], answer, 1e-3 if name in NETWORKS else 1e-7))
    assert not found, "\n".join(found[:20])


def test_ask_runs_a_trained_folder_as_its_table_has_it(workspace, monkeypatch):
    """The release documented this, but took only a whole model's folder."""
    monkeypatch.chdir(workspace)
    live, stored = (soulread.ask("kuhn_poker", "K", agent, "bluff") for agent in (program.TRAINED, "goe-llm"))
    assert live["probabilities"] == pytest.approx(stored["probabilities"], abs=1e-3)
