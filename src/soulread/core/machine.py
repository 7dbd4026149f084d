"""What decides how a stage's sums are rounded: its threads, the processor and the libraries."""

import os
import platform
import sys
from importlib.metadata import version
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_limits

RECORDS = Path("data/machines")
LIBRARIES = ("numba", "numpy", "open-spiel", "pandas", "scikit-learn", "scipy", "torch", "transformers")
# Libraries choose their routines by these, and a virtual machine may hide some.
INSTRUCTIONS = ("avx2", "fma", "avx512f", "avx512bf16", "amx-bf16", "neon", "sve", "bf16")
# For outputs that an upgrade kept.
UNKNOWN: dict[str, Any] = {"processor": "not recorded", "libraries": {}}


def use_one_thread() -> None:
    """Hold matrix products to one thread, in libraries that are loaded already and in those to come.

    OMP_NUM_THREADS stays, since it also sizes our own pools, whose results do not depend on their size.
    """
    os.environ.update(
        dict.fromkeys(("MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1")
    )
    threadpool_limits(1)
    if torch := sys.modules.get("torch"):
        torch.set_num_threads(1)


def this_machine() -> dict[str, Any]:
    from llvmlite import binding  # It tells generations of a processor apart, where the brand does not.

    features, torch = binding.get_host_cpu_features(), sys.modules.get("torch")
    instructions = ", ".join(name for name in INSTRUCTIONS if features.get(name))
    processor = f"{platform.machine()} {binding.get_host_cpu_name()} ({instructions})"
    if torch and torch.cuda.is_initialized():
        processor += f" and {torch.cuda.get_device_name()}"
    libraries = {"python": platform.python_version()} | {name: version(name) for name in LIBRARIES}
    return {"processor": processor, "libraries": libraries}


def record_path(stage: str) -> Path:
    return RECORDS / f"{stage}.json"
