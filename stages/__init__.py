"""One thin module for each DVC stage: read params, call the library, write outputs."""

import sys
from collections.abc import Callable
from pathlib import Path

# DVC tracks this workspace's sources, so they must win over an editable install of another checkout.
sys.path.insert(0, str(Path(__file__).parents[1] / "src"))

from soulread.core.errors import exit_on_user_error


def run(stage: Callable[..., None]) -> None:
    """Call a stage with its command-line arguments."""
    with exit_on_user_error():
        stage(*sys.argv[1:])
