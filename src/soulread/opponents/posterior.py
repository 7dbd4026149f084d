"""The exact posterior over a known population, which no classifier can beat."""

import numpy as np
from scipy.special import softmax

from soulread.games.sequence_form import Floats, realization_plan
from soulread.games.visible import lookalikes
from soulread.opponents.population import Population

# Stands in for a likelihood of 0, so that evidence can be added and taken away again.
IMPOSSIBLE = 1e-100


def log_likelihoods(population: Population, seat: int) -> Floats:
    """[terminal, opponent]: the log-chance of what `seat` sees, summed over the cards that stay hidden.

    The observer's own choices are left out: they weigh on every opponent alike.
    """
    form, classes = population.game.form, lookalikes(population.game, seat)
    chances = [
        form.chance * realization_plan(form, o.policy)[form.last[1 - seat]] for o in population.opponents
    ]
    seen = np.array([np.bincount(classes, chance)[classes] for chance in chances]).T
    return np.log(np.maximum(seen, IMPOSSIBLE))


def opponent_posterior(population: Population, summed_log_likelihoods: Floats) -> Floats:
    """[window, opponent]."""
    return softmax(summed_log_likelihoods + np.log(population.weights), axis=1)


def style_posterior(population: Population, summed_log_likelihoods: Floats) -> Floats:
    """[window, style]."""
    is_style = [[opponent.style == style for style in population.styles] for opponent in population.opponents]
    return opponent_posterior(population, summed_log_likelihoods) @ np.array(is_style, dtype=float)
