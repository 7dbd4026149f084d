import json
import os
import struct
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import pandas as pd
import pytest
import torch

from soulread.arena.holdem.config import HoldemConfig
from soulread.core.params import read_yaml

FILE_HEADER, BLOCK, RECORD_HEADER = 7, 32768, struct.Struct("<IHB")
WHOLE, LAST = 1, 4


@pytest.fixture(autouse=True)
def own_settings(monkeypatch, tmp_path):
    """Nothing of the developer's W&B account or checkpoints is read or written."""
    for name in list(os.environ):
        if name.startswith(("WANDB_", "SOULREAD_CHECKPOINT")):
            monkeypatch.delenv(name)
    for name in ("WANDB_CACHE_DIR", "WANDB_CONFIG_DIR", "WANDB_DATA_DIR", "NETRC"):
        monkeypatch.setenv(name, str(tmp_path / "home" / name))
    monkeypatch.chdir(tmp_path)
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    yield
    torch.set_num_threads(threads)


@pytest.fixture(scope="session")
def small():
    return HoldemConfig.model_validate(read_yaml(Path(__file__).parents[1] / "holdem" / "small.yaml"))


class LoggedRun(NamedTuple):
    record: object
    config: dict
    curves: dict[str, pd.DataFrame]
    axes: dict[str, str]
    tables: dict[str, pd.DataFrame]
    exit_code: int | None


def _payloads(content):
    """A `.wandb` file is a LevelDB log. The Python client no longer has a reader for it."""
    at, pieces = FILE_HEADER, b""
    while at + RECORD_HEADER.size <= len(content):
        if (left := BLOCK - at % BLOCK) < RECORD_HEADER.size:
            at += left
            continue
        _, length, kind = RECORD_HEADER.unpack_from(content, at)
        at += RECORD_HEADER.size + length
        pieces += content[at - length : at]
        if kind in (WHOLE, LAST):
            yield pieces
            pieces = b""


def _values(items):
    return {item.key or ".".join(item.nested_key): json.loads(item.value_json) for item in items}


@pytest.fixture(scope="session")
def read_run():
    """Read back the latest run in a folder."""
    from wandb.proto.wandb_internal_pb2 import Record

    def read(folder, kind="offline-run"):
        file = max(folder.glob(f"wandb/{kind}-*/*.wandb"), key=lambda path: path.stat().st_mtime_ns)
        records = defaultdict(list)
        for record in map(Record.FromString, _payloads(file.read_bytes())):
            records[record.WhichOneof("record_type")].append(
                getattr(record, record.WhichOneof("record_type"))
            )
        points, tables = defaultdict(list), {}
        for history in records["history"]:
            row = defaultdict(dict)
            for key, value in _values(history.item).items():
                if "/" in key:
                    curve, column = key.rsplit("/", 1)
                    row[curve][column] = value
                elif key.endswith(".path"):
                    table = json.loads((file.parent / "files" / value).read_text())
                    tables[key.removesuffix(".path")] = pd.DataFrame(table["data"], columns=table["columns"])
            for curve, point in row.items():
                points[curve].append(point)
        return LoggedRun(
            records["run"][0],
            _values(records["run"][0].config.update),
            {curve: pd.DataFrame(rows) for curve, rows in points.items()},
            {metric.glob_name: metric.step_metric for metric in records["metric"] if metric.glob_name},
            tables,
            records["exit"][0].exit_code if records["exit"] else None,
        )

    return read
