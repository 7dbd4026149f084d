"""A trained profiler: one MLP for each seat, kept as plain arrays."""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save_file
from scipy.sparse import csr_array
from scipy.special import softmax

from soulread.core.errors import SoulreadError
from soulread.core.files import replacing
from soulread.games.sequence_form import SEATS, Floats, Ints
from soulread.opponents.reads import Confidence, Read

FORMAT = 1

Layers = list[tuple[np.ndarray, np.ndarray]]


@dataclass(frozen=True, eq=False)
class Profiler:
    length: int
    styles: tuple[str, ...]
    confidence: dict[Confidence, float]
    layers: tuple[Layers, ...]  # For each seat of the observer: weights and biases.

    @property
    def reads(self) -> list[Read]:
        levels = sorted(self.confidence, key=self.confidence.__getitem__)
        return [Read(style, level) for style in self.styles for level in levels]

    def evidence(self, seat: int, features: csr_array) -> Floats:
        """The first layer's input sums. They are linear, so a window's is the sum of its hands'."""
        return features @ self.layers[seat][0][0].astype(np.float64)

    def last_hidden(self, seat: int, evidence: Floats) -> Floats:
        hidden = np.maximum(evidence + self.layers[seat][0][1], 0)
        for weight, bias in self.layers[seat][1:-1]:
            hidden = np.maximum(hidden @ weight + bias, 0)
        return hidden

    def probabilities(self, seat: int, evidence: Floats) -> Floats:
        """[window, style]."""
        weight, bias = self.layers[seat][-1]
        return softmax(self.last_hidden(seat, evidence) @ weight + bias, axis=1)

    def read_numbers(self, seat: int, evidence: Floats) -> Ints:
        """Each window's place in `reads`."""
        probabilities = self.probabilities(seat, evidence)
        level = np.searchsorted(sorted(self.confidence.values()), probabilities.max(axis=1), "right") - 1
        return probabilities.argmax(axis=1) * len(self.confidence) + level


def save_profiler(path: Path, profiler: Profiler) -> None:
    tensors = {
        f"{seat}.{depth}.{part}": np.ascontiguousarray(array)
        for seat in SEATS
        for depth, layer in enumerate(profiler.layers[seat])
        for part, array in zip(("weight", "bias"), layer, strict=True)
    }
    header = {"format": FORMAT, "length": profiler.length, "styles": profiler.styles}
    header |= {"confidence": profiler.confidence, "depth": len(profiler.layers[0])}
    with replacing(path) as scratch:
        save_file(tensors, scratch, metadata={"profiler": json.dumps(header)})


def load_profiler(path: Path) -> Profiler:
    try:
        with safe_open(path, "numpy") as file:
            header = json.loads(file.metadata()["profiler"])
            if header["format"] != FORMAT:
                raise ValueError(f"it has format {header['format']}, and this release reads {FORMAT}")
            layers = tuple(
                [
                    (file.get_tensor(f"{seat}.{depth}.weight"), file.get_tensor(f"{seat}.{depth}.bias"))
                    for depth in range(header["depth"])
                ]
                for seat in SEATS
            )
    except (OSError, SafetensorError, KeyError, TypeError, ValueError) as error:
        raise SoulreadError(f"Cannot load the profiler {path}: {error}") from None
    return Profiler(header["length"], tuple(header["styles"]), header["confidence"], layers)
