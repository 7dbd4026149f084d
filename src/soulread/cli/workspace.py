"""Commands that make and change a workspace."""

from collections import Counter

import click

import soulread
from soulread.cli.output import json_option, say, show


@click.command()
@click.argument("folder", metavar="DIR")
@click.option("--preset", default="default", show_default=True, metavar="NAME", help="Such as smoke.")
def init(folder: str, preset: str) -> None:
    """Make a workspace in which `dvc repro` runs the pipeline."""
    soulread.init(folder, preset)
    click.echo(f"Made a workspace with the {preset} preset. Run `dvc repro` in {folder}.")


@click.command()
@json_option
def upgrade(as_json: bool) -> None:
    """Bring a workspace that an earlier release made up to this one."""
    result = soulread.upgrade()
    if as_json:
        return show(result, as_json)
    routine = [row for row in result["files"] if not (row["yours"] or row["note"])]
    counts = Counter(row["action"] for row in routine)
    if counts:
        say(f"Files that you had not edited: {', '.join(f'{n} {action}' for action, n in counts.items())}.")
    for row in (row for row in result["files"] if row not in routine):
        yours = f"Your version is {row['yours']}." if row["yours"] else ""
        say(" ".join(filter(None, (f"{row['action'].capitalize()} {row['path']}.", yours, row["note"]))))
    if result["reused"]:
        say(f"These keep their outputs, unless their inputs change: {', '.join(result['reused'])}.")
    if result["stale"]:
        groups = Counter(name.partition("@")[0] for name in result["stale"])
        stale = (name if count == 1 else f"{name} ({count})" for name, count in groups.items())
        say(f"The next `dvc repro` will run: {', '.join(stale)}.")
    for warning in result["warnings"]:
        say(f"Warning: {warning}", err=True)
    say("Upgraded. Look over `git status`, and commit." if result["files"] else "The files are up to date.")
    return None


@click.command()
@click.argument("name")
def preset(name: str) -> None:
    """Write presets/NAME.yaml into this workspace's params.yaml."""
    changed = soulread.preset(name)
    click.echo("\n".join([f"params.yaml has the {name} preset.", *(f"  changed {key}" for key in changed)]))


@click.command("export-docs")
def export_docs() -> None:
    """Write the tables of a finished `study` run into docs/."""
    for page in soulread.export_docs():
        click.echo(f"Wrote {page}.")
