"""The page of `soulread scout` for hold'em."""

import tempfile
from pathlib import Path
from typing import Any

import numpy as np

from soulread.core.files import StrPath
from soulread.games.sequence_form import Floats
from soulread.reporting.report.scout_page import _sections, _winnings, _write


def write_holdem_page(path: StrPath, summary: dict[str, Any], big_blinds: Floats) -> None:
    with tempfile.TemporaryDirectory() as name:
        picture = _winnings(Path(name), np.nan_to_num(big_blinds), "Big blinds")
        _write(path, summary, list(_sections(summary, {"Results": picture})))
