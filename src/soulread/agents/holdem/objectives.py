"""The learners' losses as pure functions, each returning the gradient of its mean over the rows."""

import numpy as np
from numba import njit

ILLEGAL_LOGIT = np.float32(-1e9)
TINY = np.float32(1e-30)


@njit(cache=True, error_model="numpy")
def _softmax(logits: np.ndarray, legal: np.ndarray) -> np.ndarray:
    chances = np.zeros(legal.shape, logits.dtype)
    for row in range(len(legal)):
        top, total = ILLEGAL_LOGIT, np.float32(0)
        for action in range(legal.shape[1]):
            top = max(top, logits[row, action] if legal[row, action] else ILLEGAL_LOGIT)
        for action in range(legal.shape[1]):
            if legal[row, action]:
                chances[row, action] = np.exp(logits[row, action] - top)
                total += chances[row, action]
        for action in range(legal.shape[1]):
            chances[row, action] /= total
    return chances


def masked_softmax(logits: np.ndarray, legal: np.ndarray) -> np.ndarray:
    """[rows, actions]. An illegal action gets exactly 0."""
    logits, legal = np.asarray(logits), np.asarray(legal)
    if logits.shape != legal.shape:
        logits, legal = (array.copy() for array in np.broadcast_arrays(logits, legal))
    floats = np.ascontiguousarray(logits, np.promote_types(logits.dtype, np.float32))
    rows = -1, legal.shape[-1]
    return _softmax(floats.reshape(rows), np.ascontiguousarray(legal).reshape(rows)).reshape(legal.shape)


def entropy(probabilities: np.ndarray) -> np.ndarray:
    return -np.einsum("ij,ij->i", probabilities, np.log(probabilities + TINY))


@njit(cache=True, error_model="numpy")
def _policy_gradient(
    probabilities: np.ndarray, actions: np.ndarray, weights: np.ndarray, entropy_weights: np.ndarray
) -> np.ndarray:
    gradient, share = np.empty_like(probabilities), 1 / len(actions)
    for row in range(len(actions)):
        spread = 0.0
        for action in range(gradient.shape[1]):
            gradient[row, action] = np.log(probabilities[row, action] + TINY)
            spread -= probabilities[row, action] * gradient[row, action]
        for action in range(gradient.shape[1]):
            pull = weights[row] + entropy_weights[row] * (gradient[row, action] + spread)
            gradient[row, action] = share * (
                probabilities[row, action] * pull - weights[row] * (action == actions[row])
            )
    return gradient


def policy_gradient(
    probabilities: np.ndarray, actions: np.ndarray, weights: np.ndarray, entropy_weight: float | np.ndarray
) -> np.ndarray:
    """The gradient at the logits of  -weight * log p(action) - entropy_weight * H(p).

    With returns as weights this is REINFORCE, and with advantages the actor of an actor-critic.
    """
    if not len(probabilities) == len(actions) == len(weights):
        raise ValueError("Each row needs one action and one weight.")
    return _policy_gradient(
        probabilities, actions, weights, np.zeros(len(actions), np.float32) + entropy_weight
    )


def clipped_weights(ratio: np.ndarray, advantages: np.ndarray, clip: float) -> np.ndarray:
    """Weights that make `policy_gradient` that of PPO's  -min(r A, clip(r, 1 - c, 1 + c) A).

    Schulman et al. 2017, equation 7. r is the action's probability now over that when it was played.
    """
    clipped = np.where(advantages > 0, ratio > 1 + clip, ratio < 1 - clip)
    return np.where(clipped, 0, ratio * advantages)


def huber_gradient(values: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """The gradient at the values of the Huber loss with threshold 1."""
    return np.minimum(np.maximum(values - targets, -1), 1) / len(values)


@njit(cache=True)
def discounted_sums(rewards: np.ndarray, taken: np.ndarray, discount: float) -> np.ndarray:
    """[hands, turns]: at each turn that the player took, its reward plus the discounted sum at its next."""
    sums = np.zeros_like(rewards)
    for hand in range(len(taken)):
        later = 0.0
        for turn in range(taken.shape[1] - 1, -1, -1):
            if taken[hand, turn]:
                sums[hand, turn] = later = rewards[hand, turn] + discount * later
    return sums


@njit(cache=True)
def lambda_returns(values: np.ndarray, taken: np.ndarray, payoff: np.ndarray, trace: float) -> np.ndarray:
    """[hands, turns]: G = (1 - trace) V' + trace G' from the player's next turn, or the payoff at its last.

    G - V is the undiscounted generalised advantage of Schulman et al. 2016.
    """
    returns = np.zeros_like(values)
    for hand in range(len(taken)):
        later = payoff[hand]
        for turn in range(taken.shape[1] - 1, -1, -1):
            if taken[hand, turn]:
                returns[hand, turn] = later
                later = (1 - trace) * values[hand, turn] + trace * later
    return returns
