"""How an agent played against each style: the situations that it met most, and what it did in them."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from soulread.arena.matrix import STANDARD, Result
from soulread.core.stats import mean_ci95
from soulread.games.sequence_form import Floats, SequenceForm
from soulread.opponents.population import Population

MOST_SITUATIONS = 24
COLUMNS = ["agent", "style", "seat", "situation", "reach", "action", "probability", "ci95", "equilibrium"]


def habits(population: Population, results: Sequence[Result]) -> pd.DataFrame:
    """Each agent's first run. `reach` is the share of its hands in that seat that come to the situation."""
    styles, rows = np.array([opponent.style for opponent in population.opponents]), []
    for result in results:
        if result.run == 0 and result.condition == STANDARD:
            assert result.scores.last_actions is not None
            # The seats share no sequence but 0, which is no action.
            last_actions = result.scores.last_actions.sum(axis=0)
            for style in population.styles:
                shares = np.average(last_actions, 0, population.weights * (styles == style))
                taken = _actions_taken(population.game.form, shares)
                rows += [(result.agent, style, *row) for row in _commonest(population, taken)]
    return pd.DataFrame(rows, columns=COLUMNS)


def _actions_taken(form: SequenceForm, last_actions: Floats) -> Floats:
    """[match, sequence]: the share of hands that hold each action, last or not."""
    taken = last_actions.copy()
    for infoset in reversed(range(form.parent.size)):
        start, stop = form.action_start[infoset : infoset + 2]
        taken[:, form.parent[infoset]] += taken[:, start:stop].sum(axis=1)
    return taken


def _commonest(population: Population, taken: Floats) -> Iterator[tuple[object, ...]]:
    game = population.game
    visits = np.add.reduceat(taken, game.form.action_start[:-1], axis=1)
    reach = visits.mean(axis=0).round(6)
    for infoset in np.argsort(-reach, kind="stable")[: min(MOST_SITUATIONS, np.count_nonzero(reach))]:
        situation, seen = game.situations[infoset], visits[:, infoset]
        for sequence, action in enumerate(situation.legal, start=game.form.action_start[infoset]):
            chance = taken[:, sequence].sum() / seen.sum()
            # The interval of a ratio, over matches. An exact result has a single one.
            ci95 = mean_ci95(taken[:, sequence] - chance * seen)[1] / seen.mean() if seen.size > 1 else 0
            figures = np.round([chance, min(ci95, 1), population.gto[sequence]], 4)
            yield situation.seat, situation.key, round(reach[infoset], 4), action, *figures
