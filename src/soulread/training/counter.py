"""A counter-strategy to one known table, within a limit on what attackers win from it."""

import math
from typing import NamedTuple

from soulread.agents.holdem.tables.config import SamplingConfig
from soulread.agents.holdem.tables.table import Table
from soulread.arena.holdem.local_best_response import LocalBestResponse
from soulread.arena.holdem.sittings import play_without_luck, summarise
from soulread.arena.holdem.table_matches import table_match
from soulread.core.jobs import UNRECORDED
from soulread.core.seeds import generator
from soulread.holdem.engine import TURN
from soulread.training.blueprint.cfr import Player
from soulread.training.blueprint.responses import abstract_best_response
from soulread.training.blueprint.training import holdem_cfr

SAMPLING = SamplingConfig(holdings=64, threshold=0.5, batch=128)
# Big blinds of regret, for each holding dealt, that hold the response and its attacker to where they start.
# Held more loosely, they follow the noise in lines that are seldom dealt, and the response is easy to beat.
ATTACHMENTS = 500, 200
# The odds of meeting the opponent and not the attacker are first the budget over the geometric mean of
# this and the stake, all in mbb a hand. A gross leak pays so well that little confidence is needed.
CAUTION, LEAST_STAKE = 170.0, 300.0
CANDIDATES = 96


class Effort(NamedTuple):
    boards: int = 24_000  # For each try at a counter-strategy.
    attack_boards: int = 3000  # That a best response learns from.
    test_boards: int = 1500
    test_hands: int = 4000  # Of local best response.
    tries: int = 3


class Risk(NamedTuple):
    attacker: str
    mbb_per_hand: float
    ci95: float


def counter_strategy(
    start: Table, opponent: Table, stake: float, budget: float, effort: Effort, seed: int = 0
) -> tuple[Table, list[Risk]] | None:
    """The first restricted Nash response from which no attacker wins more than `budget`, if any.

    `stake` is what a best response gains from the opponent. Both are in mbb a hand.
    """
    odds = budget / math.sqrt(CAUTION * max(stake, LEAST_STAKE))
    for _ in range(effort.tries if budget else 0):
        table = _respond(start, opponent, 1 if math.isinf(odds) else odds / (1 + odds), effort.boards, seed)
        risks = attack(table, effort, seed + 1)
        if (risk := max(own.mbb_per_hand for own in risks)) <= budget:
            return table, risks
        odds *= min(0.7, (budget / risk) ** 2)
    return None


def attack(table: Table, effort: Effort, seed: int) -> list[Risk]:
    """What two attackers win on fresh deals. Each is only a lower bound on the table's exploitability."""
    learner = abstract_best_response(table, effort.attack_boards, seed, name="attacker")
    local = LocalBestResponse(table, CANDIDATES, TURN, generator(seed, "local"))
    won = play_without_luck(local, table, effort.test_hands, seed, table.rules, CANDIDATES // 2, "Attack")
    return [
        Risk("best response within the buckets", *table_match(learner, table, effort.test_boards, seed)),
        Risk("local best response", **summarise(won, table.rules)),
    ]


def _respond(start: Table, opponent: Table, confidence: float, boards: int, seed: int) -> Table:
    cfr, chances = holdem_cfr(start.rules, start.abstraction, SAMPLING, seed), start.chances()
    own, theirs = (chances * (held * start.rules.big_blind * SAMPLING.holdings) for held in ATTACHMENTS)
    response, attacker, known = Player(own, chances), Player.fixed(theirs), Player.fixed(opponent.chances())
    for _, weight in cfr.rounds(-(-boards // SAMPLING.batch), None, UNRECORDED, "counter-strategy"):
        cfr.learn(response, known, weight, confidence)
        cfr.learn(response, attacker, weight, 1 - confidence)
        cfr.learn(attacker, response, weight)
    return start.playing(response.average)
