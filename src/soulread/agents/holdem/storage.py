"""A trained agent on disk: a folder with `agent.json` and `weights.safetensors`."""

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file, save

from soulread.agents.holdem.network import Network
from soulread.core.errors import SoulreadError
from soulread.core.files import StrPath, read_json, replacing, write_json
from soulread.core.params import validate
from soulread.holdem.rules import DEFAULT_RULES, Rules

FORMAT = 2  # Format 1 has no rules, and means the default ones.
SETTINGS_FILE, WEIGHTS_FILE = "agent.json", "weights.safetensors"


class Saved(NamedTuple):
    settings: dict[str, Any]
    tensors: dict[str, np.ndarray]

    @property
    def rules(self) -> Rules:
        return Rules.model_validate(self.settings["rules"]) if "rules" in self.settings else DEFAULT_RULES

    def network(self, inputs: int, outputs: int) -> Network:
        sizes, parameters = self.settings["sizes"], self.tensors["network"]
        if (sizes[0], sizes[-1]) != (inputs, outputs) or parameters.shape != (
            Network.parameter_count(sizes),
        ):
            raise ValueError(f"its weights do not fit a network of {inputs} inputs and layers {sizes}")
        return Network(sizes, parameters.astype(np.float32))


def write_agent(folder: StrPath, kind: str, rules: Rules, saved: Saved) -> None:
    heading = {"format": FORMAT, "kind": kind, "rules": rules.model_dump(mode="json")}
    with replacing(folder) as scratch:
        write_json(scratch / SETTINGS_FILE, heading | saved.settings | heading)
        (scratch / WEIGHTS_FILE).write_bytes(save(saved.tensors))


def save_agent(
    folder: StrPath, kind: str, network: Network, extra: Saved | None = None, rules: Rules = DEFAULT_RULES
) -> None:
    """`write_agent` for an agent that is a network."""
    settings, tensors = extra or ({}, {})
    saved = Saved({"sizes": network.sizes, **settings}, {"network": network.parameters, **tensors})
    write_agent(folder, kind, rules, saved)


def _check_rules(rules: Any, where: str) -> None:
    """A default in place of a lost entry would put the agent at the wrong table."""
    for field in Rules.model_fields:
        if not isinstance(rules, dict) or field not in rules:
            raise SoulreadError(f"{where}: it lacks rules.{field}.")
    validate(Rules, rules, where, "rules")


def read_agent(folder: StrPath) -> Saved:
    for name in (SETTINGS_FILE, WEIGHTS_FILE):
        if not (Path(folder) / name).is_file():
            raise SoulreadError(f"{folder} is not a trained agent: it has no {name}.")
    settings = read_json(Path(folder) / SETTINGS_FILE)
    version = settings.get("format") if isinstance(settings, dict) else None
    if version not in (1, FORMAT):
        raise SoulreadError(
            f"The agent in {folder} has format {version!r:.40}. This version reads formats 1 and {FORMAT}."
        )
    if version == FORMAT or "rules" in settings:
        _check_rules(settings.get("rules"), f"The agent in {folder} is damaged")
    try:
        tensors = load_file(Path(folder) / WEIGHTS_FILE)
    except (SafetensorError, OSError, TypeError) as error:
        raise SoulreadError(f"Cannot read {Path(folder) / WEIGHTS_FILE}: {error}.") from None
    if not all(np.isfinite(tensor).all() for tensor in tensors.values()):
        raise SoulreadError(f"The agent in {folder} has weights that are not finite numbers.")
    return Saved(settings, tensors)
