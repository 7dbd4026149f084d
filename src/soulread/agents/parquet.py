"""Reading a language model's table with arro3. pyarrow alone would take the light install past its size."""

from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from arro3 import io
from arro3.core import ChunkedArray, DataType, RecordBatchReader

from soulread.core.errors import SoulreadError

MAGIC = b"PAR1"


@contextmanager
def _opened(path: Path) -> Iterator[RecordBatchReader]:
    try:
        content = path.read_bytes()
        # arro3 would refuse this too, but with a Rust panic on standard error.
        if not (content.startswith(MAGIC) and content[len(MAGIC) :].endswith(MAGIC)):
            raise ValueError("it is not a whole parquet file")
        yield io.read_parquet(BytesIO(content))
    except KeyboardInterrupt:
        raise
    except BaseException as error:  # Such a panic is not an Exception.
        raise SoulreadError(f"Cannot read {path}: {error}. Tabulate it again.") from None


def _values(column: ChunkedArray) -> Any:
    if not DataType.is_numeric(column.type):
        return column.to_pylist()
    return np.array(column.to_pylist(), float) if column.null_count else column.to_numpy()  # NaN is a null.


def column_names(path: Path) -> list[str]:
    with _opened(path) as reader:
        return reader.schema.names


def read_parquet(path: Path) -> pd.DataFrame:
    with _opened(path) as reader:
        table = reader.read_all()
        return pd.DataFrame({name: _values(table[name]) for name in table.column_names})
