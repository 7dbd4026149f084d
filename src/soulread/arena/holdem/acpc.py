"""A match at an ACPC dealer, against whoever has the other seat."""

from collections.abc import Callable
from typing import Any

import numpy as np

from soulread.agents.holdem.bots import Random
from soulread.agents.holdem.users import CheckedAgent
from soulread.arena.holdem.dealer_connection import DealerConnection
from soulread.core.errors import SoulreadError
from soulread.core.progress import progress
from soulread.core.seeds import generator, private_generator
from soulread.core.stats import mean_ci95
from soulread.formats.match_states import VERSION, MatchState, read_match_state
from soulread.holdem.hands import Hands
from soulread.holdem.players import choose_bets, tell_hands, tree_of
from soulread.holdem.reads import SITTING, blank_reads
from soulread.holdem.rules import Rules
from soulread.holdem.vector_env import look
from soulread.holdem.view import Agent, draw_seeds

TABLE = np.array([0])
REHEARSAL = (
    "MATCHSTATE:1:0::|AhKd",
    "MATCHSTATE:1:0:cc/c:|AhKd/2c3d9s",
    "MATCHSTATE:1:0:cc/cc/cc/cc:QsQc|AhKd/2c3d9s/Th/4s",
)


class Seat:
    """An agent that follows a dealer's states. As in any match, it starts a new sitting every 200 hands."""

    def __init__(self, agent: Agent, rules: Rules, seed: int) -> None:
        self._agent, self._tree = agent, tree_of(agent, rules)
        self._rng, self._own = generator(seed, "play"), private_generator(seed, "agent")
        self._reads = blank_reads(1, self._tree or rules), blank_reads(1, self._tree or rules)
        self._seeds = np.zeros(1, np.int64)
        self.open_hand: int | None = None
        self.chips: list[int] = []

    def follow(self, state: MatchState) -> str | None:
        """The reply to a state, if it is the agent's turn."""
        if state.number != self.open_hand:
            self._start(state)
        if state.is_to_act:
            view = look(state.hands, TABLE, self._reads, self._seeds)
            return state.reply(int(choose_bets(self._agent, self._tree, view, self._rng)[0]))
        if state.is_over:
            tell_hands(self._agent, self._tree, state.hands, self._seeds, self._reads[0], self._rng)
            self.chips.append(int(state.hands.chips()[0]))
            self.open_hand = None
        return None

    def _start(self, state: MatchState) -> None:
        self.open_hand, self._seeds = state.number, draw_seeds(1, self._own)
        if len(self.chips) % SITTING == 0:
            self._reads[0][:] = 0
            if hasattr(self._agent, "start_sittings"):
                self._agent.start_sittings(TABLE.copy(), state.hands.seat.copy(), self._own.spawn(1)[0])


def rehearse(agent: Agent, rules: Rules) -> None:
    """Compile the kernels before the dealer's clock runs. A user's agent meets only real hands."""
    seat = Seat(Random() if isinstance(agent, CheckedAgent) else agent, rules, seed=0)
    for line in REHEARSAL:
        seat.follow(read_match_state(line, rules))


def _play(seat: Seat, dealer: DealerConnection, rules: Rules, watch: Callable[[Hands], None]) -> None:
    dealer.send(VERSION)
    finished = None
    with progress(None, "Hands") as bar:
        while (line := dealer.receive()) is not None:
            try:
                state = read_match_state(line, rules)
                if state.number == finished:
                    raise ValueError(f"hand {finished} is over")
                if seat.open_hand not in (None, state.number):
                    raise ValueError(f"hand {seat.open_hand} is not over")
            except ValueError as error:
                raise SoulreadError(
                    f"{dealer.name} sent {line[:120]!r}, but {error}. It must deal no-limit hold'em "
                    f"with stacks of {rules.stack:,} and blinds {rules.small_blind}/{rules.big_blind}."
                ) from None
            if reply := seat.follow(state):
                dealer.send(reply)
            if state.is_over:
                finished = state.number
                watch(state.hands)
                bar.update()
    # The protocol has no last message: a dealer ends the match by closing the connection between hands.
    if seat.open_hand is not None:
        raise SoulreadError(f"{dealer.name} closed the connection in the middle of hand {seat.open_hand}.")
    if not seat.chips:
        raise SoulreadError(f"{dealer.name} closed the connection before it dealt a hand.")


def play_at_dealer(
    agent: Agent, dealer: DealerConnection, rules: Rules, seed: int, watch: Callable[[Hands], None]
) -> dict[str, Any]:
    """Play until the dealer ends the match. `watch` is shown each finished hand."""
    seat = Seat(agent, rules, seed)
    try:
        _play(seat, dealer, rules, watch)
    except SoulreadError as error:
        if not seat.chips:
            raise
        so_far = f"The agent had {sum(seat.chips):+,} chips from {len(seat.chips):,} finished hands."
        raise SoulreadError(f"{error} {so_far}") from error.__cause__
    mean, spread = mean_ci95(np.array(seat.chips))
    return {
        "hands": len(seat.chips),
        "net_chips": sum(seat.chips),
        "mbb_per_hand": float(mean * rules.mbb_per_chip),
        "ci95": float(np.fmin(spread, 2 * rules.stack) * rules.mbb_per_chip),  # One hand has no spread.
    }
