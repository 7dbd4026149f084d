"""What the light install says when it is asked for something that only the full one can do."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager

from soulread.core.errors import SoulreadError


@contextmanager
def explaining_missing_library() -> Iterator[None]:
    """Only a library that soulread itself imports counts: a user's own code keeps its error."""
    try:
        yield
    except ModuleNotFoundError as error:
        *_, (frame, _) = traceback.walk_tb(error.__traceback__)
        library, importer = str(error.name).split(".")[0], frame.f_globals.get("__name__", "")
        if library == "soulread" or not importer.startswith("soulread."):
            raise
        raise SoulreadError(
            f"This needs {library}, which only the full install has. "
            "Run `pip install .` in your clone of soulread."
        ) from error
