"""Bets of any size: their translation, the agents that make them, and the attacker that uses them."""

from itertools import cycle

import numpy as np
import pytest

from soulread.agents.holdem.bots import BOTS, surely
from soulread.agents.holdem.loading import load_agent
from soulread.arena.holdem.matches import play_match
from soulread.arena.holdem.off_tree import OffTreeResponse
from soulread.commands.holdem import match
from soulread.commands.person import Person
from soulread.commands.play import play
from soulread.commands.play_holdem import play_holdem
from soulread.core.errors import SoulreadError
from soulread.holdem.cards import NO_CARD, parse_cards
from soulread.holdem.engine import ALL_IN, CALL, FOLD, HALF_POT, NOBODY, POT, RIVER, act, bet, post_blinds
from soulread.holdem.hands import Hands
from soulread.holdem.ranges import rewind
from soulread.holdem.reads import blank_reads
from soulread.holdem.rules import DEFAULT_RULES, Rules
from soulread.holdem.translation import chance_of_smaller, is_in_step, real_totals, translate
from soulread.holdem.typed_bets import typed_total
from soulread.holdem.vector_env import VectorEnv, look

DEEP = Rules(stack=20_000, small_blind=50, big_blind=100)
DRAWS = 20_000


def real(*totals, rules=DEEP, rows=1):
    betting = post_blinds(rows, rules=rules, any_size=True)
    for total in totals:
        bet(betting, np.arange(rows), np.full(rows, total))
    return betting


def seen_by_next(betting, rules):
    return translate(betting, betting["seat"], np.arange(len(betting)), rules)


def test_the_mapping_has_the_papers_closed_form():
    assert [chance_of_smaller(0.5, 1, size) for size in (0.5, 1)] == [1, 0]
    assert chance_of_smaller(0, 1, 1 / 3) == pytest.approx(0.5)  # The median, (A + B + 2AB) / (A + B + 2).


@pytest.mark.parametrize(
    ("chips", "expected"),
    [
        (100, {CALL: 0.4, HALF_POT: 0.6}),
        (200, {HALF_POT: 1}),
        (300, {HALF_POT: 3 / 7, POT: 4 / 7}),
        (400, {POT: 1}),
        (1200, {POT: 46.5 * 2 / (48.5 * 4), ALL_IN: 1 - 46.5 * 2 / (48.5 * 4)}),
        (19_800, {ALL_IN: 1}),
    ],
)
def test_a_bet_into_400_counts_as_its_neighbours(chips, expected):
    actions = seen_by_next(real(200, 200, 200 + chips, rows=DRAWS), Rules(stack=400))["turn_action"][:, 2]
    shares = {action: count / DRAWS for action, count in enumerate(np.bincount(actions)) if count}
    assert shares == pytest.approx(expected, abs=0.012)


def test_draws_last_for_the_hand_and_differ_between_turns():
    first, later = (seen_by_next(real(*line, rows=DRAWS), DEEP) for line in ([250], [250, 250, 625]))
    assert (first["turn_action"][:, 0] == later["turn_action"][:, 0]).all()
    assert abs(np.corrcoef(later["turn_action"][:, 0], later["turn_action"][:, 2])[0, 1]) < 0.03


def test_an_answer_is_the_same_share_of_the_real_pot():
    betting = real(250)
    assert real_totals(seen_by_next(betting, DEFAULT_RULES), betting).tolist() == [[0, 250, 500, 750, 20_000]]


def test_a_call_that_its_tree_takes_for_all_in_is_all_in_before_the_river():
    for line, answer in (([100, 100, 6000], 20_000), ([100] * 6 + [6000], 6000)):
        betting = real(*line)
        translated = seen_by_next(betting, DEFAULT_RULES)
        assert translated["legal"].tolist() == [[1, 1, 0, 0, 0]]
        assert real_totals(translated, betting)[0, CALL] == answer


def test_a_small_bet_that_counts_as_the_last_check_is_called():
    betting = real(1000, *[1000] * 6, 1100, rows=200)
    translated = seen_by_next(betting, DEEP)
    over = ~is_in_step(translated, betting)
    assert 0.5 < over.mean() < 1 and (real_totals(translated, betting)[over, CALL] == 1100).all()


class Wild:
    """Bets any size, with a taste for the least and for nearly everything."""

    any_size = True

    def start_sittings(self, tables, seats, rng):
        self.rng = rng

    def bets(self, view):
        least, most = view.raise_totals.T
        between = least + (most - least) * self.rng.random(len(least)) ** self.rng.choice([0.3, 5, 20])
        fold = np.where(view.to_call, 0, view.call_total)
        choices = [fold, *[view.call_total] * 4, least, least, between.astype(int), between.astype(int)]
        return np.choose(self.rng.integers(len(choices), size=len(least)), choices)


def is_on_tree(betting, rules):
    replayed = post_blinds(len(betting), rules=rules)
    for turn in range(betting["turn"].max()):
        rows = np.flatnonzero(betting["turn"] > turn)
        act(replayed, rows, betting["turn_action"][rows, turn].astype(np.int64))
    return all((replayed[field] == betting[field]).all() for field in ("committed", "turn_pot", "over"))


class Witness:
    """Plays at random on its own tree, and keeps all that it is shown."""

    def __init__(self, rules):
        self.rules, self.views, self.results = rules, [], []

    def probabilities(self, view):
        self.views.append(view)
        chances = view.legal * [0.3, 3, 1, 1, 0.1]
        return chances / chances.sum(axis=1, keepdims=True)

    def observe_hands(self, results):
        self.results.append(results)


@pytest.mark.parametrize("own", [DEEP, Rules(stack=400), DEFAULT_RULES], ids=str)
def test_an_agent_sees_only_its_tree_and_the_real_result_and_bets_legally(own):
    witness, env = Witness(own), VectorEnv(5000, np.random.default_rng(0), DEEP)
    hands = env.play(witness, Wild())  # The engine raises on any illegal bet.
    [results] = witness.results
    assert all(is_on_tree(seen.betting, own) for seen in (*witness.views, results))
    assert results.betting["over"].all() and (hands.betting["committed"] % 50).any()
    assert (results.chips * 100 / own.big_blind).round(6).tolist() == hands.chips().tolist()
    assert (results.betting["folded"] == hands.betting["folded"]).all()
    assert ((results.shown[:, 0] != NO_CARD) == (hands.betting["folded"] == NOBODY)).all()
    assert env.reads[0][:, -4].sum() <= hands.showdown.sum()
    for view in witness.views:
        assert (view.betting["seat"] == hands.seat[view.table]).all()
        assert ((view.board != NO_CARD).sum(axis=1) == np.array([0, 3, 4, 5])[view.betting["street"]]).all()
        remembered = rewind(results.betting[view.table], view.betting["turn"])
        assert (remembered["turn_action"] == view.betting["turn_action"]).all()


def test_the_chip_unit_changes_no_hand():
    def played(rules):
        witness = Witness(Rules(stack=400))
        hands = VectorEnv(500, np.random.default_rng(0), rules).play(witness, BOTS["equity-bot"])
        return (hands.chips() / rules.big_blind).tolist()

    assert played(DEEP) == played(Rules(stack=400))


class Sevens:
    any_size, seen = True, []

    def __init__(self, game, seat, rng):
        pass

    def act(self, decision):
        if 7 in decision.raises:
            return {7: 1.0}
        return {"call" if decision.to_call else "check": 1.0}

    def observe(self, hand):
        self.seen.append((hand.actions, hand.totals, hand.text))


def test_a_class_bets_any_size_and_a_released_one_sees_only_named_sizes():
    keys = []

    class Released:
        bets = 0  # A name of its own, which must not be taken for the protocol's.

        def __init__(self, game, seat, rng):
            assert (game.stack, game.actions) == (100, DEFAULT_RULES.actions)

        def act(self, decision):
            keys.append(decision.infostate.split(":")[-1])
            return {"fold" if decision.to_call > 1 else decision.legal[-4]: 1.0}

    match(Sevens, Released, 20)
    assert set("".join(keys)) <= set("chpa/") and "p" in keys
    assert Sevens.seen[0][:2] == (((0, "raise"), (1, "fold")), (7, 0))
    assert Sevens.seen[0][2].startswith("Before the flop: you raise to 7, they fold.")


@pytest.mark.parametrize(
    ("members", "message"),
    [
        ({"act": lambda *_: {3: 1.0}}, "a chance to 3 .* a raise is to a total of 4 to 100"),
        ({"act": lambda *_: {7: 0.5}}, "do not sum to 1"),
        ({"act": lambda *_: {7: 1.0}, "any_size": False}, "a chance to 7 where the legal actions are"),
        ({"bets": lambda _, view: view.call_total + 1}, "a total of 3, where 0 folds, 2 checks or calls"),
        ({"bets": lambda _, view: view.call_total * 2.5}, "float64 of shape"),
    ],
)
def test_an_illegal_bet_names_the_agent(members, message):
    kind = type("Mine", (), {"any_size": True, "__init__": lambda *_: None} | members)
    with pytest.raises(SoulreadError, match=f"^The agent Mine gave .*{message}"):
        match(kind, "always-call", 2)


def calls_up_to_the_pot(view):
    return surely(np.where(view.to_call * 2 > view.pot, FOLD, CALL), view)


def test_the_attacker_values_an_overbet_by_the_targets_translation():
    cards = np.array([parse_cards("2c3d AhKh QhJhTh 4s 7d")], np.int8)  # The big blind cannot lose.
    hands = Hands(real(*[2] * 6, rules=DEFAULT_RULES), cards, np.array([1]))
    view = look(hands, np.array([0]), (blank_reads(1), blank_reads(1)), np.array([0]))
    attacker = OffTreeResponse(load_agent(calls_up_to_the_pot), 5000, RIVER, np.random.default_rng(0))
    values = dict(zip(*(row[0].tolist() for row in attacker.bet_values(view)), strict=True))
    called = (24.5 - 3) * 2 / ((24.5 - 1) * 4)  # 12 into 4, between the pot and all in.
    assert values[14] == pytest.approx(called * 14 + (1 - called) * 2, abs=0.25)
    assert attacker.bets(view)[0] > 6


def test_the_attacker_wins_from_an_agent_that_folds_to_overbets():
    attacker = OffTreeResponse(load_agent(calls_up_to_the_pot), 20, RIVER, np.random.default_rng(0))
    result = play_match(attacker, calls_up_to_the_pot, 400, 0)
    assert result.mbb_per_hand > result.ci95 and result.win_rate > 0.9


@pytest.mark.parametrize(
    ("typed", "total"),
    [
        *dict.fromkeys(["1200", "1,200", "$1200", " Raise  TO 1200 chips", "r1200", "by 900"], 1400).items(),
        *dict.fromkeys(["12bb", "12 big blinds", "4x"], 1400).items(),
        *dict.fromkeys(["75%", "3/4 pot", "0.75x pot", ".75pot", "0,75 pot", "75% of the pot"], 1250).items(),
        *dict.fromkeys(["min", "min-raise", "1% pot"], 800).items(),
        *dict.fromkeys(["all-in", "shove", "19800", "500 pot"], 20_000).items(),
        *dict.fromkeys(["half", "raise half pot"], 1000).items(),
        *dict.fromkeys(["", "call", "p", "1e3", "²"], None).items(),
    ],
)
def test_typed_bets_against_300_into_400(typed, total):
    assert typed_total(typed, real(200, 200, 500)[0]) == total


@pytest.mark.parametrize("typed", ["599", "19801", "0", "-700", "700.5", "raise", "1,,2", "-1 pot"])
def test_a_typed_bet_out_of_range_tells_the_range(typed):
    with pytest.raises(SoulreadError, match="raise to 600 to 19800"):
        typed_total(typed, real(200, 200, 500)[0])


def test_a_person_bets_any_size(tmp_path):
    said, typed = [], iter(["3", "raise to 7", "2/3 pot", "c", "c"])
    play_holdem("always-call", Person(lambda _: next(typed), said.append), 1, 0, tmp_path / "log.phhs")
    assert "You can raise to 4 to 100, in whole chips." in said
    assert "you raise to 7, they call. Flop: they check, you bet 9, they call." in said[-2]
    assert all(f'"p2 cbr {chips}"' in (tmp_path / "log.phhs").read_text() for chips in (7, 9))


def test_adaptive_is_the_default_opponent_and_tells_its_read():
    said, typed = [], cycle(["70%", "c"])
    result = play("holdem", hands=4, seed=0, listen=lambda _: next(typed), say=said.append)
    assert set(result["read"]) == set(load_agent("adaptive").repertoire.types)
    assert said[-1].startswith(f"Its read of you: {next(iter(result['read']))}")
