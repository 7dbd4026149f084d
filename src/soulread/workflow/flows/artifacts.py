"""What a run shows in the UI: its stages, headline figures, heat maps, data checks and diff."""

import base64
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from prefect import get_run_logger
from prefect.artifacts import create_markdown_artifact, create_table_artifact

from soulread.reporting.pages.blocks import with_interval
from soulread.reporting.results.reading import undeclared_warning
from soulread.workflow.graph import FIRST_STAGE
from soulread.workflow.running.dvc_adapter import DvcAdapter
from soulread.workflow.running.experiments import slug
from soulread.workflow.running.figures import (
    headline_figures,
    heat_maps,
    output_files,
    passed_checks,
    undeclared_outputs,
)
from soulread.workflow.running.results import RunResult


@contextmanager
def optional(what: str) -> Iterator[None]:
    """The results are safe by now, and nothing that only shows them may fail the run."""
    try:
        yield
    except Exception as error:
        get_run_logger().warning("The run has no %s: %s", what, str(error) or type(error).__name__)


def publish_table(key: str, rows: Sequence[dict[str, Any]], description: str) -> None:
    if rows:
        create_table_artifact(list(rows), key=key, description=description)


def format_figure(value: float, ci95: float | None) -> str:
    return with_interval(value, ci95 or 0, digits=0 if abs(value) >= 100 else 4)


def _check_rows(dvc: DvcAdapter, result: RunResult) -> Iterator[dict[str, str]]:
    for stage in result.stages:
        if "check" not in stage.stage.split("@")[0].split("_") or stage.stage == FIRST_STAGE:
            continue
        if not stage.is_done:
            yield {"check": stage.stage, "dataset": "", "result": stage.state, "expectations": stage.message}
            continue
        for dataset, passed in passed_checks(output_files(dvc.root, dvc.git_outputs([stage.stage]))).items():
            row = {"check": stage.stage, "dataset": dataset, "result": f"{len(passed)} passed"}
            yield row | {"expectations": ", ".join(passed)}


def _publish_picture(root: Path, picture: Path) -> None:
    name = picture.relative_to(root).as_posix()
    address = f"data:image/png;base64,{base64.b64encode(picture.read_bytes()).decode()}"
    key = f"heat-map-{slug(name.removeprefix('reports/').removeprefix('pictures/').removesuffix('.png'))}"
    # The page of an image artifact would print the whole address under the picture.
    create_markdown_artifact(f"![Heat map]({address})", key=key, description=f"`{name}`")


def publish_results(dvc: DvcAdapter, result: RunResult) -> None:
    """It also fills in `result.figures`."""
    done = [stage.stage for stage in result.stages if stage.is_done]
    files = output_files(dvc.root, dvc.results(done))
    with optional("headline figures"):
        result.figures, result.all_figures = headline_figures(files), headline_figures(files, everything=True)
        if missed := undeclared_outputs(files):
            get_run_logger().warning("%s", undeclared_warning(missed, "not among the figures"))
    with optional("artifacts"):
        rows = [
            {"figure": f["figure"], "value": format_figure(f["value"], f["ci95"])} for f in result.figures
        ]
        publish_table(
            "headline", rows, "An interval is 95%. With one training run it covers the deals alone."
        )
        publish_table("stages", result.as_json()["stages"], "Each stage's time and peak memory.")
        publish_table("data-checks", list(_check_rows(dvc, result)), "What each dataset was checked for.")
        for picture in heat_maps(files):
            _publish_picture(dvc.root, picture)


def publish_diff(
    workspace: Path,
    before: tuple[str, str],
    after: tuple[str, str],
    stages: Collection[str] | None = None,
    left_out: Collection[str] = (),
) -> None:
    """Each side is a name and a commit. Only `stages` are compared, and `before` lacks those `left_out`."""
    from soulread.reporting.diff.api import compare
    from soulread.reporting.diff.changes import Side
    from soulread.reporting.diff.markdown import render

    diff = compare(before[1], after[1], workspace, stages=stages)
    notes = [f"Not compared, since {before[0]} did not cover them: {', '.join(sorted(left_out))}."]
    warnings = diff.warnings + notes if left_out else diff.warnings
    diff = replace(diff, before=Side(*before), after=Side(*after), warnings=warnings)
    description = "What moved since the previous run of these stages."
    create_markdown_artifact(render(diff), key="diff", description=description)
