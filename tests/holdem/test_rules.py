"""The engine, the stored agents, the matches and the trainers under other rules than the default ones."""

import io
import json
import subprocess
import sys

import numpy as np
import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st
from pokerkit import Automation, HandHistory, NoLimitTexasHoldem

from soulread.agents.holdem.bots import BOTS
from soulread.agents.holdem.loading import load_agent
from soulread.agents.holdem.network import Network
from soulread.agents.holdem.ppo.features import feature_count
from soulread.agents.holdem.ppo.policy import PpoPolicy
from soulread.arena.holdem.matches import play_match
from soulread.cli.holdem import holdem
from soulread.commands.holdem import match
from soulread.core.errors import SoulreadError
from soulread.core.params import validate
from soulread.formats.hand_histories.export import HandWriter
from soulread.holdem.engine import CALL, action_totals, bet, nearest_actions, post_blinds, turn_totals
from soulread.holdem.ranges import rewind
from soulread.holdem.records import rules_of
from soulread.holdem.rules import DEFAULT_RULES, Rules
from soulread.training.actor_critic.experiment import Experiment
from soulread.training.actor_critic.metrics import measures
from soulread.training.ppo.training import train_against, train_in_league

# Each layout of a record is compiled anew, so all the tests share these.
ODD = Rules(stack=20_000, small_blind=50, big_blind=100, bet_sizes=(0.1, 0.2, 0.75, 3))
ROW = np.array([0])


def untrained(rules):
    sizes = [feature_count(rules), 8, len(rules.actions)]
    return PpoPolicy(Network.random(sizes, np.random.default_rng(0)), rules)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"small_blind": 2}, "less than the big blind"),
        ({"big_blind": 100}, "less than the stack"),
        ({"stack": 2002}, "at most 1,000 big blinds"),
        ({"stack": 10**7, "big_blind": 10**5}, "less than or equal to 1000000"),
        ({"stack": 100.5}, "valid integer"),
        ({"bet_sizes": []}, "at least 1"),
        ({"bet_sizes": list(range(1, 10))}, "at most 8"),
        ({"bet_sizes": [0]}, "greater than or equal to 0.1"),
        ({"bet_sizes": [float("nan")]}, "finite"),
    ],
)
def test_impossible_rules_are_refused(changes, message):
    with pytest.raises(SoulreadError, match=message):
        validate(Rules, changes, "rules")


def test_sizes_are_put_in_order_and_named_once():
    assert Rules(bet_sizes=[1, 0.5, 1.0001]) == DEFAULT_RULES
    assert Rules(stack=400).same_stakes(ODD) and not Rules(stack=402).same_stakes(ODD)


def test_a_small_size_is_lifted_to_the_minimum_raise_and_offered_once():
    betting = post_blinds(1, rules=ODD, any_size=True)
    assert action_totals(betting).tolist() == [[0, 100, 200, 200, 250, 700, 20_000]]
    assert betting["legal"].tolist() == [[1, 1, 1, 0, 1, 1, 1]]
    assert rules_of(betting) == ODD


@settings(max_examples=120, deadline=None, derandomize=True)
@given(st.data(), st.integers(101, 20_000), st.integers(1, 99))
def test_the_engine_and_pokerkit_allow_the_same_bets(data, stack, small_blind):
    betting = post_blinds(1, (stack, stack), ODD.model_copy(update={"small_blind": small_blind}), True)
    state = NoLimitTexasHoldem.create_state(tuple(Automation), True, 0, (small_blind, 100), 100, stack, 2)
    hand, made, before_turns = betting[0], [], []
    while not hand["over"]:
        seat, highest = int(hand["seat"]), int(hand["committed"].max())
        assert (state.actor_index, state.street_index) == (1 - seat, hand["street"])
        assert hand["turn_pot"][hand["turn"]] == state.total_pot_amount
        assert hand["turn_to_call"][hand["turn"]] == state.checking_or_calling_amount
        earlier = highest - max(state.bets)  # PokerKit counts by the street.
        least = earlier + (state.min_completion_betting_or_raising_to_amount or stack - earlier)
        tried = [least - 1, least, stack, stack + 1, data.draw(st.integers(highest, stack))]
        tried += action_totals(betting)[0, CALL + 1 :].tolist()
        tried = [total for total in tried if total > highest]
        allowed = [state.can_complete_bet_or_raise_to(total - earlier) for total in tried]
        assert (nearest_actions(betting, np.array([tried]))[0] > CALL).tolist() == allowed
        raises = [total for total, is_allowed in zip(tried, allowed, strict=True) if is_allowed]
        total = data.draw(st.sampled_from([highest] * 6 + raises + [0] * int(hand["legal"][0])))
        before_turns.append(betting.copy())
        made.append(total)
        bet(betting, ROW, np.array([total]))
        if total > highest:
            state.complete_bet_or_raise_to(total - earlier)
        else:
            state.check_or_call() if total else state.fold()
    assert not state.status
    assert abs(state.stacks[0] - stack) in (0, hand["committed"].min())
    assert turn_totals(betting)[0, : len(made)].tolist() == made
    assert all(rewind(betting, np.array([turn])) == was for turn, was in enumerate(before_turns))


def test_the_longest_hand_fits_its_record():
    betting = post_blinds(1, rules=ODD, any_size=True)
    for total in [100] * 7 + list(range(200, 20_001, 100)) + [20_000]:
        bet(betting, ROW, np.array([total]))
    assert betting["over"][0] and betting["turn_pot"].max() == 39_900


@pytest.mark.parametrize("total", [-1, 99, 199, 20_001])
def test_an_illegal_bet_changes_nothing(total):
    betting = post_blinds(1, rules=ODD, any_size=True)
    with pytest.raises(ValueError, match="not legal"):
        bet(betting, ROW, np.array([total]))
    assert betting == post_blinds(1, rules=ODD, any_size=True)


def test_bots_keep_their_meaning_and_pokerkit_replays_the_export():
    assert match("always-all-in", "always-fold", 20, rules=ODD)["mbb_per_hand"] == 750
    file, seen = io.StringIO(), []
    play_match(BOTS["always-all-in"], BOTS["always-call"], 20, 0, rules=ODD, watch=seen.append)
    assert all((hands.betting["committed"] == 20_000).all() for hands in seen)
    play_match(BOTS["random"], BOTS["equity-bot"], 40, 0, rules=ODD, watch=HandWriter(file, "a", "b", True))
    histories = list(HandHistory.loads_all(file.getvalue()))
    for history in histories:
        assert list(history)[-1].stacks == history.finishing_stacks
        assert ("????" in history.actions[0]) == history.actions[-1].endswith(" f")
    assert len(histories) == 40


def test_an_agent_keeps_its_rules_and_a_match_takes_them(tmp_path):
    untrained(ODD).save(tmp_path / "deep")
    assert load_agent(tmp_path / "deep").rules == ODD
    match(tmp_path / "deep", "random", 2, export=tmp_path / "hands.phhs")
    assert "starting_stacks = [20000, 20000]" in (tmp_path / "hands.phhs").read_text()


def test_an_agent_in_format_1_means_the_default_rules(tmp_path):
    untrained(DEFAULT_RULES).save(tmp_path / "new")
    untrained(DEFAULT_RULES).save(tmp_path / "old")
    sizes = json.loads((tmp_path / "old" / "agent.json").read_text())["sizes"]
    (tmp_path / "old" / "agent.json").write_text(json.dumps({"format": 1, "kind": "ppo", "sizes": sizes}))
    assert load_agent(tmp_path / "old").rules == DEFAULT_RULES
    assert match(tmp_path / "old", "random", 20) == match(tmp_path / "new", "random", 20)


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        (None, "lacks rules.stack"),
        ({"stack": 100}, "lacks rules.small_blind"),
        (DEFAULT_RULES.model_dump() | {"stack": -1}, "rules.stack: Input should be greater"),
        (ODD.model_dump(), "do not fit"),
    ],
)
def test_damaged_rules_are_explained(tmp_path, rules, message):
    untrained(DEFAULT_RULES).save(tmp_path)
    stored = json.loads((tmp_path / "agent.json").read_text())
    (tmp_path / "agent.json").write_text(json.dumps(stored | {"rules": rules}))
    with pytest.raises(SoulreadError, match=f"is damaged.*{message}"):
        load_agent(tmp_path)


@pytest.mark.parametrize("other", [Rules(stack=400), Rules(bet_sizes=(0.5, 2))])
def test_a_mismatch_is_refused(other):
    with pytest.raises(SoulreadError, match=f"first agent was made for {DEFAULT_RULES}; the second.*{other}"):
        match(untrained(DEFAULT_RULES), untrained(other), 2)
    with pytest.raises(SoulreadError, match=f"the match has {other}; the second agent"):
        match("random", untrained(DEFAULT_RULES), 2, rules=other)


def test_a_shipped_agent_comes_in_the_version_that_fits():
    deep = load_agent("blueprint", ODD).rules
    assert deep.depth == 200
    assert match("blueprint", untrained(deep), 2)["hands"] == 2
    with pytest.raises(SoulreadError, match="The rules differ"):
        match("blueprint", "random", 2, rules={"stack": 60})


def test_the_flags_set_the_rules(tmp_path):
    flags = f"--stack 20000 --blinds 50/100 --bet-sizes 3,0.1,.2,0.75 --export {tmp_path / 'h.phhs'}"
    result = CliRunner().invoke(holdem, f"match always-all-in always-call --hands 2 {flags}")
    assert result.exit_code == 0 and '"p2 cbr 20000"' in (tmp_path / "h.phhs").read_text()
    for wrong in ("--blinds 50", "--blinds 1/2/4", "--bet-sizes half"):
        assert "such as" in CliRunner().invoke(holdem, f"match random random --hands 2 {wrong}").output


@pytest.mark.slow
def test_ppo_learns_under_other_rules(small):
    agent, log = train_in_league(small.agent, 0, rules=ODD)
    attacker = train_against(BOTS["always-call"], small.agent.ppo, 0, rules=ODD)
    for trained in (agent, attacker):
        result = play_match(trained, BOTS["always-call"], 2000, 1)
        assert trained.rules == ODD and result.mbb_per_hand > result.ci95
    assert all(abs(row["mbb_call"]) <= 1000 * ODD.depth for row in log)


@pytest.mark.slow
def test_the_papers_agent_trains_under_other_rules(paper, tmp_path):
    config = paper(coach={"kind": "none"}, adherence={"scorer": "none"})
    run = Experiment(config, 0, tmp_path, rules=ODD).run("paper", config)
    assert run.log["chips"].abs().max() == 20_000 and run.log["reward"].abs().max() < 2 * ODD.depth
    assert measures(run.log, ODD)["mbb_per_hand"] == pytest.approx(10 * run.log["chips"].mean())
    run.agent.save(tmp_path / "agent")
    assert match(tmp_path / "agent", "random", 100) == match(run.agent, "random", 100)
    zoo = paper(environment="pettingzoo")
    with pytest.raises(SoulreadError, match="PettingZoo's environment has stacks of 100"):
        Experiment(zoo, 0, tmp_path, rules=ODD).run("zoo", zoo)


@pytest.mark.slow
def test_kernels_that_were_cached_for_two_layouts_do_not_mix(tmp_path):
    (tmp_path / "kernels.py").write_text(
        "import sys, numba, numpy as np\n"
        "import soulread.holdem.records\n"
        "@numba.njit(cache=True)\n"
        "def last(row):\n"
        "    for _ in range(row.turns[0]):\n"  # Too long to be inlined.
        "        print(row.turns)\n"
        "    return row.turns[-1]\n"
        "@numba.njit(cache=True)\n"
        "def first(rows):\n"
        "    return last(rows[0])\n"
        "for width in map(int, sys.argv[1:]):\n"
        "    print(first(np.array([(range(width),)], [('turns', 'i8', (width,))])))\n"
    )
    for widths in (["2"], ["5"], ["2", "5"]):
        printed = subprocess.check_output([sys.executable, tmp_path / "kernels.py", *widths], text=True)
    assert printed.split() == ["1", "4"]
