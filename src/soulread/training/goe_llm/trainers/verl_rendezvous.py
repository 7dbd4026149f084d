"""Makes torch's processes on one machine meet through a file.

Its TCP store listens on every address whichever it is given, and asks DNS for its clients' names. verl
imports a copy of this file, in its own workers and in vLLM's.
"""

import importlib
import os
from datetime import timedelta
from pathlib import Path
from typing import Any

FOLDER_VARIABLE = "SOULREAD_RENDEZVOUS"


def _file_store(port: int, world_size: int, timeout: timedelta, **_: Any) -> Any:
    from torch.distributed import FileStore

    store = FileStore(str(Path(os.environ[FOLDER_VARIABLE], f"store-{port}")), world_size)
    store.set_timeout(timeout)
    return store


if FOLDER_VARIABLE in os.environ:
    vars(importlib.import_module("torch.distributed.rendezvous"))["TCPStore"] = _file_store
