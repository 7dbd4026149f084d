"""Progress on standard error: a live bar in a terminal, an occasional line in a log."""

import sys
from collections.abc import Iterable
from typing import Any

from tqdm import tqdm


def progress(steps: Iterable[Any] | None, label: str, total: int | None = None) -> tqdm:
    """Quick work prints nothing."""
    interval = 0.2 if sys.stderr.isatty() else 15
    return tqdm(steps, desc=label, total=total, mininterval=interval, maxinterval=60, delay=2)
