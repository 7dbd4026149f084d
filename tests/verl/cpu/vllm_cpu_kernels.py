"""Runs PyPI's CUDA build of vLLM on a CPU: its own CPU platform, with that platform's C++ kernels in torch.

vLLM finds the two plug-ins through the dist-info beside this file.
"""

import multiprocessing
import os

NAP_MS = 50


def platform():
    return "vllm.platforms.cpu.CpuPlatform"


def install():
    import torch
    from vllm import _custom_ops as ops
    from vllm.distributed.device_communicators.shm_broadcast import SpinCondition

    def map_slots(starts, positions, blocks, out, size):
        rows = torch.repeat_interleave(starts.diff().long())
        places = positions[: len(rows)]
        out[: len(rows)] = blocks[rows, places // size].long() * size + places % size

    def store(key, value, keys, values, slots, *_, **__):
        size, count = keys.shape[2], len(slots)
        keys[slots // size, :, slots % size] = key[:count]
        values[slots // size, :, slots % size] = value[:count]

    def attend(query, key_cache, value_cache, output, query_start_loc, seq_lens, scale, block_table, **_):
        size, starts = key_cache.shape[2], query_start_loc.tolist()
        for row, length in enumerate(seq_lens.tolist()):
            first, end = starts[row : row + 2]
            used = block_table[row, : -(-length // size)].long()
            past = [
                cache[used].transpose(0, 1).flatten(1, 2)[:, :length] for cache in (key_cache, value_cache)
            ]
            mask = torch.ones(end - first, length, dtype=torch.bool).tril(length - (end - first))
            output[first:end] = torch.nn.functional.scaled_dot_product_attention(
                query[first:end].transpose(0, 1), *past, mask, scale=scale, enable_gqa=True
            ).transpose(0, 1)

    torch.ops._C.init_cpu_memory_env = ops.cpu_attn_get_scheduler_metadata = lambda *_, **__: None
    torch.ops._C.compute_slot_mapping_kernel_impl = map_slots
    ops.cpu_attn_reshape_and_cache, ops.cpu_attention_with_kv_cache = store, attend
    # An idle worker would spin for a second after each message, on a core that the others need.
    SpinCondition.record_read = lambda self: setattr(self, "busy_loop_s", 0)
    # vLLM drops a wake-up that comes close behind another, and counts on that spinning to find its message.
    sleep = SpinCondition.wait
    SpinCondition.wait = lambda self, timeout_ms=None: sleep(self, min(timeout_ms or NAP_MS, NAP_MS))
    # Without verl to import it, the server's TCP store would listen on every address.
    if "VERL_PLATFORM" not in os.environ:
        import soulread_rendezvous  # noqa: F401
    # The engine's process forks its workers, which then need not import vLLM again.
    if multiprocessing.parent_process():
        os.environ["VLLM_WORKER_MULTIPROC_METHOD"] = "fork"
