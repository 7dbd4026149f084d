"""The opponent's half of a game as one seat sees it, in arrays for the adaptive agents' compiled loops."""

from typing import NamedTuple

import numpy as np

from soulread.games.exact import chips_at_terminals
from soulread.games.game import Game
from soulread.games.sequence_form import Floats, Ints
from soulread.games.visible import lookalikes


class View(NamedTuple):
    """The opponent's sequences count from 1 and its information sets from 0. Ours keep the game's numbers.

    An *observation* is a set of terminal histories that look the same to us. Terminals are sorted by it.
    """

    action_start: Ints  # [information set + 1]
    owner: Ints  # [sequence]: its information set.
    before: Ints  # [sequence]: the opponent's sequence that leads to it.
    terminal_start: Ints  # Observation o owns the terminals terminal_start[o] to terminal_start[o + 1].
    theirs: Ints  # [terminal]: the opponent's last sequence.
    ours: Ints  # [terminal]
    chance: Floats  # [terminal]
    chips: Floats  # [terminal]: what we win.


def their_sequences(game: Game, seat: int) -> Ints:
    """The game's number for each sequence of the view."""
    first, stop = game.form.action_start[game.form.seat_start[1 - seat : 3 - seat]]
    return np.append(0, np.arange(first, stop))


def view_from(game: Game, seat: int) -> View:
    form, sequences, observations = game.form, their_sequences(game, seat), lookalikes(game, seat)
    infosets, order = (
        np.arange(*form.seat_start[1 - seat : 3 - seat]),
        np.argsort(observations, kind="stable"),
    )
    sizes = np.diff(form.action_start)[infosets]
    view = View(
        action_start=np.cumsum([1, *sizes]),
        owner=np.append(0, np.repeat(np.arange(sizes.size), sizes)),
        before=np.append(0, np.repeat(np.searchsorted(sequences, form.parent[infosets]), sizes)),
        terminal_start=np.cumsum([0, *np.bincount(observations)]),
        theirs=np.searchsorted(sequences, form.last[1 - seat, order]),
        ours=form.last[seat, order],
        chance=form.chance[order],
        chips=chips_at_terminals(form, seat)[order],
    )
    return View(*map(unsigned, view))


def unsigned(array: np.ndarray) -> np.ndarray:
    """Of an array of indices. Compiled loops then need not test whether each one counts from the end."""
    return array.astype(np.uint32) if array.dtype.kind == "i" else array
