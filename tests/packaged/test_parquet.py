"""The light install's reader of parquet, against pyarrow's."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from soulread import SoulreadError
from soulread.agents.parquet import column_names, read_parquet
from soulread.core.files import write_parquet

ROW = st.tuples(st.text(), st.integers(-(2**63), 2**63 - 1), st.floats(width=32), st.booleans())


@given(st.lists(ROW, min_size=1, max_size=5))
def test_a_table_reads_as_it_does_in_pyarrow(tmp_path_factory, rows):
    path = tmp_path_factory.getbasetemp() / "table.parquet"
    write_parquet(path, pd.DataFrame(rows, columns=["reply", "run", "bet", "held_out"]))
    pd.testing.assert_frame_equal(read_parquet(path), pd.read_parquet(path), check_exact=True)
    assert column_names(path) == ["reply", "run", "bet", "held_out"]


@pytest.mark.parametrize("kept", [slice(0), slice(100), slice(-100, None)], ids=["empty", "start", "end"])
def test_a_damaged_table_gets_one_message(tmp_path, capfd, kept):
    write_parquet(path := tmp_path / "table.parquet", pd.DataFrame({"bet": np.arange(100.0)}))
    path.write_bytes(path.read_bytes()[kept])
    for read in (column_names, read_parquet):
        with pytest.raises(SoulreadError, match=r"Cannot read .*table\.parquet"):
            read(path)
    assert not capfd.readouterr().err
