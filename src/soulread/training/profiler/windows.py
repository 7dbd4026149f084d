"""Simulated matches, cut into windows of the opponent's last k hands."""

import numpy as np
import pandas as pd

from soulread.core.seeds import generator
from soulread.games.exact import terminal_probabilities
from soulread.games.sequence_form import SEATS
from soulread.games.visible import count_matrix, hand_features, listed
from soulread.opponents.population import COUNTER, Population
from soulread.training.profiler.config import WindowsConfig

TEST_EVERY = 5


def expected_rows(config: WindowsConfig) -> int:
    return len(config.lengths) * len(SEATS) * config.matches * config.windows_per_match


def play_windows(population: Population, config: WindowsConfig, seed: int) -> pd.DataFrame:
    """Windows do not overlap, and a match lies in one split. A match's first window is short: a cold start.

    `seat` is the observer's. `hands` are numbers of terminal histories, hidden cards and all, and are there
    for the data checks and the Bayes limit. `features` lists what the observer saw.
    """
    blocks = [(length, seat) for length in config.lengths for seat in SEATS]
    frames = [
        _play_block(population, config, length, seat, generator(seed, "windows", length, seat))
        for length, seat in blocks
    ]
    numbered = [frame.assign(match=frame["match"] + i * config.matches) for i, frame in enumerate(frames)]
    return pd.concat(numbered, ignore_index=True)


def _play_block(
    population: Population, config: WindowsConfig, length: int, seat: int, rng: np.random.Generator
) -> pd.DataFrame:
    game, per_match = population.game, config.windows_per_match
    # What the observer does decides what it gets to see, so the profiler also learns behind exploiters.
    exploiters = [COUNTER + style for style in population.styles]
    observers = rng.choice(["gto"] * len(exploiters) + exploiters, config.matches)
    opponents = rng.choice(len(population.opponents), config.matches, p=population.weights)
    hands = np.empty((config.matches, per_match, length), dtype=np.int32)
    for observer in np.unique(observers):
        policy = population.policy(observer)
        for index, opponent in enumerate(population.opponents):
            matches = (observers == observer) & (opponents == index)
            chances = terminal_probabilities(game.form, policy, opponent.policy, seat)
            hands[matches] = rng.choice(chances.size, (matches.sum(), per_match, length), p=chances)
    sizes = np.full((config.matches, per_match), length)
    sizes[:, 0] = rng.integers(1, length + 1, config.matches)
    windows = [window[:size] for window, size in zip(hands.reshape(-1, length), sizes.ravel(), strict=True)]
    match = np.repeat(np.arange(config.matches), per_match)
    return pd.DataFrame(
        {
            "length": length,
            "seat": seat,
            "match": match,
            "split": np.where(match % TEST_EVERY == 0, "test", "train"),
            "observer": observers[match],
            "opponent": np.array([opponent.name for opponent in population.opponents])[opponents[match]],
            "style": np.array([opponent.style for opponent in population.opponents])[opponents[match]],
            "hands": windows,
            "features": listed(count_matrix(windows, game.form.payoff.size) @ hand_features(game, seat)),
        }
    )
