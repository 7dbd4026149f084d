"""Run named expectations on a table, and stop with the ones that fail."""

from collections.abc import Mapping
from typing import Any

import great_expectations as gx
import great_expectations.expectations as gxe
import numpy as np
import pandas as pd
from great_expectations.data_context.types.base import ProgressBarsConfig
from great_expectations.expectations.expectation import Expectation

from soulread.core.errors import SoulreadError

SAMPLE_ROWS = 3

Checks = dict[str, Expectation]


class DataCheckError(SoulreadError):
    """A dataset broke an expectation. `failed` holds the names of the checks."""

    def __init__(self, message: str, failed: list[str]) -> None:
        super().__init__(message)
        self.failed = failed


def check_shape(dataset: str, frame: pd.DataFrame, rows: int, types: Mapping[str, str]) -> list[str]:
    """Check the row count, the columns, their NumPy types (`object` is not checked) and nulls.

    Run this first: most other expectations pass on an empty table or an all-null column.
    """
    layout: Checks = {
        "row count": gxe.ExpectTableRowCountToEqual(value=rows),
        "columns": gxe.ExpectTableColumnsToMatchSet(column_set=list(types), exact_match=True),
    }
    filled: Checks = {
        f"{name} has no nulls": gxe.ExpectColumnValuesToNotBeNull(column=name) for name in types
    }
    typed: Checks = {
        f"{name} is {kind}": gxe.ExpectColumnValuesToBeOfType(column=name, type_=kind)
        for name, kind in types.items()
        if kind != "object"
    }
    # To hash a cell that holds a list, Great Expectations would print it.
    nested = [name for name, kind in types.items() if kind == "object" and name in frame]
    flat = frame.assign(**{name: frame[name].map(_without_items) for name in nested})
    return check(dataset, flat, layout) + check(dataset, flat, filled | typed)


def _without_items(cell: Any) -> Any:
    return "..." if isinstance(cell, np.ndarray | list | dict) else cell


def always(column: str) -> Expectation:
    """Expect a derived true-or-false column to be true in every row."""
    return gxe.ExpectColumnValuesToBeInSet(column=column, value_set=[True])


def check(dataset: str, frame: pd.DataFrame, checks: Checks) -> list[str]:
    """Return the names of the checks if all pass; raise DataCheckError otherwise."""
    frame = frame.reset_index(drop=True)
    context = gx.get_context(mode="ephemeral")
    context.variables.progress_bars = ProgressBarsConfig(globally=False)
    asset = context.data_sources.add_pandas("source").add_dataframe_asset("asset")
    whole = asset.add_batch_definition_whole_dataframe("all")
    failures = {}
    for name, expectation in checks.items():
        # Great Expectations hashes its whole table for each expectation, so it gets only the column it reads.
        column = getattr(expectation, "column", None)
        batch = whole.get_batch({"dataframe": frame[[column]] if column in frame else frame})
        outcome = batch.validate(expectation, result_format="SUMMARY")
        if not outcome.success:
            failures[name] = f"{name} ({type(expectation).__name__}): {_evidence(outcome, frame)}"
    if failures:
        details = "\n".join(f"- {failure}" for failure in failures.values())
        raise DataCheckError(f"{dataset} failed its data checks.\n{details}", list(failures))
    return list(checks)


def _evidence(outcome: Any, frame: pd.DataFrame) -> str:
    found = outcome.result
    rows = found.get("partial_unexpected_index_list")
    if rows:
        sample = frame.loc[rows[:SAMPLE_ROWS]].to_string(max_colwidth=60, max_cols=16)
        return f"{found['unexpected_count']} of {len(frame)} rows, such as\n{sample}"
    return f"found {found.get('details') or found.get('observed_value', outcome.exception_info)}"
