"""The `soulread` command. Commands import the library only when they run, which keeps `--help` quick."""

import click

from soulread.cli import benchmark, diff, flows, games, holdem, models, scouting, workspace
from soulread.core.errors import exit_on_user_error
from soulread.core.install import explaining_missing_library


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="soulread")
def soulread() -> None:
    """Train and measure poker agents that read an opponent and exploit them."""


for command in (
    workspace.init,
    workspace.upgrade,
    workspace.preset,
    workspace.export_docs,
    diff.diff,
    diff.spread,
    flows.run,
    flows.sweep,
    flows.serve,
    flows.deploy,
    flows.worker,
    games.solve,
    games.exploitability,
    games.evaluate,
    benchmark.benchmark,
    benchmark.check_agent,
    games.cycles,
    games.convert,
    scouting.scout,
    scouting.ask,
    scouting.play,
    models.tabulate,
    models.check_gpu,
    holdem.holdem,
):
    soulread.add_command(command)


def main() -> None:
    with exit_on_user_error(), explaining_missing_library():
        soulread()
