"""A ReLU network and Adam in NumPy. At this size torch's overhead costs more than the arithmetic."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

OUTPUT_SCALE = 0.01  # A new policy is close to uniform.
BETAS, EPSILON = (0.9, 0.999), 1e-8


class Network:
    """All weights and biases are views of the one vector `parameters`."""

    def __init__(self, sizes: Sequence[int], parameters: np.ndarray) -> None:
        self.sizes = tuple(sizes)
        self.parameters = parameters
        self.layers = self._split(parameters)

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

    def _split(self, vector: np.ndarray) -> list[tuple[np.ndarray, np.ndarray]]:
        layers, start = [], 0
        for inputs, outputs in pairwise(self.sizes):
            block = vector[start : start + (inputs + 1) * outputs].reshape(inputs + 1, outputs)
            layers.append((block[:-1], block[-1]))
            start += block.size
        return layers

    def activations(self, inputs: np.ndarray) -> list[np.ndarray]:
        """The input, each hidden layer, and the output."""
        values = [inputs]
        for weight, bias in self.layers:
            output = values[-1] @ weight
            output += bias
            if len(values) < len(self.layers):
                np.maximum(output, 0, out=output)
            values.append(output)
        return values

    def __call__(self, inputs: np.ndarray) -> np.ndarray:
        return self.activations(inputs)[-1]

    def gradient(self, activations: list[np.ndarray], output_gradient: np.ndarray) -> np.ndarray:
        """Back-propagate a loss's gradient at the output to `parameters`."""
        gradient = np.empty_like(self.parameters)
        upstream = output_gradient.astype(np.float32)
        ones = np.ones(len(upstream), np.float32)
        for depth, (weight, bias) in reversed(list(enumerate(self._split(gradient)))):
            np.matmul(activations[depth].T, upstream, out=weight)
            np.matmul(ones, upstream, out=bias)
            if depth:
                upstream = upstream @ self.layers[depth][0].T
                upstream *= activations[depth] > 0
        return gradient


class Adam:
    def __init__(self, network: Network) -> None:
        self.parameters = network.parameters
        self.mean, self.square = np.zeros((2, len(self.parameters)), np.float32)
        self.steps = 0

    def step(self, gradient: np.ndarray, learning_rate: float) -> None:
        self.steps += 1
        self.mean += (1 - BETAS[0]) * (gradient - self.mean)
        self.square += (1 - BETAS[1]) * (gradient * gradient - self.square)
        scale = np.sqrt(self.square / (1 - BETAS[1] ** self.steps)) + EPSILON
        self.parameters -= learning_rate / (1 - BETAS[0] ** self.steps) * self.mean / scale
