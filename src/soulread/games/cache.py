"""Keep each walked game in the user's cache folder, as plain arrays and JSON."""

import hashlib
import json
import re
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
from platformdirs import user_cache_path

from soulread.core.errors import SoulreadError
from soulread.core.files import replacing
from soulread.games.description import GameSpec, Situation
from soulread.games.sequence_form import SequenceForm
from soulread.games.tree import Tree, Walked

SOURCES = ("cache", "description", "naming", "poker", "sequence_form", "tree", "walk")


def cached_game(spec: GameSpec) -> Walked:
    """A cache that is missing, damaged or read-only costs only the time of the walk."""
    path = cache_path(spec)
    with suppress(Exception):  # zipfile, NumPy and json each have their own errors for a damaged file.
        return _read(path)
    from soulread.games.walk import walk_game  # A game that comes from the cache does without OpenSpiel.

    walked = walk_game(spec)
    if spec.is_fixed:
        with suppress(SoulreadError):
            _write(path, walked)
    return walked


def cache_path(spec: GameSpec) -> Path:
    """Named after all that the walk depends on, so that it cannot be stale."""
    words = spec.ranks, spec.unopposed_actions, spec.facing_actions
    digest = hashlib.sha256(f"{spec.game_string} {words!r} {version('open-spiel')}".encode())
    for source in SOURCES:
        digest.update(Path(__file__).with_name(f"{source}.py").read_bytes())
    name = re.sub(r"\W+", "-", spec.game_string, flags=re.ASCII).strip("-")[:100]
    return user_cache_path("soulread") / "games" / f"{name}-{digest.hexdigest()[:16]}.npz"


def _write(path: Path, walked: Walked) -> None:
    # Many situations have the same betting and the same actions, which are stored once.
    shared = {pair: number for number, pair in enumerate({(s.rounds, s.legal): 0 for s in walked.situations})}
    names = {
        "infosets": walked.infosets,
        "shared": list(shared),
        "situations": [
            (s.seat, s.card, s.board, shared[s.rounds, s.legal], s.state) for s in walked.situations
        ],
    }
    arrays: dict[str, Any] = walked.form._asdict() | walked.tree._asdict() | {"views": walked.views}
    with replacing(path) as scratch:
        np.savez(scratch, names=np.frombuffer(json.dumps(names).encode(), np.uint8), **arrays)


def _read(path: Path) -> Walked:
    with path.open("rb") as file, np.load(file, allow_pickle=False) as arrays:
        form = SequenceForm(*(arrays[field] for field in SequenceForm._fields))
        tree, views = Tree(*(arrays[field] for field in Tree._fields)), arrays["views"]
        names = json.loads(arrays["names"].tobytes())
    shared = [(tuple(map(tuple, rounds)), tuple(legal)) for rounds, legal in names["shared"]]
    situations = tuple(
        Situation(seat, card, board, shared[number][0], shared[number][1], state)
        for seat, card, board, number, state in names["situations"]
    )
    return Walked(form, tuple(names["infosets"]), situations, tree, views)
