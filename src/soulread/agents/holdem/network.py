"""A ReLU network and Adam, by hand. At this size torch's overhead costs more than the arithmetic."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numba import njit

from soulread.agents.holdem.products import layer_gradient, product

OUTPUT_SCALE = 0.01  # A new policy is close to uniform.
BETAS, EPSILON = (0.9, 0.999), 1e-8
ROWS_AT_ONCE = 512  # So that a hidden layer is still in the cache when the next one reads it.
NARROW = 24  # For a layer no wider, BLAS finds the gradient sooner.
_NO_GATE = np.empty((0, 0), np.float32)


def _layer(
    inputs: np.ndarray, weight: np.ndarray, bias: np.ndarray, floor: float, gate: np.ndarray = _NO_GATE
) -> np.ndarray:
    """As `product`, for any arrays."""
    if inputs.ndim == 2 and inputs.shape[1] == len(weight) and inputs.dtype == weight.dtype == np.float32:
        return product(np.ascontiguousarray(inputs), weight, bias[None], floor, gate)
    outputs = np.maximum(inputs @ weight + bias, floor)
    return outputs * (gate > 0) if len(gate) else outputs


def _fill_gradient(inputs: np.ndarray, upstream: np.ndarray, block: np.ndarray) -> None:
    """As `layer_gradient`, for any arrays."""
    fits = (inputs.shape, upstream.shape[1:]) == ((len(upstream), len(block) - 1), block.shape[1:])
    if fits and block.shape[1] > NARROW and inputs.dtype == upstream.dtype == block.dtype == np.float32:
        layer_gradient(np.ascontiguousarray(inputs), np.ascontiguousarray(upstream), block)
    else:
        np.matmul(inputs.T, upstream, out=block[:-1])
        np.matmul(np.ones(len(upstream), np.float32), upstream, out=block[-1])


class Network:
    """All weights and biases are views of the one vector `parameters`."""

    def __init__(self, sizes: Sequence[int], parameters: np.ndarray) -> None:
        self.sizes = tuple(sizes)
        self.parameters = parameters
        self.layers = [(block[:-1], block[-1]) for block in self._blocks(parameters)]

    @staticmethod
    def parameter_count(sizes: Sequence[int]) -> int:
        return sum((inputs + 1) * outputs for inputs, outputs in pairwise(sizes))

    @classmethod
    def random(cls, sizes: Sequence[int], rng: np.random.Generator) -> "Network":
        network = cls(sizes, np.zeros(cls.parameter_count(sizes), np.float32))
        for weight, _ in network.layers:
            weight[:] = rng.normal(0, np.sqrt(2 / len(weight)), weight.shape)
        weight *= OUTPUT_SCALE
        return network

    def copy(self) -> "Network":
        return Network(self.sizes, self.parameters.copy())

    def given(self, last_inputs: np.ndarray) -> "Network":
        """A network of the other inputs, for rows that all end in these."""
        (weight, bias), free = self.layers[0], self.sizes[0] - len(last_inputs)
        folded = _layer(last_inputs[None], weight[free:], bias, -np.inf)
        rest = self.parameters[weight.size + bias.size :]
        return Network((free, *self.sizes[1:]), np.concatenate([weight[:free], folded, rest], axis=None))

    def _blocks(self, vector: np.ndarray) -> list[np.ndarray]:
        """For each layer its weights, and under them one row of biases."""
        blocks, start = [], 0
        for inputs, outputs in pairwise(self.sizes):
            blocks.append(vector[start : start + (inputs + 1) * outputs].reshape(inputs + 1, outputs))
            start += blocks[-1].size
        return blocks

    def activations(self, inputs: np.ndarray) -> list[np.ndarray]:
        """The input, each hidden layer, and the output."""
        values = [inputs]
        for weight, bias in self.layers:
            floor = 0.0 if len(values) < len(self.layers) else -np.inf
            values.append(_layer(values[-1], weight, bias, floor))
        return values

    def __call__(self, inputs: np.ndarray) -> np.ndarray:
        if len(inputs) <= ROWS_AT_ONCE:
            return self.activations(inputs)[-1]
        starts = range(0, len(inputs), ROWS_AT_ONCE)
        return np.concatenate([self(inputs[start : start + ROWS_AT_ONCE]) for start in starts])

    def gradient(self, activations: list[np.ndarray], output_gradient: np.ndarray) -> np.ndarray:
        """Back-propagate a loss's gradient at the output to `parameters`."""
        gradient = np.empty_like(self.parameters)
        upstream = output_gradient.astype(np.float32, copy=False)
        for depth, block in reversed(list(enumerate(self._blocks(gradient)))):
            _fill_gradient(activations[depth], upstream, block)
            if depth:
                back = self.layers[depth][0].T.copy()
                upstream = _layer(
                    upstream, back, np.zeros(back.shape[1], back.dtype), -np.inf, activations[depth]
                )
        return gradient


@njit(cache=True, error_model="numpy")
def _adam_step(
    parameters: np.ndarray,
    mean: np.ndarray,
    square: np.ndarray,
    gradient: np.ndarray,
    rate: float,
    steps: int,
) -> None:
    first, second = np.float32(1 - BETAS[0]), np.float32(1 - BETAS[1])
    stride, unbias = np.float32(rate / (1 - BETAS[0] ** steps)), np.float32(1 / (1 - BETAS[1] ** steps))
    for index in range(len(parameters)):
        slope = gradient[index]
        mean[index] = new_mean = mean[index] + first * (slope - mean[index])
        square[index] = new_square = square[index] + second * (slope * slope - square[index])
        parameters[index] -= stride * new_mean / (np.sqrt(new_square * unbias) + np.float32(EPSILON))


class Adam:
    def __init__(self, network: Network) -> None:
        self.parameters = network.parameters
        self.mean, self.square = np.zeros((2, len(self.parameters)), np.float32)
        self.steps = 0

    def step(self, gradient: np.ndarray, learning_rate: float) -> None:
        if gradient.shape != self.parameters.shape:
            raise ValueError(f"A gradient of shape {gradient.shape} does not fit {self.parameters.shape}.")
        self.steps += 1
        _adam_step(self.parameters, self.mean, self.square, gradient, float(learning_rate), self.steps)
