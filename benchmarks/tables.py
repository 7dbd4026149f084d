"""Measured lines as JSON records, and the records as the tables of docs/performance.md."""

import re
from collections.abc import Sequence
from statistics import median
from typing import Any

from tabulate import tabulate

from benchmarks.measure import Line
from soulread.core.errors import SoulreadError

Record = dict[str, Any]  # One row's table and machine, and its lines or the reason that it was skipped.

# The headings of a line's work, detail, first side, second side and ratio.
HEADINGS = {
    "peers": ("Work", "Peer", "soulread", "The peer", "Times faster"),
    "cold": ("Work", "Clock", "Second start", "First start", "Ratio"),
    "scale": ("Work", "Size", "Usual", "Large", "Times longer"),
    "cores": ("Work", "Size", "Two threads", "One thread", "Times faster"),
    "gpu": ("Work", "Device", "GPU", "CPU", "Times faster"),
}
TIME_UNITS = (("d", 86400), ("h", 3600), ("s", 1), ("ms", 1e-3), ("µs", 1e-6))


def line_record(line: Line) -> Record:
    sides = {
        name: {"seconds": [float(f"{s:.4g}") for s in side.seconds], "peak_mb": round(side.peak_mb)}
        for name, side in (("first", line.first), ("second", line.second))
    }
    return vars(line) | sides


def render(table: str, records: dict[str, Record]) -> str:
    """A table in Markdown, then the rows that have no figures, then where the others were measured."""
    rows = {name: record for name, record in records.items() if record["table"] == table}
    cells = [_cells(table, line) for record in rows.values() for line in record.get("lines", [])]
    parts = [tabulate(cells, "keys", "github", disable_numparse=True)] if cells else []
    parts += [
        f"`{name}` has never run: {record['skipped']}" for name, record in rows.items() if "skipped" in record
    ]
    machines: dict[str, list[float]] = {}
    for record in rows.values():
        if "lines" in record:
            machines.setdefault(record["machine"], []).append(record["load"])
    parts += [
        f"Measured on {name}, at a load average of up to {max(loads):.1f}."
        for name, loads in machines.items()
    ]
    return "\n\n".join(parts)


def with_tables(page: str, records: dict[str, Record]) -> str:
    """The page, with what stands between each table's two markers written afresh."""
    for table in HEADINGS:
        found = re.search(f"<!-- {table} -->(.*?)<!-- /{table} -->", page, re.DOTALL)
        if found is None:
            raise SoulreadError(f"The page lacks the markers <!-- {table} --> and <!-- /{table} -->.")
        page = f"{page[: found.start(1)]}\n{render(table, records)}\n{page[found.end(1) :]}"
    return page


def _cells(table: str, line: Record) -> dict[str, str]:
    first, second = line["first"]["seconds"], line["second"]["seconds"]
    ratio = median(second) / median(first)
    shown = f"**{_number(ratio)}**"
    if len(first) + len(second) > 2:
        shown += f" ({_number(min(second) / max(first))} to {_number(max(second) / min(first))})"
    texts = line["work"], line["detail"], _time(first, line["unit"]), _time(second, line["unit"]), shown
    cells = dict(zip(HEADINGS[table], texts, strict=True))
    cells["Peak MB"] = f"{line['first']['peak_mb']:,} / {line['second']['peak_mb']:,}"
    if line["target_ratio"]:
        cells["Target"] = (
            f"{line['target_ratio']:,}: {'met' if ratio >= line['target_ratio'] else '**missed**'}"
        )
    if limit := line["target_seconds"]:
        cells["Target"] = f"{limit:g} s: {'met' if median(first) < limit else '**missed**'}"
    return cells


def _time(seconds: Sequence[float], unit: str) -> str:
    typical = median(seconds)
    if unit:
        return f"{_number(1 / typical)} {unit}/s"
    name, size = next((pair for pair in TIME_UNITS if typical >= pair[1]), TIME_UNITS[-1])
    return f"{_number(typical / size)} {name}"


def _number(value: float) -> str:
    """Three significant figures."""
    return f"{float(f'{value:.3g}'):,.12g}"
