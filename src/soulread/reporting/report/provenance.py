"""The report's last section: the processors and libraries behind its results."""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from soulread.reporting.machines import read_machines
from soulread.reporting.pages.blocks import Block, Heading, Table, Text

NAMED_STAGES = 6


def blocks(reports: Path) -> Iterator[Block]:
    yield Heading("Where it ran", level=2)
    if not (machines := read_machines(reports)):
        yield Text("No stage has recorded its processor and libraries.")
        return
    rows = [
        {
            "processor": machine.processor,
            "stages": ", ".join(machine.stages)
            if len(machine.stages) <= NAMED_STAGES
            else len(machine.stages),
            "libraries": ", ".join(f"{name} {version}" for name, version in machine.libraries.items()),
        }
        for machine in machines
    ]
    yield Table(
        pd.DataFrame(rows),
        "Another processor or library may round differently, which moves trained figures as another seed "
        "would. reports/machines.json names every stage.",
    )
