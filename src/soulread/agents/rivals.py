"""Opponents that fight back. One object plays every match of all three kinds from one seat.

switch: plays as one opponent of the population, and from the turn on as one of another style.
learn: sees the agent's card after each hand, and best-responds to what it has counted.
feign: plays as one opponent, and from the turn on best-responds to the agent's real strategy before it.
"""

import numpy as np
from numba import njit

from soulread.agents.config import FightConfig
from soulread.games.exact import choose_best
from soulread.games.sequence_form import (
    Floats,
    Ints,
    Policy,
    SequenceForm,
    fill_payoffs,
    fill_plan,
    realization_plan,
)
from soulread.games.sums import ancestry, realization_plans, shares
from soulread.opponents.population import Population

KINDS = ("switch", "learn", "feign")
# The learner starts by expecting the equilibrium, as firmly as after one visit to each situation.
FIRST_BELIEF = 1.0


def turn_of(kind: str, hands: int) -> int:
    """The first hand in which it fights back."""
    return 0 if kind == "learn" else hands // 2


@njit(cache=True)
def best_plans(form: SequenceForm, against: Floats, equilibrium: Policy, seat: int) -> Floats:
    """[match, sequence]: the best response to each plan."""
    plans, policy, values = np.zeros_like(against), np.zeros_like(equilibrium), np.empty_like(equilibrium)
    for match in range(len(against)):
        fill_payoffs(form, against[match], seat, values)
        choose_best(form, values, equilibrium, seat, policy)
        fill_plan(form, policy, seat, plans[match])
    return plans


class Rivals:
    """Matches go by kind, in the order of KINDS."""

    def __init__(
        self, population: Population, config: FightConfig, seat: int, rng: np.random.Generator
    ) -> None:
        form, count = population.game.form, config.matches
        self._population, self._config, self._seat, self._hand = population, config, seat, 0
        self._switch, self._learn, self._feign = (
            slice(n * count, (n + 1) * count) for n in range(len(KINDS))
        )
        known = np.array([realization_plan(form, opponent.policy) for opponent in population.opponents])
        styles = np.array([opponent.style for opponent in population.opponents])

        def draw(but_not: str) -> int:
            weights = population.weights * ((styles != but_not) | (styles == but_not).all())
            return rng.choice(len(known), p=weights / weights.sum())

        first = [draw(but_not="") for _ in range(count)]
        self._second = known[[draw(but_not=styles[number]) for number in first]]
        # An equilibrium has no counter to draw out.
        balanced = population.members(population.gto_name)[0].style
        self._plans = known[[*first, *first, *(draw(but_not=balanced) for _ in range(count))]]
        self._seen, self._studied = np.zeros((2, count, known.shape[1]))

    def plans(self) -> Floats:
        config, game = self._config, self._population.game
        if self._hand % config.relearn_every == 0:
            beliefs = shares(
                game.form, self._seen @ ancestry(game) + FIRST_BELIEF * self._population.gto + 1e-9
            )
            self._plans[self._learn] = self._best(realization_plans(game, beliefs))
            self._seen *= 0.5 ** (config.relearn_every / config.half_life)
        if self._hand == turn_of("switch", config.hands):
            self._plans[self._switch], self._plans[self._feign] = self._second, self._best(self._studied)
        return self._plans

    def observe(self, endings: Ints, agent_plans: Floats) -> None:
        played = self._population.game.form.last[1 - self._seat, endings[self._learn]]
        self._seen[np.arange(played.size), played] += 1
        # The feigner studies the second half of its feint, when the agent has taken the bait.
        turn = turn_of("feign", self._config.hands)
        if turn // 2 <= self._hand < turn:
            self._studied += agent_plans[self._feign]
        self._hand += 1

    def _best(self, against: Floats) -> Floats:
        form = self._population.game.form
        return best_plans(form, np.ascontiguousarray(against), self._population.gto, self._seat)
