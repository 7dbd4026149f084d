"""Adds the CPU to verl's platforms. Its trainer, FSDP, checkpoints and vLLM rollout are then its own."""

import contextlib
import functools
import os
import types

import torch
from verl.plugin.platform import set_platform
from verl.plugin.platform.platform_cuda import PlatformCUDA
from verl.plugin.platform.platform_manager import PlatformRegistry


def nothing(*_, **__):
    return 0


IDLE = ("empty_cache", "synchronize", "set_device", "manual_seed")
COUNTERS = ("memory_allocated", "memory_reserved", "max_memory_allocated", "max_memory_reserved")


@PlatformRegistry.register(platform="cpu")
class Cpu(PlatformCUDA):
    device_name = vendor_name = "cpu"
    device_module = types.SimpleNamespace(
        is_available=lambda: False,
        get_device_name=lambda *_: "CPU",
        mem_get_info=lambda *_: (0, 0),
        get_rng_state=torch.get_rng_state,
        set_rng_state=torch.set_rng_state,
        **dict.fromkeys(IDLE + COUNTERS, nothing),
    )
    set_device = synchronize = empty_cache = set_allocator_settings = nothing

    def is_available(self):
        return True

    def is_ipc_supported(self):
        return False  # Weights then go to vLLM through shared memory.

    def current_device(self):
        return torch.device("cpu")

    def communication_backend_name(self):
        return "gloo"

    def nvtx_range(self, msg):
        return contextlib.nullcontext()


def adapt_engine():
    """These modules read the platform when they are imported."""
    from verl.utils import distributed, torch_functional

    # verl would ask for "cpu:gloo,cpu:gloo", which torch refuses.
    start = distributed.initialize_global_process_group_ray
    distributed.initialize_global_process_group_ray = functools.partial(start, backend="gloo")
    # The same numbers, without a Python loop over the tokens.
    torch_functional.logprobs_from_logits_v2 = torch_functional.logprobs_from_logits_naive

    from verl.workers.engine import EngineRegistry
    from verl.workers.engine.fsdp import transformer_impl as fsdp

    EngineRegistry.register(model_type="language_model", backend="fsdp", device="cpu")(
        fsdp.FSDPEngineWithLMHead
    )
    # There is nowhere to move the weights to, and no driver to pin memory.
    fsdp.load_fsdp_model_to_gpu = fsdp.offload_fsdp_model_to_cpu = nothing
    torch.distributed.fsdp.CPUOffload = lambda **_: None
    torch.distributed.fsdp._init_utils._check_module_states_for_sync_module_states = nothing


set_platform(Cpu())
# Only the trainer's ranks need the engine, which is slow to import.
if "WG_BACKEND" in os.environ:
    adapt_engine()
