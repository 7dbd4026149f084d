"""Really trained reruns of a small pipeline, in one process, for `benchmarks.gate` to judge.

Kuhn has the profiler and a tiny language model, scored with the untrained agents by the `matrix`, `fights`
and `benchmark` stages. Hold'em has a small PPO agent against the bots.
"""

import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import chdir, contextmanager
from pathlib import Path
from typing import Any
from unittest import mock

import soulread
from soulread.agents.holdem.ppo.config import AgentConfig
from soulread.arena.holdem.evaluation import against_bots
from soulread.core.files import replacing, write_csv
from soulread.core.machine import use_one_thread
from soulread.core.params import PARAMS_FILE, param
from soulread.core.progress import progress
from soulread.core.seeds import derive_seed
from soulread.llm.tiny import build_tiny_model
from soulread.settings.overrides import write_overrides
from soulread.training.ppo.training import train_in_league
from stages import (
    benchmark,
    fights,
    matrix,
    mixture,
    opponents,
    profiler,
    solve,
    tabulate_trained,
    train,
    windows,
)

GAME, HEALTHY = "kuhn_poker", "healthy"
FITTED = "kuhn-goe-llm-plus"


def _phase(steps: int, rate: float, prompts: int = 16) -> dict[str, Any]:
    return {"steps": steps, "prompts": prompts, "learning_rate": rate, "decay": 0.5}


def _agent(name: str, model: str, recipe: str) -> dict[str, str]:
    return {"game": GAME, "name": name, "model": model, "mixture": "kuhn-plus", "recipe": recipe}


SMALL: dict[str, Any] = {
    "games": {GAME: {"match_hands": 40}},
    f"windows.{GAME}": {"lengths": [10], "matches": 500, "windows_per_match": 4},
    f"profiler.{GAME}.hidden_layers": [32],
    f"profiler.{GAME}.max_epochs": 8,
    f"profiler.{GAME}.learning_rate": 0.01,
    f"profiler.{GAME}.confidence": {"sure": 0},
    "mixtures.kuhn-plus.rows": 1000,
    "mixtures.kuhn-plus.read": "style",
    "mixtures.kuhn-plus.vary_wording": False,
    "models": {"main": "tiny", "warmed": "warmed"},
    "llm.dtype": "float32",
    "recipes": {
        "format": {"warm_start": _phase(200, 3e-3)},
        "fit": {"trained_blocks": 2, "supervised": _phase(90, 5e-3)},
    },
    "untuned_agents": {},
    "trained_agents": {FITTED: _agent("goe-llm-plus", "warmed", "fit")},
    f"evaluation.{GAME}.matches": 8,
    f"fights.{GAME}.hands": 30,
    f"fights.{GAME}.matches": 30,
    f"evaluation.{GAME}.held_out": {},
    f"fights.{GAME}.budgeted.risks": [0.1],
    f"fights.{GAME}.curve_budgets": [],
    "benchmark": {"hands": 16, "matches": 3, "opponents": 8},
    "holdem.agent.ppo.hands": 60_000,
    "holdem.agent.ppo.tables": 2000,
    "holdem.agent.ppo.learning_rate": 0.006,
    "holdem.agent.ppo.hidden": [32],
    "holdem.agent.ppo.critic_hidden": [32],
    "holdem.agent.league.promotion_checks": [4],
    "holdem.agent.league.promotion_hands": 1000,
    "holdem.matches.hands": 4000,
}
# Each planted regression: whom it harms, and its change to the params.
PLANTED: dict[str, tuple[tuple[str, ...], dict[str, Any]]] = {
    "fit-cut": (("goe-llm-plus",), {"recipes.fit.supervised.steps": 9}),
    "profiler-starved": (("lookup", "goe-llm-plus"), {f"profiler.{GAME}.learning_rate": 1e-5}),
    "ppo-cut": (("agent",), {"holdem.agent.ppo.hands": 6000}),
}


def _train_profiler() -> None:
    windows.main(GAME)
    # The pictures would take longer than the training.
    with mock.patch.object(profiler, "draw_confusion"), mock.patch.object(profiler, "draw_tsne"):
        profiler.main(GAME)


def _train_model() -> None:
    with mock.patch.object(mixture, "draw_counter_graph"):
        mixture.main("kuhn-plus")
    train.main(FITTED)


def _holdem() -> None:
    seed, config = param("seed", int), param("holdem.agent", AgentConfig)
    agent, _ = train_in_league(config, derive_seed(seed, "holdem agent"))
    matches = against_bots({"agent": agent}, param("holdem.matches.hands", int), seed)
    write_csv("reports/holdem/matches.csv", matches)


def _run(changes: dict[str, Any]) -> None:
    """With `changes`, only what they bear on is run again."""

    def bears_on(*sections: str) -> bool:
        return not changes or any(key.startswith(sections) for key in changes)

    if bears_on("profiler"):
        _train_profiler()
    if bears_on("recipes"):
        _train_model()
        tabulate_trained.main(FITTED)
    if bears_on("profiler", "recipes"):
        for stage in (matrix, fights, benchmark):
            stage.main(GAME)
    if bears_on("holdem"):
        _holdem()


@contextmanager
def _changed(params: dict[str, Any]) -> Iterator[None]:
    original = Path(PARAMS_FILE).read_bytes()
    try:
        write_overrides(Path.cwd(), params)
        yield
    finally:
        Path(PARAMS_FILE).write_bytes(original)


def _prepare() -> None:
    """The equilibrium, the opponents, and a base model that knows the format of a reply and no poker."""
    write_overrides(Path.cwd(), SMALL)
    build_tiny_model(Path("tiny"))
    solve.main(GAME)
    opponents.main(GAME)
    with _changed({"seed": -1, f"trained_agents.{FITTED}": _agent("base", "main", "format")}):
        _train_profiler()
        _train_model()
    shutil.copytree(f"models/{GAME}/agents/base/run-0", "warmed")


def _keep(folder: Path) -> None:
    with replacing(folder) as scratch:
        for name in ("reports", "populations"):
            shutil.copytree(name, scratch / name, ignore=shutil.ignore_patterns("*.png"))
        shutil.copy(PARAMS_FILE, scratch)


def rerun(folder: Path, seeds: Sequence[int], planted: int) -> None:
    """Write FOLDER/healthy/SEED for each seed, and each planted regression for the first `planted` seeds."""
    os.environ["WANDB_MODE"] = "disabled"
    use_one_thread()
    folder, workspace = folder.resolve(), folder / "workspace"
    if not (workspace / "warmed").is_dir():
        shutil.rmtree(workspace, ignore_errors=True)
        soulread.init(workspace)
        with chdir(workspace):
            _prepare()
    with chdir(workspace):
        for number, seed in enumerate(progress(seeds, "Reruns")):
            if (folder / HEALTHY / str(seed)).is_dir():
                continue
            with _changed({"seed": seed}):
                _run({})
                _keep(folder / HEALTHY / str(seed))
                shutil.copytree("models", "healthy-models", dirs_exist_ok=True)
                for name, (_, changes) in PLANTED.items() if number < planted else ():
                    with _changed(changes):
                        _run(changes)
                        _keep(folder / name / str(seed))
                    shutil.copytree("healthy-models", "models", dirs_exist_ok=True)
                    shutil.copytree(folder / HEALTHY / str(seed) / "reports", "reports", dirs_exist_ok=True)
