"""The learners' losses as pure functions, each returning the gradient of its mean over the rows."""

import numpy as np

ILLEGAL_LOGIT = np.float32(-1e9)
TINY = np.float32(1e-30)


def masked_softmax(logits: np.ndarray, legal: np.ndarray) -> np.ndarray:
    """[rows, actions]. An illegal action gets exactly 0."""
    by_action = np.where(legal, logits, ILLEGAL_LOGIT).T.copy()  # NumPy reduces long axes far faster.
    weights = np.exp(by_action - by_action.max(axis=0))
    return (weights / weights.sum(axis=0)).T.copy()


def entropy(probabilities: np.ndarray) -> np.ndarray:
    return -np.einsum("ij,ij->i", probabilities, np.log(probabilities + TINY))


def policy_gradient(
    probabilities: np.ndarray, actions: np.ndarray, weights: np.ndarray, entropy_weight: float | np.ndarray
) -> np.ndarray:
    """The gradient at the logits of  -weight * log p(action) - entropy_weight * H(p).

    With returns as weights this is REINFORCE, and with advantages the actor of an actor-critic.
    """
    surprise = np.log(probabilities + TINY) + entropy(probabilities)[:, None]
    gradient = probabilities * (
        weights[:, None] + np.asarray(entropy_weight, np.float32)[..., None] * surprise
    )
    gradient[np.arange(len(actions)), actions] -= weights
    return gradient / len(actions)


def clipped_weights(ratio: np.ndarray, advantages: np.ndarray, clip: float) -> np.ndarray:
    """Weights that make `policy_gradient` that of PPO's  -min(r A, clip(r, 1 - c, 1 + c) A).

    Schulman et al. 2017, equation 7. r is the action's probability now over that when it was played.
    """
    clipped = np.where(advantages > 0, ratio > 1 + clip, ratio < 1 - clip)
    return np.where(clipped, 0, ratio * advantages)


def huber_gradient(values: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """The gradient at the values of the Huber loss with threshold 1."""
    return np.clip(values - targets, -1, 1) / len(values)


def discounted_sums(rewards: np.ndarray, taken: np.ndarray, discount: float) -> np.ndarray:
    """[hands, turns]: at each turn that the player took, its reward plus the discounted sum at its next."""
    sums, later = np.zeros_like(rewards), np.zeros_like(rewards[:, 0])
    for turn in np.flatnonzero(taken.any(axis=0))[::-1]:
        later = np.where(taken[:, turn], rewards[:, turn] + discount * later, later)
        sums[:, turn] = later
    return sums


def lambda_returns(values: np.ndarray, taken: np.ndarray, payoff: np.ndarray, trace: float) -> np.ndarray:
    """[hands, turns]: G = (1 - trace) V' + trace G' from the player's next turn, or the payoff at its last.

    G - V is the undiscounted generalised advantage of Schulman et al. 2016.
    """
    returns, later = np.zeros_like(values), payoff
    for turn in np.flatnonzero(taken.any(axis=0))[::-1]:
        returns[:, turn] = later
        later = np.where(taken[:, turn], (1 - trace) * values[:, turn] + trace * later, later)
    return returns
