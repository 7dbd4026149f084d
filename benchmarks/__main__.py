"""`python -m benchmarks [ROW ...]`."""

import os
import platform
import re
from collections.abc import Callable, Iterator
from pathlib import Path

import click

from benchmarks import (
    agents,
    blueprint_leduc,
    cold,
    gpu,
    grpo,
    hand_histories,
    holdem,
    scale,
    solvers,
)
from benchmarks.measure import Line, Skipped, WrongAnswer
from benchmarks.tables import HEADINGS, Record, line_record, render, with_tables
from soulread.core.errors import exit_on_user_error
from soulread.core.files import read_json, read_text, write_json, write_text

ROOT = Path(__file__).parents[1]
# Each row's table, and what measures its lines.
ROWS: dict[str, tuple[str, Callable[[], Iterator[Line]]]] = {
    "openspiel": ("peers", solvers.openspiel),
    "liteefg": ("peers", solvers.liteefg),
    "exploitability": ("peers", solvers.exploitability),
    "mccfr": ("peers", blueprint_leduc.mccfr),
    "python-agent": ("peers", agents.python_agent),
    "rlcard": ("peers", holdem.rlcard),
    "pettingzoo": ("peers", holdem.pettingzoo),
    "pokerkit": ("peers", hand_histories.pokerkit),
    "trl": ("peers", grpo.trl),
    "cold": ("cold", cold.cold),
    "scale": ("scale", scale.scale),
    "cores": ("cores", holdem.cores),
    "gpu-trainer": ("gpu", gpu.trainer),
    "gpu-holdem": ("gpu", gpu.holdem_learner),
}


@click.command(epilog=f"Rows: {', '.join(ROWS)}.")
@click.argument("rows", nargs=-1, metavar="[ROW]...", type=click.Choice(list(ROWS), case_sensitive=False))
@click.option(
    "--results", type=Path, default=ROOT / "benchmarks/results.json", help="The JSON file to update."
)
@click.option("--page", type=Path, default=ROOT / "docs/performance.md", help="The page to update.")
def main(rows: tuple[str, ...], results: Path, page: Path) -> None:
    """Measure the given rows, or all. Each replaces its own figures as soon as it ends.

    A row whose answer is wrong keeps its old figures, and the exit status is then 1.
    """
    records = read_json(results) if results.exists() else {}
    with_tables(read_text(page), records)  # A page without markers is refused before minutes of work.
    measured, wrong = {}, False
    for name in rows or ROWS:
        click.echo(f"Measuring {name}", err=True)
        table, lines = ROWS[name]
        try:
            record: Record = {"lines": [line_record(line) for line in lines()]}
            record |= {"machine": _machine(), "load": round(os.getloadavg()[0], 1)}
        except Skipped as reason:
            click.echo(f"Skipped {name}: {reason}")
            record = {"skipped": str(reason)}
        except WrongAnswer as error:
            click.echo(f"Wrong answer in {name}: {error}")
            wrong = True
            continue
        if "lines" in record:
            measured[name] = record | {"table": table}
        if "lines" in record or "lines" not in records.get(name, {}):
            records[name] = record | {"table": table}
        records = {name: records[name] for name in ROWS if name in records}
        write_json(results, records)
        write_text(page, with_tables(read_text(page), records))
    click.echo("\n\n".join(filter(None, (render(table, measured) for table in HEADINGS))).replace("**", ""))
    if wrong:
        raise SystemExit(1)


def _machine() -> str:
    described = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", described.read_text()) if described.exists() else None
    return f"{model[1] if model else platform.machine()} with {os.cpu_count()} cores"


if __name__ == "__main__":
    with exit_on_user_error():
        main()
