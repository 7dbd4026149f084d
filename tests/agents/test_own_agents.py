"""A user's class, in every command."""

import json
import random
from collections import defaultdict

import numpy as np
import pytest
from click.testing import CliRunner

import soulread
from soulread import SoulreadError
from soulread.cli import soulread as cli
from soulread.games.exact import seat_averaged_chips
from soulread.games.policy_entries import entries_of
from soulread.games.policy_json import write_json_policy

DICE = "liars_dice(dice_sides=2)"


class Even:
    """Plays as the policy `random`."""

    def __init__(self, game, seat, rng):
        pass

    def act(self, decision):
        return dict.fromkeys(decision.legal, 1 / len(decision.legal))

    def observe(self, hand):
        pass


class Bandit:
    """Learns the chips that follow each action."""

    def __init__(self, game, seat, rng):
        self.rng, self.taken, self.totals = rng, [], defaultdict(lambda: [3.0, 1])

    def act(self, decision):
        action = max(decision.legal, key=lambda a: np.divide(*self.totals[decision.infostate, a]))
        self.taken.append((decision.infostate, action))
        return {action: 1}

    def observe(self, hand):
        for key in self.taken:
            self.totals[key][0] += hand.chips
            self.totals[key][1] += 1
        self.taken = []


@pytest.mark.parametrize(
    ("game", "opponent"), [("kuhn_poker", "bluff3"), ("leduc_poker", "tight3"), (DICE, "gto")]
)
def test_a_class_without_memory_scores_its_tables_exact_value(game, opponent):
    exact = soulread.evaluate(game, "random", opponent)
    for row, truth in zip(soulread.evaluate(game, Even, opponent, 100, 60, seed=1), exact, strict=True):
        assert 0 < row["ci95"] < 0.1
        assert row["chips_per_hand"] == pytest.approx(truth["chips_per_hand"], abs=1.8 * row["ci95"])
        assert row["win_rate"] == pytest.approx(truth["win_rate"], abs=0.025)


def test_a_policy_that_minds_suits_keeps_them_against_a_class(leduc, arbitrary_policy, tmp_path):
    game, policy = leduc.game, arbitrary_policy(leduc.game, 0)
    response = leduc.counter(policy)
    entries = entries_of(game, response)
    write_json_policy(tmp_path / "suits.json", game, policy)
    [row] = soulread.benchmark(
        "leduc_poker", answering(lambda d: entries[d.infostate]), (), tmp_path / "suits.json", 100, 60
    )
    exact, pooled = (
        seat_averaged_chips(game.form, response, p) for p in (policy, game.without_suits(policy)[game.pooled])
    )
    assert abs(row["chips_per_hand"] - exact) < 1.8 * row["ci95"] < abs(row["chips_per_hand"] - pooled)


def test_a_class_with_memory_learns_and_is_not_frozen():
    [row] = soulread.benchmark("kuhn_poker", Bandit, opponents="passive4", matches=20)
    first, last = row["by_hand"][0], row["by_hand"][-1]
    assert last["gain"] - last["ci95"] > max(0, first["gain"])
    assert row["ci95"] > 0 and row["exploitability"] is None
    for frozen in (soulread.exploitability, soulread.to_openspiel):
        with pytest.raises(SoulreadError, match="Bandit is an agent with memory"):
            frozen("kuhn_poker", Bandit)


@pytest.mark.parametrize("game", ["kuhn_poker", "leduc_poker"])
def test_after_a_fold_nothing_tells_of_the_other_card(game):
    told = defaultdict(set)

    class Spy(Even):
        def act(self, decision):
            self.last = decision.infostate
            return {"fold": 1.0} if "fold" in decision.legal else {"check": 1.0}

        def observe(self, hand):
            if "fold" in hand.text:
                told[self.last].add(hand)

    soulread.evaluate(game, Spy, "random", 100, 5)
    assert len(told) >= 6 and {len(hands) for hands in told.values()} == {1}


def answering(answer):
    class Mine(Even):
        def act(self, decision):
            return answer(decision)

    return Mine


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (lambda d: 1 / 0, "ZeroDivisionError"),
        (lambda d: {"shove": 1.0}, "'shove' is not legal"),
        (lambda d: {d.legal[0]: 0.5}, "sum to 0.5"),
        (lambda d: {d.legal[0]: float("nan")}, "nan, not a number"),
        (lambda d: {d.legal[0]: 2.0, d.legal[1]: -1.0}, "not a number from 0 to 1"),
        (lambda d: {d.legal[0]: "1"}, "not a number"),
        (lambda d: d.legal[0], "must map actions to probabilities"),
        (lambda d: None, "must map actions to probabilities"),
    ],
)
def test_a_bad_answer_names_the_agent_and_the_decision(answer, cause):
    with pytest.raises(SoulreadError, match=cause) as raised:
        soulread.benchmark("kuhn_poker", answering(answer), "known", hands=2)
    assert "Mine" in str(raised.value) and any(f"'{card}'" in str(raised.value) for card in "012")


def test_numpy_numbers_and_illegal_actions_at_zero_are_taken():
    lenient = answering(lambda d: {d.legal[0].upper(): np.float32(1), "shove": 0})
    plain = answering(lambda d: {d.legal[0]: 1})
    assert soulread.evaluate("kuhn_poker", lenient, "gto", 5, 2) == soulread.evaluate(
        "kuhn_poker", plain, "gto", 5, 2
    )


def test_a_class_works_by_its_module_in_every_command(tmp_path, monkeypatch):
    (tmp_path / "own_caller.py").write_text(
        "class Caller:\n"
        "    def __init__(self, game, seat, rng): pass\n"
        "    def act(self, decision): return {decision.legal[0]: 1.0}\n"
    )
    monkeypatch.chdir(tmp_path)

    def run(line, typed=""):
        done = CliRunner().invoke(cli, [*line.split(), "--json"], input=typed, catch_exceptions=False)
        assert done.exit_code == 0
        return json.loads(done.stdout)

    assert len(run("evaluate kuhn_poker --agent own_caller:Caller --opponent learn --hands 20")) == 2
    assert len(run("evaluate kuhn_poker --agent bayes --opponent own_caller:Caller --hands 20")) == 2
    rows = run("benchmark kuhn_poker --agent own_caller:Caller gto --suite bugs --suite feign --hands 20")
    assert [(row["agent"], row["gap_closed"] is None) for row in rows] == [
        (agent, adapts) for agent in ("own_caller:Caller", "gto") for adapts in (False, True)
    ]
    assert run("ask kuhn_poker K --agent own_caller:Caller")["probabilities"] == {"check": 1, "bet": 0}
    assert run("play kuhn_poker --agent own_caller:Caller --hands 3", "c\n" * 9)["hands"] == 3
    assert {row["result"] for row in run("check-agent kuhn_poker own_caller:Caller")} == {"passed"}


def test_the_conformance_check_catches_shared_memory_and_a_global_generator():
    class Shared(Even):
        chips = 0

        def __init__(self, game, seat, rng):
            Shared.chips = 0

        def act(self, decision):
            return {decision.legal[int(Shared.chips) % 2]: 1.0}

        def observe(self, hand):
            Shared.chips += hand.chips

    def failed(agent):
        return [
            row["check"] for row in soulread.check_agent("kuhn_poker", agent) if row["result"] == "failed"
        ]

    assert failed(Shared) == ["keeps its matches apart"]
    assert "repeats with the same seed" in failed(answering(lambda d: {random.choice(d.legal): 1.0}))
    assert "plays legally in both seats" in failed(answering(lambda d: {}))


def test_one_object_is_refused_since_matches_would_share_it():
    with pytest.raises(SoulreadError, match="each match needs its own"):
        soulread.evaluate("kuhn_poker", Even(None, 0, None))
