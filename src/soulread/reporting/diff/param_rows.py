"""A changed param as rows of a table, cut so that the change itself shows."""

import json
from collections import Counter
from collections.abc import Iterator
from itertools import zip_longest
from typing import Any

from soulread.reporting.diff.changes import ParamChange

CONTEXT = 20  # Characters that are kept before the first difference in a long value.
LONG = 80


def _text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _from_the_difference(before: str, after: str) -> tuple[str, str]:
    differing = (place for place, (old, new) in enumerate(zip_longest(before, after)) if old != new)
    start = next(differing, 0) - CONTEXT
    if start <= 0 or max(len(before), len(after)) <= LONG:
        return before, after
    return f"…{before[start:]}", f"…{after[start:]}"


def _only_in(items: list[Any], others: list[Any]) -> list[str]:
    def counts(values: list[Any]) -> Counter[str]:
        return Counter(json.dumps(value, sort_keys=True) for value in values)

    return [_text(json.loads(item)) or '""' for item in (counts(items) - counts(others)).elements()]


def _cells(change: ParamChange) -> Iterator[tuple[str, str]]:
    before, after = change.before, change.after
    if change.status != "changed":
        yield ("(not set)", _text(after)) if change.status == "added" else (_text(before), "(not set)")
    elif isinstance(before, list) and isinstance(after, list):
        removed, added = _only_in(before, after), _only_in(after, before)
        for pair in zip_longest(removed, added, fillvalue=""):
            old, new = _from_the_difference(*pair)
            yield old and f"removed: {old}", new and f"added: {new}"
        if not removed and not added:
            old, new = _from_the_difference(_text(before), _text(after))
            yield old, f"reordered: {new}"
    else:
        yield _from_the_difference(_text(before), _text(after))


def param_rows(change: ParamChange) -> list[dict[str, str]]:
    """One row, or for a list one for each item that was removed or added."""
    return [{"param": change.key, "before": before, "after": after} for before, after in _cells(change)]
