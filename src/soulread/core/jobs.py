"""One run of a training stage, with its checkpoints and its W&B run."""

import hashlib
import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from pydantic_core import to_jsonable_python

from soulread.core.checkpoints import NO_CHECKPOINTS, Checkpoints, checkpoint_root
from soulread.core.provenance import code_hash, content_hash, revisions
from soulread.core.tracking import Tracker, track


class Job(NamedTuple):
    checkpoints: Checkpoints
    tracker: Tracker


UNRECORDED = Job(NO_CHECKPOINTS, Tracker(None))


@contextmanager
def training_job(
    name: str, script: str, params: dict[str, Any], inputs: Iterable[Path] = ()
) -> Iterator[Job]:
    """`params` and `inputs` must be all that the stage in `script` reads: its checkpoints go by their hash.

    Write the outputs inside the block. The checkpoints are deleted when it ends without an error.
    """
    settings, stage = to_jsonable_python(params), Path(script)
    made_from = {
        "code": code_hash([stage, *sorted(stage.parent.glob("_*.py"))]),
        "data": {path.as_posix(): content_hash(path) for path in inputs},
    }
    # Unsorted, since the order of a mapping, such as the study's conditions, can matter.
    key = hashlib.sha256(json.dumps([settings, made_from]).encode()).hexdigest()[:16]
    checkpoints = Checkpoints(checkpoint_root() / f"{name}-{key}")
    with track(name, settings | {"revisions": revisions() | made_from}) as tracker:
        yield Job(checkpoints, tracker)
        checkpoints.discard()
