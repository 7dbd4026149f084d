"""Features of a finished hand in any game, and counts of them."""

import numpy as np
from scipy.sparse import csr_array

from soulread.games.exact import terminal_probabilities
from soulread.games.game import Game
from soulread.games.sequence_form import Ints, uniform_policy

MAX_FEATURES = 1024


def observed_features(game: Game, seat: int, classes: Ints) -> csr_array:
    """[terminal, feature]: counts that are the same for terminal histories of one class.

    A feature is the class itself, an information set that the seat came to, or one of the opponent's
    actions, counted back from their last, where all of the class agree on it. A large game keeps the
    MAX_FEATURES that uniform play meets most often.
    """
    form, size = game.form, classes.max() + 1
    first, every = np.unique(classes, return_index=True)[1], np.arange(size)
    rows, columns, own = [every], [every], form.last[seat, first]
    while (met := np.flatnonzero(own)).size:
        infosets = game.infoset_of(own[met])
        rows.append(met)
        columns.append(size + infosets)
        own[met] = form.parent[infosets]
    number = {action: index for index, action in enumerate(game.actions)}
    names = np.array([-1, *(number[action] for _, action in game.moves)])
    theirs, width = form.last[1 - seat], size + form.parent.size
    while theirs.any():
        played = names[theirs]
        is_known = np.bincount(classes, played != played[first][classes]) == 0
        rows.append(np.flatnonzero(is_known & (played[first] >= 0)))
        columns.append(width + played[first][rows[-1]])
        theirs, width = np.where(theirs > 0, form.parent[game.infoset_of(theirs)], 0), width + len(number)
    places = np.concatenate(rows), np.concatenate(columns)
    features = csr_array((np.ones(places[0].size, np.float32), places), (size, width))
    uniform = uniform_policy(form)
    frequency = np.bincount(classes, terminal_probabilities(form, uniform, uniform, seat)) @ features
    kept = np.argsort(-frequency, kind="stable")[: min(MAX_FEATURES, np.count_nonzero(frequency))]
    return features[:, np.sort(kept)][classes]


def count_matrix(rows: list[np.ndarray], width: int) -> csr_array:
    """[row, width]: how often each number occurs in each row."""
    starts = np.cumsum([0, *map(len, rows)])
    counts = csr_array((np.ones(starts[-1], np.float32), np.concatenate(rows), starts), (len(rows), width))
    counts.sum_duplicates()
    return counts


def listed(counts: csr_array) -> list[np.ndarray]:
    """The inverse of `count_matrix`, with each row in order."""
    counts.sort_indices()
    numbers = np.repeat(counts.indices, counts.data.astype(np.int64)).astype(np.int32)
    return np.split(numbers, np.cumsum(counts.sum(axis=1).astype(np.int64))[:-1])
