"""Every built-in agent, wherever it makes sense."""

import re

import pytest

import soulread
from soulread import SoulreadError
from soulread.agents.adaptive_opponents import KINDS
from soulread.agents.registry import CONTROLS, READERS


@pytest.mark.parametrize("game", ["kuhn_poker", "goofspiel(num_cards=3,imp_info=True)"])
@pytest.mark.parametrize("agent", [*CONTROLS, *READERS, "learn"])
def test_built_in_agents_keep_the_protocol(game, agent):
    assert [row["detail"] for row in soulread.check_agent(game, agent)] == ["", "", ""]


@pytest.mark.parametrize("opponent", KINDS)
def test_no_adaptive_opponent_beats_the_equilibrium(opponent):
    rows = soulread.evaluate("kuhn_poker", "gto", opponent, hands=40, matches=3)
    assert [
        row["chips_per_hand"] >= value - 1e-9 for row, value in zip(rows, (-1 / 18, 1 / 18), strict=True)
    ] == [True] * 2


def test_a_held_out_opponent_goes_by_its_name():
    rows = soulread.evaluate("kuhn_poker", "best-response", ["Bluff-Wild", "bluff8"])
    assert [(row["opponent"], row["style"]) for row in rows[::2]] == [
        ("bluff-wild", "bluff"),
        ("bluff8", "bluff"),
    ]
    assert rows[0]["chips_per_hand"] != rows[2]["chips_per_hand"] and rows[0]["ci95"] == 0


def test_the_controls_earn_what_is_known_of_them(kuhn):
    def chips(agent):
        return soulread.benchmark("kuhn_poker", agent, "known")[0]["chips_per_hand"]

    assert soulread.exploitability("kuhn_poker", "best-equilibrium")["exploitability"] < 1e-8
    assert chips("best-equilibrium") == pytest.approx(max(map(chips, ("gto1", "gto2", "gto3"))), abs=1e-6)
    assert chips("best-equilibrium") > chips("gto")
    assert chips("simple-rule") == pytest.approx(0.063, abs=5e-4)


@pytest.mark.parametrize(
    ("agent", "opponent", "cause"),
    [
        ("learn", "gto", "can only be an opponent"),
        ("bayes", "best-response", "needs an opponent without memory"),
        ("best-response", "learn", "needs an opponent without memory"),
        ("bays", "gto", "Did you mean 'bayes'"),
    ],
)
def test_what_makes_no_sense_says_why(agent, opponent, cause, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(SoulreadError, match=cause):
        soulread.evaluate("kuhn_poker", agent, opponent)


def test_a_person_plays_a_game_that_is_not_poker(tmp_path):
    said = []

    def first_action(question):
        return re.split(r", | or |\?", question)[0]

    result = soulread.play("liars_dice(dice_sides=2)", hands=4, seed=0, listen=first_action, say=said.append)
    totals = [line for line in said if "for you" in line]
    assert len(totals) == result["hands"] == 4 and f"{result['net_chips']:+} in all" in totals[-1]
    with pytest.raises(SoulreadError, match="--log writes poker hands"):
        soulread.play("liars_dice(dice_sides=2)", log=tmp_path / "mine.log")


@pytest.mark.parametrize("agent", ["adaptive-safe", "budgeted"])
def test_the_safe_agents_keep_their_budget_against_the_learner(agent):
    [row] = soulread.benchmark("kuhn_poker", agent, "learn", hands=300, matches=16, seed=1)
    assert row["chips_per_hand"] > -0.005


def test_play_keeps_an_old_log_and_its_own_input(tmp_path):
    log, policy = tmp_path / "mine.log", tmp_path / "gto.json"
    log.write_text("kept")
    soulread.convert("kuhn_poker", "gto", policy)
    before = policy.read_bytes()
    for agent, out in (("gto", log), (policy, policy)):
        with pytest.raises(SoulreadError, match="Cannot write"):
            soulread.play("kuhn_poker", agent, hands=1, log=out, listen=lambda question: "c")
    assert (log.read_text(), policy.read_bytes()) == ("kept", before)
