"""`soulread spread`."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from soulread.core.errors import SoulreadError
from soulread.core.params import current_workspace
from soulread.reporting.diff.revisions import open_revisions
from soulread.reporting.results.measures import Measure
from soulread.reporting.spread.files import Spread, write_spreads
from soulread.reporting.spread.lookup import HOW_TO_MEASURE, workspace_spreads
from soulread.reporting.spread.measuring import measure_spreads


def _rows(spreads: Iterable[tuple[Measure, str, Spread]], everything: bool) -> list[dict[str, Any]]:
    return [
        {"figure": f"{measure.table}: {name}", "unit": measure.unit, "mean": spread.mean, "sd": spread.sd}
        | {"seeds": list(spread.seeds), "values": list(spread.values)}
        for measure, name, spread in spreads
        if everything or measure.figure
    ]


def record_spread(workspace: Path, revisions: Sequence[str], all_figures: bool = False) -> dict[str, Any]:
    if len(revisions) < 2:
        raise SoulreadError(f"A spread needs runs of two seeds or more. {HOW_TO_MEASURE}")
    with open_revisions(workspace, revisions) as opened:
        spreads, warnings = measure_spreads(opened)
    if not spreads:
        raise SoulreadError(" ".join(["No trained figure is in two of these runs.", *warnings]))
    written = write_spreads(workspace / "reports", [spread for *_, spread in spreads])
    files = [path.relative_to(workspace).as_posix() for path in written]
    return {"figures": _rows(spreads, all_figures), "files": files, "warnings": warnings}


def spread(revisions: Sequence[str] = (), all_figures: bool = False) -> dict[str, Any]:
    """Measure how far the seed alone moves each trained figure, and write that under reports/.

    `revisions` are commits or DVC experiments whose params differ only in `seed`. With none, nothing is
    written, and the spread that holds for the workspace is returned. The result has the `files` that were
    written, `warnings`, and `figures`: a row `{figure, unit, mean, sd, seeds, values}` for each main figure,
    or with `all_figures` for every trained one.

    Example:
        soulread.spread([run["experiment"] for run in soulread.sweep(seeds=[0, 1, 2])["runs"]])
    """
    workspace = current_workspace()
    if revisions:
        return record_spread(workspace, [revisions] if isinstance(revisions, str) else revisions, all_figures)
    rows = _rows(workspace_spreads(workspace / "reports"), all_figures)
    warnings = [] if rows else [f"No spread holds for this workspace's results. {HOW_TO_MEASURE}"]
    return {"figures": rows, "files": [], "warnings": warnings}
