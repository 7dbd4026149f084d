"""PettingZoo's own `texas_holdem_no_limit_v6`, with its rules, behind the interface of `VectorEnv`."""

from typing import Any

import numpy as np
import pettingzoo

from soulread.holdem.cards import NO_CARD, parse_cards
from soulread.holdem.engine import DEALT_CARDS, FOLD, blank_betting, sample_actions
from soulread.holdem.hands import Hands, join
from soulread.holdem.vector_env import VectorEnv, look
from soulread.holdem.view import Agent, draw_seeds


def _numbered(cards: list[Any]) -> list[int]:
    return parse_cards("".join(card.rank + card.suit for card in cards))


class PettingZooVectorEnv(VectorEnv):
    """Plays the tables' hands one after another. PettingZoo deals, and keeps no reads."""

    def __init__(self, count: int, rng: np.random.Generator) -> None:
        super().__init__(count, rng)
        self.env = pettingzoo.make("aec", "classic/texas_holdem_no_limit_v6")
        self.env.reset(seed=int(rng.integers(2**31)))
        self.deck_rng = self.env.unwrapped.env.game.np_random

    def play(self, first: Agent, second: Agent, cards: np.ndarray | None = None) -> Hands:
        if cards is not None:
            raise ValueError("PettingZoo deals its own cards.")
        hands = join([self._play_one(first, second, table) for table in range(len(self.seat))])
        self.seat = 1 - self.seat
        return hands

    def _play_one(self, first: Agent, second: Agent, table: int) -> Hands:
        self.env.reset()
        game, small_blind = self.env.unwrapped.env.game, self.env.agent_selection
        players = game.players[:: 1 if small_blind == "player_0" else -1]  # By seat.
        hands = Hands(blank_betting(), np.full((1, DEALT_CARDS), NO_CARD, np.int8), self.seat[[table]])
        hand, seeds = hands.betting[0], draw_seeds((2, 1), self.rng)
        while True:
            dealt = _numbered(players[0].hand + players[1].hand + game.public_cards)
            hands.cards[0, : len(dealt)] = dealt
            hand["committed"] = [player.in_chips for player in players]
            seen, _, hand["over"], _, _ = self.env.last()
            if hand["over"]:
                return hands
            seat, turn = int(self.env.agent_selection != small_blind), hand["turn"]
            hand["seat"] = hand["turn_seat"][turn] = seat
            hand["street"] = hand["turn_street"][turn] = game.stage.value
            hand["legal"] = seen["action_mask"]
            hand["turn_legal"][turn] = np.packbits(hand["legal"], bitorder="little")[0]
            hand["turn_pot"][turn] = hand["committed"].sum()
            hand["turn_to_call"][turn] = hand["committed"].max() - hand["committed"][seat]
            view = look(hands, np.array([0]), self.reads, seeds[seat])._replace(table=np.array([table]))
            chances = (first if seat == self.seat[table] else second).probabilities(view)
            action = int(sample_actions(chances, self.rng.random(1))[0])
            hand["turn_action"][turn] = action
            hand["turn"] += 1
            if action == FOLD:
                hand["folded"] = seat
            self.env.step(action)
