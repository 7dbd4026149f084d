"""Policy files: both seats' action probabilities, keyed by OpenSpiel's information-state strings.

JSON is the usual format. CSV, ACPC strategy files and OpenSpiel's own tables are read and written too.
"""

from pathlib import Path
from typing import Any

from soulread.core.errors import SoulreadError, unknown
from soulread.core.files import StrPath, parse_json, read_text, write_text
from soulread.formats.acpc import STRATEGY_LINE, format_strategy, parse_strategy
from soulread.formats.policy_csv import format_csv, parse_csv
from soulread.games.game import Game
from soulread.games.policy_json import format_json_policy, parse_json_policy, size_limit
from soulread.games.sequence_form import Policy
from soulread.games.spiel import format_table, is_table, parse_table

KIND_BY_SUFFIX = {".csv": "csv", ".strategy": "acpc"}
SNIFFED = 2**20  # The characters in which an ACPC file must show its first strategy line.

WRITERS = {"json": format_json_policy, "csv": format_csv, "acpc": format_strategy, "openspiel": format_table}


def _need_poker(game: Game) -> None:
    if not game.spec.is_poker:
        raise SoulreadError(f"ACPC files hold Kuhn or Leduc. A policy for {game.name} must be JSON or CSV.")


def write_policy(path: StrPath, game: Game, policy: Policy, kind: str | None = None) -> None:
    """The format is `kind`, or else the one that the file's suffix names, or else JSON."""
    kind = kind.strip().lower() if kind else KIND_BY_SUFFIX.get(Path(path).suffix.lower(), "json")
    if kind not in WRITERS:
        raise unknown("format", kind, WRITERS)
    if kind == "acpc":
        _need_poker(game)
    write_text(path, WRITERS[kind](game, policy))


def read_policy(path: StrPath, game: Game) -> Policy:
    """The suffix `.json` or `.strategy` tells the format, or else the content does."""
    text, suffix = read_text(path, size_limit(game)), Path(path).suffix.lower()
    is_json = suffix == ".json" or text.lstrip().startswith("{")
    is_acpc = suffix == ".strategy" or (game.spec.is_poker and STRATEGY_LINE.search(text, 0, SNIFFED))
    content: Any = parse_json(text, path) if is_json else None
    try:
        if is_json:
            return parse_table(content, game) if is_table(content) else parse_json_policy(content, game)
        if is_acpc:
            _need_poker(game)
        return parse_strategy(text, game) if is_acpc else parse_csv(text, game)
    except SoulreadError as error:
        raise SoulreadError(f"{path}: {error}") from None
