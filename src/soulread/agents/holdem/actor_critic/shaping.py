"""The paper's bluff rewards (section 3.4). They shape learning only: reported chips never include them."""

import numpy as np

from soulread.agents.holdem.actor_critic.config import BluffConfig
from soulread.holdem.engine import BIG_BLIND
from soulread.holdem.hands import Hands
from soulread.holdem.showdown import strength
from soulread.holdem.view import draw_seeds


def find_bluffs(hands: Hands, config: BluffConfig, rng: np.random.Generator) -> np.ndarray:
    """[hands, turns]: the player's bets and raises at a sampled strength under the threshold."""
    bluffs = hands.raises
    rows, turns = np.nonzero(bluffs)
    sampled = strength(
        hands.hole[rows], hands.board_at(rows, turns), draw_seeds(len(rows), rng), config.samples
    )
    bluffs[rows, turns] = sampled < np.float32(config.threshold)
    return bluffs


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
    won_after_bluff = (chips > 0) & bluffs.any(axis=1)
    result = chips / big_blind * (1 + config.win_bonus * won_after_bluff) + extra
    last = taken & (taken[:, ::-1].cumsum(axis=1)[:, ::-1] == 1)
    return (config.reward * bluffs + last * result[:, None]).astype(np.float32)
