"""Commands that run the pipeline through Prefect."""

import re
from collections.abc import Callable
from typing import Any

import click

import soulread
from soulread.cli.output import json_option, show
from soulread.core.errors import SoulreadError

STAGE_COLUMNS = ("stage", "state", "started", "seconds", "cpu_seconds", "peak_mib", "attempts")
COUNT = click.IntRange(1, 4096)

targets_argument = click.argument("targets", nargs=-1, metavar="[STAGE]...")
preset_option = click.option("--preset", metavar="NAME", help="Apply presets/NAME.yaml first.")
set_option = click.option(
    "--set", "-S", "params", multiple=True, metavar="KEY=VALUE", help="Change a param. +KEY adds one."
)
pool_option = click.option("--pool", default="soulread", show_default=True, help="The work pool.")
schedules_option = click.option(
    "--schedules/--no-schedules", default=True, help="Whether to take on the schedules in params.yaml."
)


def budget_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in (
        click.option("--threads", type=COUNT, help="Set the param llm.threads."),
        click.option("--gpus", type=click.IntRange(0), help="GPUs to use at once.  [default: all]"),
        click.option("--cpus", type=COUNT, help="Cores to use at once.  [default: all]"),
    ):
        command = option(command)
    return command


def _report(work: Callable[[], dict[str, Any]], tables: Callable[[Any], list[Any]], as_json: bool) -> None:
    """What did run is shown even if the run failed."""
    from soulread.workflow.running.results import RunFailed

    try:
        result, status = work(), 0
    except RunFailed as failure:
        result, status = failure.result, failure.exit_status
    except KeyboardInterrupt:
        raise SystemExit(130) from None
    for table in [result] if as_json else filter(None, tables(result)):
        show(table, as_json)
        if not as_json:
            click.echo()
    click.echo(f"{'Error: ' * bool(status)}{result['message']}", err=True)
    raise SystemExit(status)


def _run_tables(result: dict[str, Any]) -> list[Any]:
    return [[{column: stage[column] for column in STAGE_COLUMNS} for stage in result["stages"]]]


def _sweep_tables(result: dict[str, Any]) -> list[Any]:
    columns = ("state", "seconds", "experiment")
    groups, spread = result["groups"], result.get("spread", {})
    has_groups = 1 < len(groups) < len(result["runs"])
    return [
        [run["params"] | {name: run[name] for name in columns} for run in result["runs"]],
        result["summary"],
        [row for row in result["differences"] if row["verdict"] != "same"],
        [{"params": setting, "for soulread diff": names} for setting, names in groups.items() if has_groups],
        [
            {"spread": line}
            for line in (*(f"Wrote {f}" for f in spread.get("files", ())), *spread.get("warnings", ()))
        ],
    ]


@click.command()
@targets_argument
@preset_option
@set_option
@click.option("--force", is_flag=True, help="Run even the stages that are up to date.")
@click.option("--experiment", is_flag=True, help="Work in a worktree, and keep a DVC experiment.")
@budget_options
@json_option
def run(as_json: bool, **options: Any) -> None:
    """Bring the pipeline up to date, with independent stages side by side.

    A STAGE is one of `dvc stage list`, or goe-llm or holdem for one paper alone. Without --experiment,
    --preset and --set are written into params.yaml.
    """
    _report(lambda: soulread.run(**options), _run_tables, as_json)


def _seeds(texts: tuple[str, ...]) -> list[int]:
    try:
        return [int(word) for text in texts for word in re.split(r"[,;\s]+", text.strip("[] ")) if word]
    except ValueError:
        raise SoulreadError(f"Write seeds as 0,1,2, not {' '.join(texts)!r:.80}.") from None


@click.command()
@targets_argument
@click.option("--vary", multiple=True, metavar="KEY=A,B", help="A param, and the values to try.")
@click.option("--seeds", multiple=True, metavar="A,B", help="Two or more give each mean an interval.")
@click.option("--all-figures", is_flag=True, help="Summarise every result, not only each stage's main ones.")
@click.option("--spread", is_flag=True, help="Record the spread over the seeds, for `soulread diff`.")
@preset_option
@set_option
@budget_options
@json_option
def sweep(as_json: bool, seeds: tuple[str, ...], **options: Any) -> None:
    """Keep a DVC experiment for each combination of params and seed."""
    _report(lambda: soulread.sweep(seeds=_seeds(seeds), **options), _sweep_tables, as_json)


@click.command()
@click.option("--port", default=4200, type=click.IntRange(0, 65535), show_default=True, help="0 is any.")
@click.option("--name", help="Of the deployments.  [default: the workspace's folder]")
@schedules_option
@budget_options
def serve(**options: Any) -> None:
    """Serve the flows in the Prefect UI on 127.0.0.1, or on the server in PREFECT_API_URL."""
    soulread.serve(**options)


@click.command()
@pool_option
@schedules_option
@json_option
def deploy(as_json: bool, **options: Any) -> None:
    """Register the flows with a work pool that has a cpu and a gpu queue."""
    show(soulread.deploy(**options), as_json)


@click.command()
@click.argument("queue")
@pool_option
@budget_options
def worker(**options: Any) -> None:
    """Work in this clone for the pool's QUEUE: cpu or gpu."""
    soulread.worker(**options)
