"""A user's class with `act` and `observe`, and the hooks of a batched agent."""

import sys

import numpy as np
import pytest
from pokerkit import HandHistory

from soulread.agents.holdem.bots import BOTS
from soulread.agents.holdem.decisions import Decision
from soulread.commands import holdem as api
from soulread.commands.person import Person
from soulread.commands.play_holdem import play_holdem
from soulread.core.errors import SoulreadError
from soulread.holdem.cards import NO_CARD
from soulread.training.ppo.bounds import lower_bounds


@pytest.fixture
def mine():
    class Mine:
        made = []  # noqa: RUF012

        def __init__(self, game, seat, rng):
            self.stack, self.seat, self.rng = game.stack, seat, rng
            self.decisions, self.hands = [], []
            self.made.append(self)

        def act(self, decision):
            self.decisions.append((decision.infostate, decision.text))
            return {decision.legal[self.rng.integers(min(3, len(decision.legal)))]: 1.0}

        def observe(self, hand):
            self.hands.append((hand.seat, *hand.cards, hand.chips, hand.actions, hand.text))

    return Mine


def test_each_sitting_gets_an_object_and_the_seed_fixes_its_play(mine):
    result = api.match(mine, "random", 450, seed=3)
    assert [(len(player.hands), player.seat, player.stack) for player in mine.made] == [
        (200, 0, 100),
        (200, 1, 100),
        (50, 0, 100),
    ]
    chips = [hand[4] for player in mine.made for hand in player.hands]
    assert np.mean(chips) * 500 == pytest.approx(result["mbb_per_hand"])
    assert api.match(mine, "random", 450, seed=3) == result


def test_it_is_told_what_pokerkit_finds_that_its_seat_saw(mine, tmp_path):
    api.match("random", mine, 80, export=tmp_path / "match.phhs")
    (player,) = mine.made
    assert player.seat == player.hands[0][0]
    with (tmp_path / "match.phhs").open("rb") as file:
        for history, told in zip(HandHistory.load_all(file), player.hands, strict=True):
            seat, hole, shown, board, chips, actions, text = told
            place, (*_, final) = history.players.index("Mine"), history
            dealt = [line.split()[-1] for line in history.actions[:2]]
            is_showdown = any(" sm " in line for line in history.actions)
            assert (seat, hole, chips) == (1 - place, dealt[place], final.stacks[place] - 100)
            assert board == "".join(map(repr, final.get_board_cards(0)))
            assert shown == (dealt[1 - place] if is_showdown else "?")
            assert (dealt[1 - place] in text) == is_showdown
            assert len(actions) == sum(line.split()[1] in ("f", "cc", "cbr") for line in history.actions)


def test_a_decision_in_words(written):
    hands = written("pc h")
    decision = Decision(hands.betting[0], hands.hole[0], np.array([*hands.board[0, :3], NO_CARD, NO_CARD]))
    assert decision.infostate == "0:AhAd:Ks9h4c:pc/h"
    assert decision.legal == ("fold", "call", "half pot", "pot", "all in")
    assert decision.actions == ((0, "pot"), (1, "call"), (1, "half pot"))
    assert decision.text.endswith("You hold AhAd on Ks9h4c. The pot is 18, and it is 6 to call.")


def test_it_plays_a_person(mine):
    result = play_holdem(mine, Person(lambda _: "c", lambda _: None), 6, 0, None)
    assert sum(hand[4] for hand in mine.made[0].hands) == -result["net_chips"]


def test_it_can_be_exploited_and_remembers_no_imagined_decision(mine, small):
    learner = small.exploit.learner.model_copy(update={"hands": 32, "tables": 16})
    budgets = {"lbr_hands": 6, "candidates": 8, "test_hands": 4, "learner": learner}
    assert len(lower_bounds(mine, small.exploit.model_copy(update=budgets), 0)) == 3
    for player in mine.made:
        turns = sum(actor == seat for seat, *_, actions, _ in player.hands for actor, _ in actions)
        assert len(player.decisions) == turns
    assert len(mine.made) == 2 + 16 + 1 + 1


class Batched:
    def __init__(self):
        self.started, self.results = [], []

    def start_sittings(self, tables, seats, rng):
        self.started.append((tables.tolist(), seats.tolist()))

    def probabilities(self, view):
        return BOTS["random"].probabilities(view)

    def observe_hands(self, results):
        self.results.append(results)


def test_a_batched_agent_is_told_of_each_sitting_and_hand():
    agent = Batched()
    result = api.match("random", agent, 410)
    assert agent.started == [([0, 1], [1, 0]), ([0], [1])]
    betting, _, _, shown, _, chips = (np.concatenate(field) for field in zip(*agent.results, strict=True))
    assert -chips.mean() * 500 == pytest.approx(result["mbb_per_hand"])
    assert np.array_equal((shown == NO_CARD).all(axis=1), betting["folded"] >= 0)
    with pytest.raises(SoulreadError, match="Give its class"):
        api.match(agent, agent, 2)


def fail(*_):
    raise KeyError("two\nlines")


@pytest.mark.parametrize(
    ("method", "body", "message"),
    [
        ("act", lambda *_: {"raise": 1}, "gave a chance to 'raise' where the legal actions are fold, call,"),
        ("act", lambda *_: "call", "gave 'call', where `act` must give a dict"),
        ("act", lambda *_: {"call": 0.5}, "do not sum to 1"),
        ("act", lambda *_: {"call": float("nan")}, "do not sum to 1"),
        ("act", lambda *_: {"call": "most"}, "failed: ValueError"),
        ("act", lambda *_: sys.exit(0), "failed: SystemExit"),
        ("act", fail, "failed: KeyError"),
        ("observe", fail, "failed: KeyError"),
        ("__init__", lambda self: None, "failed: TypeError"),
    ],
)
def test_a_fault_is_one_line_that_names_the_agent(mine, method, body, message):
    setattr(mine, method, body)
    with pytest.raises(SoulreadError, match=f"^The agent Mine .*{message}") as raised:
        api.match(mine, "random", 2)
    assert "\n" not in str(raised.value)
