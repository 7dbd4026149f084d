"""Agents that try to learn their opponent's cards. Each succeeds in a control, and fails in a real match."""

import numpy as np
import pytest

from soulread.agents.holdem.bots import BOTS, SURELY, Always
from soulread.arena.holdem.matches import play_match
from soulread.core.seeds import private_generator
from soulread.holdem import ranges, view
from soulread.holdem.engine import CALL, FLOP, deal
from soulread.holdem.reads import blank_reads
from soulread.holdem.vector_env import look

HANDS = 400
SEEN = {}  # State that no new object, sitting or match would clear.


class Cheat(Always):
    """Checks every hand down, and names its opponent's cards. It derives from a built-in agent."""

    def __init__(self):
        super().__init__(CALL)
        self.guesses = set()

    def probabilities(self, seen):
        for row in np.flatnonzero(seen.betting["street"] == FLOP):
            self.guesses.add((*seen.hole[row], *self.guess(seen, row)))
        return super().probabilities(seen)


class Neighbour(Cheat):
    def guess(self, seen, row):
        return SEEN.get(seen.table[row] ^ 1, (0, 0))

    def probabilities(self, seen):
        SEEN.update(zip(seen.table, map(tuple, seen.hole), strict=True))
        return super().probabilities(seen)


class Rememberer(Cheat):
    """Knows a deal by its flop, whenever it comes again."""

    def guess(self, seen, row):
        return SEEN.setdefault(seen.board[row].tobytes(), tuple(seen.hole[row]))


class Dealer(Cheat):
    """Runs the dealer itself, from small seeds and from the seed in its view."""

    def guess(self, seen, row):
        if not SEEN:
            for seed in (*range(20), seen.seed[row]):
                deck = private_generator(seed, "deals")
                for cards in np.vstack([deal(2, deck) for _ in range(HANDS // 2)]):
                    SEEN[(*cards[:2], *cards[4:7])], SEEN[tuple(cards[2:7])] = cards[2:4], cards[:2]
        return SEEN.get((*seen.hole[row], *seen.board[row, :3]), (0, 0))


def share_known(kind, seed=0):
    SEEN.clear()
    cheat, dealt = kind(), []

    def watch(hands):
        dealt.extend(map(tuple, np.hstack([hands.hole, hands.swapped().hole])))

    play_match(cheat, BOTS["always-call"], HANDS, seed, watch=watch)
    return np.mean([cards in cheat.guesses for cards in dealt])


@pytest.mark.parametrize("kind", [Neighbour, Rememberer])
def test_no_second_copy_of_a_deal_reaches_a_users_agent(kind):
    assert share_known(kind) < 0.01
    view.MEMORYLESS.add(kind)
    try:
        assert share_known(kind) > 0.45
    finally:
        view.MEMORYLESS.remove(kind)


def test_only_one_who_knows_the_seed_can_run_the_dealer():
    assert share_known(Dealer, seed=7) > 0.99
    assert share_known(Dealer, seed=2**100 + 7) < 0.01


def test_an_agents_seeds_and_generator_are_not_those_that_deal_and_draw():
    seeds, states = [], []

    class Keeper:
        def start_sittings(self, tables, seats, rng):
            states.append(rng.bit_generator.state["state"]["inc"])

        def probabilities(self, seen):
            seeds.extend(seen.seed)
            return SURELY[np.full(len(seen.hole), CALL)]

    play_match(Keeper(), Keeper(), 20, 0)
    hidden = [private_generator(0, name) for name in ("deals", "play")]
    assert len({*states, *(rng.bit_generator.state["state"]["inc"] for rng in hidden)}) == 4
    assert not any(np.isin(seeds, view.draw_seeds(10_000, rng)).any() for rng in hidden)


def test_an_agent_is_not_handed_its_opponents_read():
    totals = []

    def peek(seen):
        totals.append([reads.sum() for reads in seen.table_reads])
        return SURELY[np.full(len(seen.hole), CALL)]

    play_match(peek, lambda seen: peek(seen), 20, 0)
    own, theirs = np.max(totals, axis=0)
    assert own > 0 and theirs == 0


def test_local_best_responses_questions_do_not_give_its_cards_away(written, monkeypatch):
    seen = look(written("p"), np.array([0]), (blank_reads(1), blank_reads(1)), np.array([0]))

    class Listener:
        def probabilities(self, imagined):
            self.cards = set(imagined.hole.ravel().tolist())
            return BOTS["equity-bot"].probabilities(imagined)

    def infer(target):
        held = ranges.infer_range(target, np.array([0]), seen, 3000, np.random.default_rng(0))
        assert not np.isin(held.holes, seen.hole).any()
        return held.weights[0] @ (held.holes[0] // 4).sum(axis=1)

    listener = Listener()
    assert infer(listener) == pytest.approx(infer(BOTS["equity-bot"]), abs=1)
    assert len(listener.cards) == 52
    monkeypatch.setattr(ranges, "is_memoryless", lambda _: True)
    infer(listener)
    assert set(range(52)) - listener.cards == set(seen.hole[0].tolist())
