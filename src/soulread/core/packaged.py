"""The trained agents that come with an install, and telling them from a workspace's own."""

import os
import sys
from pathlib import Path
from typing import Any

from soulread.core.errors import SoulreadError, printable
from soulread.core.files import read_json

PACKAGED = Path(__file__).parents[1] / "packaged"
PROVENANCE_FILE = "provenance.json"


def provenance(path: Path) -> dict[str, Any]:
    """The record of the run that made a packaged file or folder."""
    for record in read_json(PACKAGED / PROVENANCE_FILE).values():
        if any((PACKAGED / name).is_relative_to(path) for name in record["sha256"]):
            return record
    raise SoulreadError(f"{path} did not come with this release of soulread. Install it again.")


def say_origin(name: str, path: Path) -> None:
    """Say which copy of a trained agent a name stands for. Standard output is left to the result."""
    if path.is_relative_to(PACKAGED):
        record = provenance(path)
        origin = f"the packaged copy (seed {record['seed']}, commit {record['commit'][:7]})"
    else:
        origin = f"this workspace's own ({os.path.relpath(path)})"
    print(printable(f"{name}: {origin}."), file=sys.stderr)
