"""Which stage starts next, and with how much of the machine.

A stage's `meta` in dvc.yaml says what it needs. DVC ignores it, so changing it makes nothing stale.
"""

import os
import shutil
import subprocess
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import networkx as nx
from pydantic import BaseModel, NonNegativeFloat

from soulread.core.errors import SoulreadError
from soulread.core.params import validate

THREAD_VARIABLES = ("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS", "NUMBA_NUM_THREADS")
GPU_VARIABLE = "CUDA_VISIBLE_DEVICES"


class Meta(BaseModel):
    """Other keys are the user's own notes."""

    minutes: NonNegativeFloat = 0.2  # A guess, until the stage has been timed.
    gpu: bool = False  # It runs a language model, on a GPU or else on `llm.threads` threads.


def stage_meta(plan: nx.DiGraph, name: str) -> Meta:
    meta = plan.nodes[name]["stage"].meta
    return validate(Meta, meta if isinstance(meta, dict) else {}, "dvc.yaml", f"{name}.meta")


def uses_verl(params: Mapping[str, Any], name: str) -> bool:
    """Whether this stage trains through verl. Params of another shape are `check_params`'s to refuse."""
    kind, _, key = name.partition("@")
    try:
        return (
            kind == "train"
            and params["recipes"][params["trained_agents"][key]["recipe"]]["trainer"] == "verl"
        )
    except (KeyError, TypeError):
        return False


def model_params(params: Mapping[str, Any], gpus: int | None, threads: int | None) -> dict[str, Any]:
    """The options that change a model's rounding, as the params that record them."""
    wanted = {"+llm.threads": threads, "+llm.device": "cpu" if gpus == 0 and machine_gpus() else None}
    return {key: value for key, value in wanted.items() if value} if "llm" in params else {}


def model_threads(params: Mapping[str, Any]) -> int:
    """A bad value is `check_params`'s to refuse."""
    threads = params["llm"].get("threads") if isinstance(params.get("llm"), dict) else None
    return threads if isinstance(threads, int) and threads > 0 else 1


def chain_seconds(plan: nx.DiGraph, seconds: Mapping[str, float]) -> dict[str, float]:
    """For each stage, the longest chain of work that it begins. The longest goes first."""
    chains: dict[str, float] = {}
    for name in reversed(list(nx.topological_sort(plan))):
        chains[name] = seconds[name] + max((chains[reader] for reader in plan.successors(name)), default=0)
    return chains


def machine_gpus() -> list[str]:
    if GPU_VARIABLE in os.environ:
        return [
            name for name in map(str.strip, os.environ[GPU_VARIABLE].split(",")) if name not in ("", "-1")
        ]
    lister = shutil.which("nvidia-smi")
    listing = subprocess.run([lister, "-L"], capture_output=True, text=True).stdout if lister else ""
    return [str(number) for number in range(sum(line.startswith("GPU") for line in listing.splitlines()))]


class Share(NamedTuple):
    threads: int
    gpus: tuple[str, ...] = ()


@dataclass
class Budget:
    """It decides when a stage starts, never what it writes. `model_threads` is the param `llm.threads`."""

    cpus: int
    gpus: list[str]
    model_threads: int
    hide_gpus: bool = False
    _held: list[Share] = field(default_factory=list)

    @classmethod
    def of_machine(cls, cpus: int | None, gpus: int | None, threads: int | None) -> "Budget":
        from joblib import cpu_count  # It knows of a container's limit.

        cpus, found = cpus or cpu_count(), machine_gpus()
        if gpus is not None and gpus > len(found):
            raise SoulreadError(f"The budget is {gpus} GPUs, but this machine shows {len(found)}.")
        if threads and threads > cpus:
            raise SoulreadError(f"A stage cannot have {threads} threads within a budget of {cpus} CPUs.")
        return cls(cpus, found[:gpus], threads or 1, hide_gpus=gpus == 0)

    def take(self, model: bool, every_gpu: bool = False) -> Share | None:
        """A share for a stage, or None if it has to wait for one."""
        free = [gpu for gpu in self.gpus if not any(gpu in share.gpus for share in self._held)]
        gpus = len(self.gpus) if every_gpu else min(int(model), len(self.gpus))
        threads = min(self.model_threads, self.cpus) if model else 1
        if gpus > len(free) or threads + sum(share.threads for share in self._held) > self.cpus:
            return None
        self._held.append(Share(threads, tuple(free[:gpus])))
        return self._held[-1]

    def give_back(self, share: Share) -> None:
        self._held.remove(share)

    def environment(self, share: Share) -> dict[str, str]:
        variables = dict.fromkeys(THREAD_VARIABLES, str(share.threads))
        return variables | ({GPU_VARIABLE: ",".join(share.gpus)} if share.gpus or self.hide_gpus else {})
