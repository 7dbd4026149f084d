"""One experiment for each combination of params and seed, and what they show together."""

import itertools
import json
import math
import time
from collections import defaultdict
from collections.abc import Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from prefect import get_run_logger, runtime

from soulread.core.errors import SoulreadError
from soulread.core.stats import mean_ci95
from soulread.workflow.flows.artifacts import format_figure, optional, publish_table
from soulread.workflow.flows.differences import Samples, paired_differences
from soulread.workflow.flows.orphans import claim
from soulread.workflow.flows.runs import PIPELINE_FLOW, as_flow, carry_out
from soulread.workflow.running.results import CANCELLED, COMPLETED, FAILED, RunResult
from soulread.workflow.running.session import Request, Start, open_session

SWEEP_FLOW = "soulread-sweep"
MAX_POINTS = 1000


def sweep_points(
    fixed: Mapping[str, Any], vary: Mapping[str, Any], seeds: Sequence[int]
) -> list[dict[str, Any]]:
    """Every combination, with the seed changing fastest."""
    if seeds and "seed" in vary:
        raise SoulreadError("The seeds are given twice: as seeds, and as a param to vary.")
    axes = {key: values for key, values in vary.items() if key != "seed"}
    if seeds or "seed" in vary:
        axes["seed"] = list(seeds) or vary["seed"]
    if not axes:
        raise SoulreadError("A sweep needs seeds, or a param to vary as KEY=VALUE,VALUE.")
    for key, values in axes.items():
        if key in fixed:
            raise SoulreadError(f"{key} is both set and varied.")
        if not isinstance(values, list | tuple) or not values:
            raise SoulreadError(f"Give a list of values for {key}.")
    if (count := math.prod(map(len, axes.values()))) > MAX_POINTS:
        raise SoulreadError(f"The sweep has {count:,} runs. The limit is {MAX_POINTS:,}.")
    for key, values in axes.items():
        # The same seed twice would make an interval look narrower than it is.
        if any(value in values[:number] for number, value in enumerate(values)):
            raise SoulreadError(f"{key} has a value twice.")
    return [dict(zip(axes, values, strict=True)) for values in itertools.product(*axes.values())]


def label(point: Mapping[str, Any]) -> str:
    return ", ".join(f"{key}={json.dumps(value, default=str)}" for key, value in point.items())


def _setting(point: Mapping[str, Any]) -> str:
    return label({key: value for key, value in point.items() if key != "seed"})


@dataclass
class SweepResult:
    runs: list[tuple[dict[str, Any], RunResult]] = field(default_factory=list)
    seconds: float = 0
    all_figures: bool = False

    @property
    def unfinished(self) -> list[tuple[dict[str, Any], RunResult]]:
        return [(point, run) for point, run in self.runs if run.state != COMPLETED]

    @property
    def state(self) -> str:
        states = {run.state for _, run in self.unfinished}
        return CANCELLED if CANCELLED in states else FAILED if states else COMPLETED

    @property
    def message(self) -> str:
        faults = [f"With {label(point)}: {run.message}" for point, run in self.unfinished]
        others = max((len(run.all_figures) - len(run.figures) for _, run in self.runs), default=0)
        more = f" --all-figures adds {others:,} lesser figures." if others and not self.all_figures else ""
        return "\n".join(faults) or f"Kept {len(self.runs)} experiments in {self.seconds:,.0f} s.{more}"

    @property
    def exit_status(self) -> int:
        statuses = {run.exit_status for _, run in self.unfinished} or {0}
        return 130 if self.state == CANCELLED else min(statuses)

    def _samples(self) -> Samples:
        samples: dict[str, dict[str, dict[Any, float]]] = defaultdict(lambda: defaultdict(dict))
        for point, run in self.runs:
            figures = run.all_figures if self.all_figures else run.figures
            for figure in figures if run.state == COMPLETED else ():
                samples[figure["figure"]][_setting(point)][point.get("seed")] = figure["value"]
        return dict(sorted(samples.items()))

    def summary(self) -> list[dict[str, Any]]:
        """Each figure's mean for each setting. The interval is over seeds, so one seed has none."""
        rows = []
        for figure, settings in self._samples().items():
            for setting, values in settings.items():
                mean, ci95 = mean_ci95(list(values.values()))
                row = {"figure": figure, "params": setting, "mean": mean}
                rows.append(row | {"ci95": ci95 if len(values) > 1 else None, "seeds": len(values)})
        return rows

    def differences(self) -> list[dict[str, Any]]:
        return paired_differences(self._samples())

    def groups(self) -> dict[str, str]:
        """Each setting's experiments, as `soulread diff` takes a group of seeds."""
        names = defaultdict(list)
        for point, run in self.runs:
            if run.experiment:
                names[_setting(point)].append(run.experiment)
        return {setting: ",".join(experiments) for setting, experiments in names.items()}

    def as_json(self) -> dict[str, Any]:
        runs = [{"params": point} | run.as_json() for point, run in self.runs]
        head = {"state": self.state, "message": self.message, "seconds": round(self.seconds, 1)}
        tables = {"summary": self.summary(), "differences": self.differences(), "groups": self.groups()}
        return head | {"runs": runs} | tables


def run_sweep(
    origin: Path,
    request: Request,
    points: list[dict[str, Any]],
    start: Start,
    pool: str | None = None,
    all_figures: bool = False,
) -> SweepResult:
    """Call it inside a flow. Runs go one after another, so that each reuses the stages of those before."""
    logger, sweep, began = get_run_logger(), SweepResult(all_figures=all_figures), time.monotonic()
    name = runtime.flow_run.name
    claim(origin)
    for number, point in enumerate(points, 1):
        logger.info("Run %d of %d: %s", number, len(points), label(point))
        asked = request.model_copy(update={"params": deepcopy(request.params | point), "experiment": True})
        with open_session(origin, asked, logger.info, start) as session:
            result = as_flow(
                PIPELINE_FLOW,
                asked.model_dump(exclude_defaults=True),
                lambda: carry_out(session, "sweep", pool),
                logger.warning,
                flow_run_name=f"{name}-{number}",
            )
        sweep.runs.append((point, result))
        if result.state == CANCELLED:
            break
    sweep.seconds = time.monotonic() - began
    with optional("artifacts"):
        rows = [
            {"figure": row["figure"], "params": row["params"], "seeds": row["seeds"]}
            | {"mean": format_figure(row["mean"], row["ci95"])}
            for row in sweep.summary()
        ]
        publish_table("sweep", rows, "An interval is 95%, and covers the training seeds.")
        rows = [
            {name: row[name] for name in ("figure", "params", "baseline", "verdict", "seeds_to_settle")}
            | {"difference": format_figure(row["difference"], row["ci95"])}
            for row in sweep.differences()
        ]
        publish_table("sweep-differences", rows, "Paired by seed. A verdict allows for the number of rows.")
        runs = [{"params": label(p), "state": r.state, "experiment": r.experiment} for p, r in sweep.runs]
        publish_table("sweep-runs", runs, "`soulread diff` compares any two of these experiments.")
    return sweep
