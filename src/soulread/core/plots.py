"""One look for every picture."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib
from matplotlib.figure import Figure

from soulread.core.files import StrPath, replacing

STYLE: Any = {
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlesize": 10,
    "font.size": 9,
    "legend.frameon": False,
    "text.parse_math": False,  # Users' names stay text.
}


@contextmanager
def figure(path: StrPath, width: float = 7, height: float = 4) -> Iterator[Figure]:
    """Yield an empty figure, sized in inches, and save what is drawn on it as a PNG."""
    with matplotlib.rc_context(STYLE):
        canvas = Figure(figsize=(width, height), layout="constrained")
        yield canvas
        with replacing(path) as scratch:
            canvas.savefig(scratch, dpi=110, format="png", metadata={"Software": None})
