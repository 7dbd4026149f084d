"""What the profiler's windows must satisfy before it learns from them."""

import great_expectations.expectations as gxe
import numpy as np
import pandas as pd

from soulread.games.game import Game
from soulread.games.sequence_form import SEATS
from soulread.games.visible import count_matrix, hand_features, listed
from soulread.opponents.population import Population
from soulread.training.profiler.config import WindowsConfig
from soulread.training.profiler.windows import expected_rows
from soulread.workflow.checks.suite import Checks, always, check, check_shape

COLUMNS = dict.fromkeys(("length", "seat", "match"), "int64") | dict.fromkeys(
    ("split", "observer", "opponent", "style", "hands", "features"), "object"
)
# Styles are drawn at random. Chance alone exceeds this many standard errors once in 500 million.
SHARE_DEVIATIONS = 6


def check_windows(population: Population, frame: pd.DataFrame, config: WindowsConfig) -> list[str]:
    """The names of the checks that passed."""
    game = population.game
    name = f"{game.name} windows"
    passed = check_shape(name, frame, expected_rows(config), COLUMNS)
    styles = {opponent.name: opponent.style for opponent in population.opponents}
    derived = frame.drop(columns=["hands", "features"]).assign(
        label_is_right=frame["style"] == frame["opponent"].map(styles),
        share_deviations=frame["style"].map(_share_deviations(population, frame)),
        match_in_one_split=frame.groupby("match")["split"].transform("nunique") == 1,
        fits_window=frame["hands"].map(len).between(1, frame["length"]),
        known_hands=[
            bool(np.all((hands >= 0) & (hands < game.form.payoff.size))) for hands in frame["hands"]
        ],
    )
    checks: Checks = {
        "seat": gxe.ExpectColumnValuesToBeInSet(column="seat", value_set=list(SEATS)),
        "splits": gxe.ExpectColumnDistinctValuesToEqualSet(column="split", value_set=["train", "test"]),
        "legal label": always("label_is_right"),
        "style shares": gxe.ExpectColumnValuesToBeBetween(
            column="share_deviations", max_value=SHARE_DEVIATIONS
        ),
        "no match in both splits": always("match_in_one_split"),
        "window length": always("fits_window"),
        "known hands": always("known_hands"),
    }
    passed += check(name, derived, checks)
    derived["blind_to_hidden_cards"] = _blind_to_hidden_cards(game, frame)
    return passed + check(name, derived, {"no hidden card in a feature": always("blind_to_hidden_cards")})


def _share_deviations(population: Population, frame: pd.DataFrame) -> pd.Series:
    expected = pd.Series(population.weights).groupby([o.style for o in population.opponents]).sum()
    matches = frame.drop_duplicates("match")["style"]
    found = matches.value_counts(normalize=True).reindex(expected.index, fill_value=0)
    return (found - expected).abs() / np.sqrt(expected / len(matches))


def _blind_to_hidden_cards(game: Game, frame: pd.DataFrame) -> pd.Series:
    """Whether a window's features stay the same when every unseen card or move is swapped for another."""
    same = pd.Series(False, frame.index)
    for seat in SEATS:
        rows = frame[frame["seat"] == seat]
        swapped = hand_features(game, seat)[_with_another_hidden_card(game, seat)]
        features = listed(count_matrix(list(rows["hands"]), game.form.payoff.size) @ swapped)
        same[rows.index] = list(map(np.array_equal, features, rows["features"]))
    return same


def _with_another_hidden_card(game: Game, seat: int) -> np.ndarray:
    groups: dict[object, list[int]] = {}
    for index in range(game.form.payoff.size):
        groups.setdefault(_view(game, seat, index), []).append(index)
    other = np.empty(game.form.payoff.size, dtype=np.int64)
    for group in groups.values():
        other[group] = np.roll(group, 1)
    return other


def _view(game: Game, seat: int, index: int) -> object:
    """Taken from the rules, so that a fault in `lookalikes` shows too."""
    if game.spec.is_poker:
        terminal = game.terminals[index]
        return index if terminal.is_showdown else (terminal.cards[seat], terminal.board, terminal.rounds)
    state = game.state_at(game.routes.of_terminal[index])
    return state.information_state_string(seat), state.returns()[seat], game.form.last[seat, index]
