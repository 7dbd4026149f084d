"""One thin module for each DVC stage: read params, call the library, write outputs."""

import gc
import sys
from collections.abc import Callable
from pathlib import Path
from urllib.parse import quote

# DVC tracks this workspace's sources, so they must win over an editable install of another checkout.
sys.path.insert(0, str(Path(__file__).parents[1] / "src"))
if sys.argv[0] == "-m":  # A stage is starting. Collecting garbage would take a quarter of its imports' time.
    gc.disable()

from soulread.core.errors import exit_on_user_error
from soulread.core.files import write_json
from soulread.core.machine import record_path, this_machine, use_one_thread
from soulread.core.memory import keep_freed_memory


def run(stage: Callable[..., None], recorded: bool = True) -> None:
    """Call a stage with its command-line arguments, on one thread, and record the machine that it ran on.

    A stage that only copies or checks need not be `recorded`.
    """
    script, *arguments = sys.argv
    gc.freeze()
    gc.enable()
    use_one_thread()
    keep_freed_memory()
    with exit_on_user_error():
        stage(*arguments)
        if recorded:
            name = quote("@".join([Path(script).stem, *arguments]), safe="@")
            write_json(record_path(name), this_machine())
