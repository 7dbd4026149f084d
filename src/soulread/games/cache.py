"""Keep each walked game in the user's cache folder, as plain arrays and JSON."""

import hashlib
import json
import re
from contextlib import suppress
from importlib.metadata import version
from itertools import chain
from pathlib import Path

import numpy as np
from platformdirs import user_cache_path

from soulread.core.errors import SoulreadError
from soulread.core.files import replacing
from soulread.games.sequence_form import SequenceForm
from soulread.games.specs import GameSpec, Situation, Terminal
from soulread.games.walk import Walk, walk


def cached_walk(spec: GameSpec) -> Walk:
    """A cache that is missing, damaged or read-only costs only the time of the walk."""
    path = cache_path(spec)
    with suppress(Exception):  # zipfile, NumPy and json each have their own errors for a damaged file.
        return _read(path)
    walked = walk(spec)
    with suppress(SoulreadError):
        _write(path, walked)
    return walked


def cache_path(spec: GameSpec) -> Path:
    """Named after all that the walk depends on, so that it cannot be stale."""
    digest = hashlib.sha256(f"{spec!r} {version('open-spiel')}".encode())
    for source in ("cache.py", "sequence_form.py", "specs.py", "walk.py"):
        digest.update(Path(__file__).with_name(source).read_bytes())
    name = re.sub(r"\W+", "-", spec.name).strip("-")
    return user_cache_path("soulread") / "games" / f"{name}-{digest.hexdigest()[:16]}.npz"


def _write(path: Path, walked: Walk) -> None:
    form, infosets, situations, terminals = walked
    # Every deal repeats the same betting, which is stored once.
    histories = dict.fromkeys(chain((s.rounds for s in situations), (e.rounds for e in terminals)))
    number = {rounds: index for index, rounds in enumerate(histories)}
    names = {
        "infosets": infosets,
        "histories": list(histories),
        "situations": [(s.seat, s.card, s.board, number[s.rounds], s.legal) for s in situations],
        "terminals": [(*e.cards, e.board, number[e.rounds]) for e in terminals],
    }
    with replacing(path) as scratch:
        np.savez(scratch, names=np.frombuffer(json.dumps(names).encode(), np.uint8), **form._asdict())


def _read(path: Path) -> Walk:
    with path.open("rb") as file, np.load(file, allow_pickle=False) as arrays:
        form = SequenceForm(*(arrays[field] for field in SequenceForm._fields))
        names = json.loads(arrays["names"].tobytes())
    rounds = [tuple(map(tuple, history)) for history in names["histories"]]
    situations = tuple(
        Situation(seat, card, board, rounds[history], tuple(legal))
        for seat, card, board, history, legal in names["situations"]
    )
    terminals = tuple(
        Terminal((first, second), board, rounds[history])
        for first, second, board, history in names["terminals"]
    )
    return Walk(form, tuple(names["infosets"]), situations, terminals)
