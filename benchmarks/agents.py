"""A plain Python agent in the match runner, and the same agent in a plain loop over OpenSpiel's states."""

import random
from collections.abc import Iterator
from typing import Any

from benchmarks.measure import Line, Timing, apart, check, timed

HANDS, MATCHES, REPEATS = 600, 48, 3
TOTAL = 2 * HANDS * MATCHES


class Counter:
    """Plays at random, and counts its chips."""

    def __init__(self, game: Any, seat: int, rng: Any) -> None:
        self.chips = 0.0

    def act(self, decision: Any) -> dict[str, float]:
        return dict.fromkeys(decision.legal, 1 / len(decision.legal))

    def observe(self, hand: Any) -> None:
        self.chips += hand.chips


def python_agent() -> Iterator[Line]:
    ours, peer = apart(_in_the_runner), apart(_on_openspiel)
    for side in (ours, peer):
        check(abs(side.answer) < 0.03, "two random players break even")
    yield Line(
        "A Python class plays Kuhn",
        "A Python loop over OpenSpiel's states",
        ours.times(1 / TOTAL),
        peer.times(1 / TOTAL),
        unit="hands",
    )


def _in_the_runner() -> Timing:
    import soulread

    def play(hands: int = HANDS) -> float:
        rows = soulread.evaluate("kuhn_poker", Counter, "random", hands, MATCHES)
        return sum(row["chips_per_hand"] for row in rows) / 2

    play(2)
    return timed(play, REPEATS)


def _on_openspiel() -> Timing:
    import pyspiel

    from soulread.agents.custom import Decision, Hand

    game, rng = pyspiel.load_game("kuhn_poker"), random.Random(0)

    def play() -> float:
        agents = [Counter(game, seat, rng) for seat in (0, 1)]
        for hand in range(TOTAL):
            state, seat = game.new_initial_state(), hand % 2
            while not state.is_terminal():
                legal, weights = state.legal_actions(), None
                if state.current_player() == seat:
                    decision = Decision(state.information_state_string(), tuple(legal), "")
                    weights = list(agents[seat].act(decision).values())
                state.apply_action(rng.choices(legal, weights)[0])
            agents[seat].observe(Hand(state.returns()[seat], "", (), ()))
        return sum(agent.chips for agent in agents) / TOTAL

    return timed(play, REPEATS)
