"""Printing results as a table or as JSON."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

import click

from soulread.core.errors import printable

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON instead of a table.")


def say(text: str, err: bool = False) -> None:
    """Print a message that may hold a user's names."""
    click.echo(printable(text), err=err)


def _cell(value: Any) -> Any:
    return printable(value, keep="") if isinstance(value, str) else value


def show(result: Mapping[str, Any] | Sequence[Mapping[str, Any]], as_json: bool) -> None:
    if as_json:
        click.echo(json.dumps(result, allow_nan=False))
        return
    from tabulate import tabulate

    given = [result] if isinstance(result, Mapping) else result
    rows = [{_cell(key): _cell(value) for key, value in row.items()} for row in given]
    columns = dict.fromkeys(key for row in rows for key in row)
    # Left to itself, tabulate would print the name 1e5 as 100000.
    texts = [n for n, key in enumerate(columns) if any(isinstance(row.get(key), str) for row in rows)]
    say(tabulate(rows, headers="keys", floatfmt=".6g", disable_numparse=texts))
