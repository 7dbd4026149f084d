"""Responses to a table: the best one within the buckets, and restricted Nash responses."""

from soulread.agents.holdem.tables.config import SamplingConfig
from soulread.agents.holdem.tables.table import Table
from soulread.core.jobs import UNRECORDED, Job
from soulread.training.blueprint.cfr import Player
from soulread.training.blueprint.training import holdem_cfr

# A response starts as the blueprint, held with this many big blinds of regret for each holding dealt. So it
# moves where it has evidence, and stays where it seldom gets to.
ATTACHMENT = 100.0
SAMPLING = SamplingConfig(holdings=64, threshold=0.5, batch=64)


def _starting_as(table: Table, keeps_average: bool = True) -> Player:
    chances = table.chances()
    regrets = chances * (ATTACHMENT * table.rules.big_blind * SAMPLING.holdings)
    return Player(regrets, chances) if keeps_average else Player.fixed(regrets)


def abstract_best_response(
    target: Table, boards: int, seed: int, job: Job = UNRECORDED, name: str = "best response"
) -> Table:
    """It has the target's buckets, so what it wins is only a lower bound on the target's exploitability."""
    cfr = holdem_cfr(target.rules, target.abstraction, SAMPLING, seed)
    learner, opponent = _starting_as(target, keeps_average=False), Player.fixed(target.chances())
    for _ in cfr.rounds(-(-boards // SAMPLING.batch), learner.state, job, name):
        cfr.learn(learner, opponent, 1.0)
    return target.playing(learner.regrets)


def restricted_response(
    blueprint: Table,
    opponent: Table,
    confidence: float,
    boards: int,
    seed: int,
    job: Job = UNRECORDED,
    name: str = "response",
) -> tuple[Table, Table]:
    """A restricted Nash response (Johanson, Zinkevich and Bowling, 2007), and the attacker that it met.

    With probability `confidence` it meets `opponent`, and otherwise an attacker who learns to beat it.
    """
    cfr = holdem_cfr(blueprint.rules, blueprint.abstraction, SAMPLING, seed)
    response, attacker, known = (
        _starting_as(blueprint),
        _starting_as(blueprint),
        Player.fixed(opponent.chances()),
    )
    for _, weight in cfr.rounds(-(-boards // SAMPLING.batch), (response.state, attacker.state), job, name):
        cfr.learn(response, known, weight, confidence)
        cfr.learn(response, attacker, weight, 1 - confidence)
        cfr.learn(attacker, response, weight)
    return blueprint.playing(response.average), blueprint.playing(attacker.average)
