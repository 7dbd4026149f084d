"""The benchmark's rows as flat tables, for the terminal, the page and the pipeline's files."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

GAP_ROLES = ("known", "tuning", "held-out", "custom")


def benchmark_tables(rows: Sequence[dict[str, Any]]) -> dict[str, pd.DataFrame]:
    """`suites`, `summary`, `differences` and `by-hand`, each by the name of its file."""
    suites = pd.DataFrame(rows).drop(columns=["differences", "by_hand"])
    numbers = ["gap_closed", "gap_ci95", "family_ci95", "exploitability"]
    suites = suites.astype(dict.fromkeys(numbers, float))
    differences = [
        {"agent": row["agent"], "suite": row["suite"], "other": other, **difference}
        for row in rows
        for other, difference in row["differences"].items()
    ]
    by_hand = [{"agent": row["agent"], "suite": row["suite"], **p} for row in rows for p in row["by_hand"]]
    return {
        "suites": suites,
        "summary": pd.DataFrame(_summary(*group) for group in suites.groupby("agent", sort=False)),
        "differences": pd.DataFrame(
            differences, columns=["agent", "suite", "other", "chips_per_hand", "ci95"]
        ),
        "by-hand": pd.DataFrame(by_hand),
    }


def _summary(agent: Any, suites: pd.DataFrame) -> dict[str, Any]:
    """The mean share of the gap for each role of suite, and the worst that any opponent did to the agent."""
    row: dict[str, Any] = {"agent": agent}
    stationary = suites.dropna(subset="gap_closed")
    for role in GAP_ROLES:
        if len(found := stationary[stationary["role"] == role]):
            column, errors = f"gap_{role.replace('-', '_')}", found["family_ci95"].fillna(found["gap_ci95"])
            row |= {
                column: found["gap_closed"].mean(),
                f"{column}_ci95": np.hypot.reduce(errors) / len(found),
            }
    worst = suites.loc[suites["worst_case"].idxmin()]
    row |= worst[["worst_case", "worst_case_ci95", "worst_opponent"]].to_dict()
    return row | {"exploitability": suites["exploitability"].mean()}
