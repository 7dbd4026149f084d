"""Matches from a cold start, for an agent that picks a strategy before each hand from the last few.

The sampled hands decide only what the agent sees. Each hand is scored at the exact expectation of the
strategy in use, which has the same mean as the sampled chips and far less noise.
"""

import numpy as np
from numba import njit

from soulread.agents.contenders import Reader
from soulread.arena.scores import Scores
from soulread.core.seeds import generator
from soulread.games.exact import chips_at_terminals
from soulread.games.sequence_form import SEATS, Floats, Ints, realization_plan
from soulread.opponents.population import Population


@njit(cache=True)
def _play_hand(
    plans: Floats, own_last: Ints, others: Floats, payoff: Floats, draws: Floats, chips: Floats, wins: Floats
) -> Ints:
    """Add every match's expected chips and wins for one hand, and return the ending that each drew."""
    matches_each = draws.size // len(others)
    endings = np.empty(draws.size, np.int64)
    for match in range(draws.size):
        plan, other = plans[match], others[match // matches_each]
        total = expected = won = 0.0
        for ending in range(payoff.size):
            chance = plan[own_last[ending]] * other[ending]
            if chance > 0 and total <= draws[match]:
                endings[match] = ending
            total += chance
            expected += chance * payoff[ending]
            won += chance * (payoff[ending] > 0)
        chips[match] += expected
        wins[match] += won
    return endings


def play_matches(population: Population, reader: Reader, matches: int, seed: int) -> Scores:
    """Every agent meets the same random numbers, which each opponent and seat have to themselves."""
    chips, wins = zip(*(_play_seat(population, reader, seat, matches, seed) for seat in SEATS), strict=True)
    return Scores(np.array(chips), np.array(wins))


def _play_seat(
    population: Population, reader: Reader, seat: int, matches: int, seed: int
) -> tuple[Floats, Floats]:
    form, hands = population.game.form, population.game.spec.match_hands
    others = np.array(
        [form.chance * realization_plan(form, o.policy)[form.last[1 - seat]] for o in population.opponents]
    )
    streams = [generator(seed, "live", opponent.name, seat) for opponent in population.opponents]
    evidence, payoff = reader.evidence(seat), chips_at_terminals(form, seat)
    chips, wins = np.zeros((2, len(streams) * matches))
    memory = np.zeros((chips.size, evidence.shape[1]))
    recent = np.zeros((min(reader.length, hands), chips.size), dtype=np.int64)
    for hand in range(hands):
        draws = np.concatenate([stream.random(matches) for stream in streams])
        endings = _play_hand(reader.plans(seat, memory), form.last[seat], others, payoff, draws, chips, wins)
        if hand >= reader.length:
            memory -= evidence[recent[hand % reader.length]]
        recent[hand % reader.length] = endings
        memory += evidence[endings]
    return chips.reshape(-1, matches) / hands, wins.reshape(-1, matches) / hands
