"""The paper's bluff rewards (section 3.4). They shape learning only: reported chips never include them."""

import numpy as np
from numba import njit

from soulread.agents.holdem.actor_critic.config import BluffConfig
from soulread.holdem.engine import BIG_BLIND
from soulread.holdem.hands import Hands
from soulread.holdem.sampled_equity import strength
from soulread.holdem.view import draw_seeds


def find_bluffs(hands: Hands, config: BluffConfig, rng: np.random.Generator) -> np.ndarray:
    """[hands, turns]: the player's bets and raises at a sampled strength under the threshold."""
    bluffs = hands.raises
    rows, turns = bluffs.nonzero()
    sampled = strength(
        hands.hole.take(rows, axis=0), hands.board_at(rows, turns), draw_seeds(len(rows), rng), config.samples
    )
    bluffs[rows, turns] = sampled < np.float32(config.threshold)
    return bluffs


@njit(cache=True, boundscheck=True)
def _rewards(
    taken: np.ndarray, won: np.ndarray, bluffs: np.ndarray, reward: float, bonus: float, extras: np.ndarray
) -> np.ndarray:
    rewards = np.empty(taken.shape, np.float32)
    for hand in range(len(taken)):
        last, has_bluffed = -1, False
        for turn in range(taken.shape[1]):
            rewards[hand, turn] = reward * bluffs[hand, turn]
            last, has_bluffed = turn if taken[hand, turn] else last, has_bluffed or bluffs[hand, turn]
        if last >= 0:
            result = won[hand] * (1 + bonus * (won[hand] > 0 and has_bluffed)) + extras[hand]
            rewards[hand, last] = reward * bluffs[hand, last] + result
    return rewards


def shaped_rewards(
    taken: np.ndarray,
    chips: np.ndarray,
    bluffs: np.ndarray,
    config: BluffConfig,
    extra: np.ndarray | float = 0.0,
    big_blind: int = BIG_BLIND,
) -> np.ndarray:
    """[hands, turns]: w_b at each bluff, and the result at the last turn that the player took.

    result = chips / big_blind * (1 + win_bonus if it won after a bluff) + extra
    """
    extras = np.zeros(len(chips)) + extra
    return _rewards(taken, chips / big_blind, bluffs, config.reward, config.win_bonus, extras)
