"""reports/machines.json: the processor and libraries that each stage ran with."""

from pathlib import Path
from typing import Any

from pydantic import BaseModel

from soulread.core.files import read_json
from soulread.core.params import validate
from soulread.core.provenance import content_hash

MACHINES_FILE = "machines.json"


class Machine(BaseModel):
    processor: str
    libraries: dict[str, str]
    md5: str = ""  # Of a stage's record, as dvc.lock gives it.
    stages: list[str] = []


def read_record(path: Path) -> Machine:
    return validate(Machine, read_json(path), path.name)


def gather_machines(records: Path) -> list[dict[str, Any]]:
    """The distinct records in a folder, each with its stages."""
    machines: dict[str, Machine] = {}
    for path in sorted(records.glob("*.json")):
        md5 = content_hash(path)
        machines.setdefault(md5, read_record(path).model_copy(update={"md5": md5})).stages.append(path.stem)
    return [machine.model_dump() for machine in machines.values()]


def read_machines(reports: Path) -> list[Machine]:
    path = reports / MACHINES_FILE
    return validate(list[Machine], read_json(path), MACHINES_FILE) if path.is_file() else []
