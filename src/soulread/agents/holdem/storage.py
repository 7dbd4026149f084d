"""A trained agent on disk: a folder with `agent.json` and `weights.safetensors`."""

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file, save

from soulread.agents.holdem.network import Network
from soulread.core.errors import SoulreadError
from soulread.core.files import StrPath, read_json, replacing, write_json

FORMAT = 1
SETTINGS_FILE, WEIGHTS_FILE = "agent.json", "weights.safetensors"


class Saved(NamedTuple):
    settings: dict[str, Any]
    tensors: dict[str, np.ndarray]

    def network(self, inputs: int, outputs: int) -> Network:
        sizes, parameters = self.settings["sizes"], self.tensors["network"]
        if (sizes[0], sizes[-1]) != (inputs, outputs) or parameters.shape != (
            Network.parameter_count(sizes),
        ):
            raise ValueError(f"its weights do not fit a network of {inputs} inputs and layers {sizes}")
        return Network(sizes, parameters.astype(np.float32))


def save_agent(folder: StrPath, kind: str, network: Network, extra: Saved | None = None) -> None:
    settings, tensors = extra or ({}, {})
    with replacing(folder) as scratch:
        write_json(
            scratch / SETTINGS_FILE, {"format": FORMAT, "kind": kind, "sizes": network.sizes, **settings}
        )
        (scratch / WEIGHTS_FILE).write_bytes(save({"network": network.parameters, **tensors}))


def read_agent(folder: StrPath) -> Saved:
    for name in (SETTINGS_FILE, WEIGHTS_FILE):
        if not (Path(folder) / name).is_file():
            raise SoulreadError(f"{folder} is not a trained agent: it has no {name}.")
    settings = read_json(Path(folder) / SETTINGS_FILE)
    version = settings.get("format") if isinstance(settings, dict) else None
    if version != FORMAT:
        raise SoulreadError(
            f"The agent in {folder} has format {version!r}. This version reads format {FORMAT}."
        )
    try:
        tensors = load_file(Path(folder) / WEIGHTS_FILE)
    except (SafetensorError, OSError, TypeError) as error:
        raise SoulreadError(f"Cannot read {Path(folder) / WEIGHTS_FILE}: {error}.") from None
    if not all(np.isfinite(tensor).all() for tensor in tensors.values()):
        raise SoulreadError(f"The agent in {folder} has weights that are not finite numbers.")
    return Saved(settings, tensors)
