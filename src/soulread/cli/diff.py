"""The commands that compare revisions."""

import importlib
import json
from pathlib import Path

import click

from soulread.cli.output import json_option, say, show
from soulread.core.errors import SoulreadError
from soulread.core.files import check_writable, write_text

FORMATS = {".txt": "terminal", ".md": "markdown", ".html": "html", ".json": "json"}


@click.command()
@click.argument("before", metavar="REV")
@click.argument("after", metavar="[REV]", required=False)
@click.option(
    "--format",
    "kind",
    type=click.Choice(list(FORMATS.values()), case_sensitive=False),
    help="[default: by the extension of --out, or terminal]",
)
@json_option
@click.option("--out", metavar="FILE", help="Write the diff here.")
@click.option(
    "--top",
    type=click.IntRange(0),
    default=5,
    show_default=True,
    metavar="N",
    help="Rows a table; 0 for all.",
)
@click.option("--fail-on-regression", is_flag=True, help="Exit 1 if a headline result is worse beyond luck.")
def diff(
    before: str,
    after: str | None,
    kind: str | None,
    as_json: bool,
    out: str | None,
    top: int,
    fail_on_regression: bool,
) -> None:
    """Show what changed between two runs, and whether it is more than noise.

    REV is a commit, branch, tag or DVC experiment. The second is the working tree unless given.
    Several with commas, as in A,B,C, are a group of runs that differ only in their seed.
    """
    if as_json and kind not in (None, "json"):
        raise SoulreadError(f"--json and --format {kind} ask for different things. Give one.")
    kind = "json" if as_json else kind or FORMATS.get(Path(out or "").suffix.lower(), "terminal")
    from soulread.reporting.diff.api import compare, input_paths
    from soulread.reporting.spread.lookup import HOW_TO_MEASURE

    if out is not None:
        check_writable(out, inputs=input_paths())
    found = compare(before, after)
    if kind == "json":
        text = json.dumps(found.as_json(), allow_nan=False) + "\n"
    else:
        text = importlib.import_module(f"soulread.reporting.diff.{kind}").render(found, top or None)
    if out is None:
        click.echo(text, nl=False)
    else:
        write_text(out, text)
    if not fail_on_regression:
        return
    # A check that had nothing true to compare must not pass.
    if found.inconclusive:
        raise SoulreadError(f"Cannot check for regressions. {found.inconclusive}")
    for result in found.regressions:
        click.echo(f"Regression: {result.table}: {result.name!r} ({result.verdict})", err=True)
    for result in found.undecided:
        click.echo(f"Cannot tell: {result.table}: {result.name!r}", err=True)
    if found.regressions:
        raise SystemExit(1)
    if found.undecided:
        raise SoulreadError(
            "Cannot tell a regression from luck in training: no spread over seeds holds for these params. "
            f"{HOW_TO_MEASURE}"
        )


@click.command()
@click.argument("revisions", metavar="[REV]...", nargs=-1)
@click.option("--all-figures", is_flag=True, help="Show every trained figure, not only the main ones.")
@json_option
def spread(revisions: tuple[str, ...], all_figures: bool, as_json: bool) -> None:
    """Measure how far the seed alone moves each trained figure, for `soulread diff` to judge by.

    Each REV is a commit or experiment of a run with another seed. The spread is written under reports/, to
    be committed. With no REV, show the spread that holds for this workspace's params.
    """
    from soulread.reporting.spread.api import spread as measure

    found = measure(revisions, all_figures)
    rows = [
        {"figure": row["figure"], "mean": row["mean"], "sd": row["sd"]}
        | {"lowest": min(row["values"]), "highest": max(row["values"]), "seeds": len(row["seeds"])}
        for row in found["figures"]
    ]
    if as_json or rows:
        show(found if as_json else rows, as_json)
    for warning in found["warnings"]:
        say(f"Warning: {warning}", err=True)
    if found["files"]:
        say(f"Wrote {', '.join(found['files'])}.", err=True)
