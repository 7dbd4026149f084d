"""The vector environment: two agents at many tables, playing a hand at each in step."""

import numpy as np
from numba import njit

from soulread.core.errors import SoulreadError
from soulread.core.seeds import private_generator
from soulread.holdem.cards import NO_CARD
from soulread.holdem.engine import act, bet, deal, post_blinds, sample_actions
from soulread.holdem.hands import Hands
from soulread.holdem.players import choose_bets, leaves_tree, own_rules, tell_hands, tree_of
from soulread.holdem.reads import blank_reads
from soulread.holdem.rules import DEFAULT_RULES, Rules
from soulread.holdem.view import FACE_UP, MEMORYLESS, Agent, View, draw_seeds


@njit(cache=True)
def _seen(betting: np.ndarray, cards: np.ndarray, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    hole, board = np.empty((len(rows), 2), np.int8), np.empty((len(rows), 5), np.int8)
    for index, row in enumerate(rows):
        seat, street = betting[row].seat, betting[row].street
        for place in range(2):
            hole[index, place] = cards[row, 2 * seat + place]
        for place in range(5):
            card = cards[row, 4 + place]
            board[index, place] = card if FACE_UP[street, place] else NO_CARD
    return hole, board


def look(hands: Hands, rows: np.ndarray, reads: tuple[np.ndarray, np.ndarray], seeds: np.ndarray) -> View:
    """The tables `rows`, as the player to act at each sees them."""
    hole, board = _seen(hands.betting, hands.cards, rows)
    return View(hands.betting.take(rows), hole, board, seeds[rows], rows, reads)


@njit(cache=True)
def _waiting(betting: np.ndarray, live: np.ndarray, seat: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The tables among `live` where play goes on, and those of them where `seat` is to act."""
    going, waiting = np.empty_like(live), np.empty_like(live)
    kept = found = 0
    for row in live:  # Writing each row and counting only some avoids a branch that cannot be predicted.
        going[kept] = waiting[found] = row
        is_open = not betting[row].over
        kept += is_open
        found += is_open & (betting[row].seat == seat[row])
    return going[:kept], waiting[:found]


class VectorEnv:
    """The seats and both players' reads, which last from hand to hand."""

    def __init__(self, count: int, rng: np.random.Generator, rules: Rules = DEFAULT_RULES) -> None:
        self.rng, self.rules = rng, rules
        self.seat = np.arange(count) % 2  # The first player's, in the next hand.
        self.reads = blank_reads(count, rules), blank_reads(count, rules)  # Each player's, of the other.
        self._blank = np.broadcast_to(np.float32(0), self.reads[0].shape)
        self._starting = np.ones(count, bool)

    def forget(self, rows: np.ndarray) -> None:
        """End the sittings at these tables. The next hand there starts a new one."""
        for reads in self.reads:
            reads[rows] = 0
        self._starting[rows] = True

    def _seat(
        self, agent: Agent, player: int, seeds: np.ndarray
    ) -> tuple[tuple[np.ndarray, np.ndarray], np.ndarray]:
        """Start the agent's new sittings, and give the reads and seeds that its views may hold."""
        if (own := own_rules(agent)) and len(own.actions) != len(self.rules.actions):
            raise SoulreadError(f"An agent that was made for {own} cannot play with {self.rules}.")
        if hasattr(agent, "start_sittings"):
            # Draws straight from `rng` would tell of its later ones: the cards, and the opponent's actions.
            private = private_generator(self.rng.bytes(32))
            seeds = draw_seeds(len(seeds), private)
            if len(tables := np.flatnonzero(self._starting)):
                agent.start_sittings(tables, self.seat[tables] ^ player, private)
        # Local best response is meant to know its target's strategy, which depends on the target's read.
        is_attacker = type(agent) in MEMORYLESS and hasattr(agent, "target")
        return (self.reads[player], self.reads[1 - player] if is_attacker else self._blank), seeds

    def play(self, first: Agent, second: Agent, cards: np.ndarray | None = None) -> Hands:
        """Play one hand at every table, then move the button. The result is from the first's side."""
        count = len(self.seat)
        any_size = leaves_tree(first, self.rules) or leaves_tree(second, self.rules)
        betting = post_blinds(count, rules=self.rules, any_size=any_size)
        hands = Hands(betting, deal(count, self.rng) if cards is None else cards, self.seat)
        trees = [tree_of(agent, self.rules) if any_size else None for agent in (first, second)]
        seeds = draw_seeds((2, count), self.rng)
        players = (
            (first, trees[0], hands, *self._seat(first, 0, seeds[0])),
            (second, trees[1], hands.swapped(), *self._seat(second, 1, seeds[1])),
        )
        self._starting[:] = False
        live = np.arange(count)
        while len(live):
            for agent, tree, side, reads, seed in players:
                live, rows = _waiting(betting, live, side.seat)
                if len(rows) and any_size:
                    bet(betting, rows, choose_bets(agent, tree, look(hands, rows, reads, seed), self.rng))
                elif len(rows):
                    chances = np.asarray(agent.probabilities(look(hands, rows, reads, seed)), np.float32)
                    act(betting, rows, sample_actions(chances, self.rng.random(len(rows))))
        for agent, tree, side, reads, seed in players:
            tell_hands(agent, tree, side, seed, reads[0], self.rng)
        self.seat = 1 - self.seat
        return hands
