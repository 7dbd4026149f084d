"""`soulread run` and `soulread sweep`."""

import sys
from collections.abc import Sequence
from copy import deepcopy
from typing import Any

from soulread.compat.outdated import require_current
from soulread.core.errors import SoulreadError
from soulread.core.params import current_workspace, read_params, validate
from soulread.settings.overrides import Overrides, assign, parse_overrides
from soulread.workflow.flows.runs import PIPELINE_FLOW, as_flow, carry_out
from soulread.workflow.flows.server import connected
from soulread.workflow.flows.sweeps import SWEEP_FLOW, SweepResult, run_sweep, sweep_points
from soulread.workflow.running.results import RunFailed, RunResult
from soulread.workflow.running.session import Request, Start, open_session


def say(line: str) -> None:
    print(line, file=sys.stderr, flush=True)


def _request(targets: Sequence[str], params: Overrides, **options: Any) -> Request:
    names = [targets] if isinstance(targets, str) else list(targets)
    return validate(Request, {"targets": names, "params": parse_overrides(params), **options}, "")


def _returned(result: RunResult | SweepResult) -> dict[str, Any]:
    if result.exit_status:
        raise RunFailed(result.as_json(), result.exit_status)
    return result.as_json()


def run(
    targets: Sequence[str] = (),
    preset: str | None = None,
    params: Overrides = (),
    force: bool = False,
    experiment: bool = False,
    cpus: int | None = None,
    gpus: int | None = None,
    threads: int | None = None,
) -> dict[str, Any]:
    """Bring the stages `targets`, by default all, up to date.

    `preset` and then `params` (dotted keys and their values) are written into params.yaml, unless
    `experiment` keeps the run beside the checkout. `force` runs stages that are up to date. `cpus`, `gpus`
    and `threads` limit what it uses. Returns `{state, message, seconds, experiment, stages, figures}`. If a
    stage fails, the error's `result` holds the same.

    Example:
        soulread.run(["matrix@kuhn_poker"], preset="smoke", params={"seed": 1})["figures"]
    """
    budget = {"cpus": cpus, "gpus": gpus, "threads": threads}
    request = _request(targets, params, preset=preset, force=force, experiment=experiment, **budget)
    workspace = current_workspace()
    series = "experiment" if experiment else "workspace"
    with open_session(workspace, request, say) as session, connected(workspace, say):
        shown = request.model_dump(exclude_defaults=True)
        return _returned(as_flow(PIPELINE_FLOW, shown, lambda: carry_out(session, series), say))


def sweep(
    vary: Overrides = (),
    seeds: Sequence[int] = (),
    targets: Sequence[str] = (),
    preset: str | None = None,
    params: Overrides = (),
    cpus: int | None = None,
    gpus: int | None = None,
    threads: int | None = None,
    all_figures: bool = False,
    spread: bool = False,
) -> dict[str, Any]:
    """Keep one DVC experiment for each combination of the values in `vary` and the seeds.

    `vary` maps a dotted param to its values. The other arguments are those of `run`. The result has `runs`,
    each as `run` returns it, and `summary`: a row `{figure, params, mean, ci95, seeds}` for each setting and
    headline figure, or with `all_figures` for every result. `differences` has each setting minus the first,
    paired by seed, and `groups` has each setting's experiments as `diff` takes them. With `spread`, the first
    setting's spread over the seeds is written under reports/, and `spread` is what `soulread.spread` returns.

    Example:
        soulread.sweep({"evaluation.kuhn_poker.play": ["likeliest", "sampled"]}, [0, 1], ["matrix"])
    """
    request = _request(targets, params, preset=preset, cpus=cpus, gpus=gpus, threads=threads)
    axes = parse_overrides(vary, several=True)
    points = sweep_points(request.params, axes, seeds)
    if spread and len({point.get("seed") for point in points}) < 2:
        raise SoulreadError("A spread needs two seeds or more, such as --seeds 0,1,2.")
    workspace = current_workspace()
    require_current(workspace)
    start = Start.of(workspace)
    if preset is None:  # A misspelt key is refused before a server starts.
        trial = read_params(workspace)
        for key, value in deepcopy(request.params | points[0]).items():
            assign(trial, key, value)
    with connected(workspace, say):
        shown = request.model_dump(exclude_defaults=True) | {"vary": axes, "seeds": list(seeds)}
        result = _returned(
            as_flow(
                SWEEP_FLOW,
                shown,
                lambda: run_sweep(workspace, request, points, start, None, all_figures),
                say,
            )
        )
    if spread:
        from soulread.reporting.spread.api import record_spread

        result["spread"] = record_spread(
            workspace, next(iter(result["groups"].values())).split(","), all_figures
        )
    return result
