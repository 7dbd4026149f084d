"""What verl needs of the machine, checked before anything slow starts."""

import os
import shutil
import subprocess
import sys
from typing import NamedTuple

from soulread.core.errors import SoulreadError
from soulread.training.goe_llm.config import VerlConfig

REQUIREMENT = "verl[vllm]==0.9.1"
OLDEST_DRIVER = 580  # For CUDA 13, which that release's wheels are built with.
_QUERY = ["--query-gpu=index,uuid,memory.total,driver_version", "--format=csv,noheader,nounits"]


class Gpu(NamedTuple):
    memory: int | None  # Bytes. A GPU that shares the machine's memory reports none.
    driver: int


def visible_gpus() -> list[Gpu]:
    """Those that CUDA_VISIBLE_DEVICES names, by number or by the start of a UUID, in its order."""
    lister = shutil.which("nvidia-smi")
    listing = subprocess.run([lister, *_QUERY], capture_output=True, text=True).stdout if lister else ""
    rows = [row for line in listing.splitlines() if len(row := line.split(", ")) == 4 and row[0].isdigit()]
    found = {
        (index, uuid): Gpu(int(size) * 2**20 if size.isdigit() else None, int(driver.partition(".")[0]))
        for index, uuid, size, driver in rows
    }
    if (chosen := os.environ.get("CUDA_VISIBLE_DEVICES")) is None:
        return list(found.values())
    visible = []
    for name in map(str.strip, chosen.split(",")):
        for (index, uuid), gpu in found.items():
            if name.startswith("MIG-"):  # A part of a GPU, whose size is not listed.
                return [gpu._replace(memory=None)]
            if name == index or (name.startswith("GPU-") and uuid.startswith(name)):
                visible.append(gpu)
    return visible


def require_verl(config: VerlConfig) -> None:
    """Stop unless verl could start. With several nodes the GPUs may all be elsewhere."""
    if config.nodes == 1:
        if not (gpus := visible_gpus()):
            raise SoulreadError(
                "`trainer: verl` needs an NVIDIA GPU, and none was found. Use `trainer: local`."
            )
        if len(gpus) < config.gpus_per_node:
            raise SoulreadError(
                f"verl.gpus_per_node is {config.gpus_per_node}, but this machine shows only {len(gpus)}."
            )
        # Not refused, since verl.python may hold another build, or NVIDIA's compatibility package.
        if gpus[0].driver < OLDEST_DRIVER:
            print(
                f"Warning: the NVIDIA driver is {gpus[0].driver}. {REQUIREMENT} installs CUDA 13, which "
                f"needs {OLDEST_DRIVER} or newer.",
                file=sys.stderr,
            )
    if not shutil.which(config.python):
        raise SoulreadError(
            f"verl.python is {config.python}, which does not exist. Run `make verl`, or install "
            f"'{REQUIREMENT}' in a virtual environment and name its python there."
        )
