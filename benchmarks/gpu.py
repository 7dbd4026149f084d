"""The local trainer and the hold'em learner on CUDA, each beside the same work on one CPU core."""

import math
import time
from collections.abc import Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from benchmarks import kuhn
from benchmarks.holdem import LEARNT, time_learning
from benchmarks.measure import Line, Skipped, Timing, apart, check, peak_mb
from benchmarks.warm_model import job_folder, limits, recipe

DEVICES = ("cuda", "cpu")
STEPS = 20
TABLES, UPDATES = 10_000, 40


def trainer() -> Iterator[Line]:
    name = apart(_gpu_name)
    gpu, cpu = (apart(time_tokens, job_folder(), device, STEPS) for device in DEVICES)
    check(math.isclose(gpu.answer, cpu.answer, abs_tol=0.15), "both devices earn the same reward")
    yield Line("The local GRPO trainer", name, gpu, cpu, unit="tokens")


def holdem_learner() -> Iterator[Line]:
    name = apart(_gpu_name)
    learn = partial(apart, time_learning, "soulread", TABLES, UPDATES * TABLES)
    gpu, cpu = (learn(move, time.perf_counter) for move in (partial(on_device, "cuda"), None))
    check(min(gpu.answer, cpu.answer) > LEARNT, "the learner learns to win pots on both devices")
    yield Line(f"The paper's learner, {TABLES:,} hands an update", name, gpu, cpu, unit="hands")


def _gpu_name() -> str:
    import torch

    if not torch.cuda.is_available():
        raise Skipped("torch finds no CUDA device.")
    return torch.cuda.get_device_name()


def time_tokens(folder: Path, device: str, steps: int) -> Timing:
    """The wall time for one token of prompt or reply, after a first step. The answer is the mean reward."""
    import numpy as np
    import pandas as pd

    from soulread.games.game import load_game
    from soulread.llm.loading import load_model
    from soulread.llm.tree_model import TreeModel
    from soulread.training.goe_llm.trainers.examples import read_examples
    from soulread.training.goe_llm.trainers.local import train

    settings, rows = (
        recipe().model_copy(update={"warm_start": None}),
        pd.read_parquet(folder / "train.parquet"),
    )
    lm = TreeModel(*load_model(str(folder / "model"), limits().dtype, device), settings.trained_blocks)
    examples = read_examples(lm, load_game(kuhn.GAME), rows, limits().max_prompt_tokens)
    # Counted as a plain trainer would: every sample in full, with a well-formed reply.
    length = np.mean([lm.tree.positions[e.reply_nodes(lm, e.label)[-1]] + 1 for e in examples])
    logs = train(lm, examples, settings, limits(), seed=0)
    next(logs)
    start = time.perf_counter()
    rewards = [float(log["reward"]) for log in islice(logs, steps)]  # Each log waits for the device.
    tokens = len(rewards) * settings.grpo.prompts * settings.grpo.group * float(length)
    return Timing([(time.perf_counter() - start) / tokens], peak_mb(), float(np.mean(rewards)))


def on_device(device: str, network: Any) -> Any:
    """The same network, with its passes in torch. The engine and Adam stay on the CPU."""
    import torch

    from soulread.agents.holdem.network import Network

    class DeviceNetwork(Network):
        def activations(self, inputs: Any) -> list[Any]:
            """A learner reads the last, and hands the rest back to `gradient`."""
            weights = torch.tensor(self.parameters, device=device, requires_grad=True)
            output = torch.as_tensor(inputs, device=device)
            blocks = weights.split([weight.size + bias.size for weight, bias in self.layers])
            for depth, (block, width) in enumerate(zip(blocks, self.sizes[1:], strict=True)):
                weight, bias = block[:-width].view(-1, width), block[-width:]
                output = (output.relu() if depth else output) @ weight + bias
            return [weights, output, output.detach().cpu().numpy()]

        def gradient(self, activations: list[Any], output_gradient: Any) -> Any:
            weights, output, _ = activations
            return torch.autograd.grad(output, weights, output.new_tensor(output_gradient))[0].cpu().numpy()

    return DeviceNetwork(network.sizes, network.parameters)
