"""A scouting summary as text for a terminal."""

from typing import Any

from tabulate import tabulate

from soulread.core.errors import printable
from soulread.scouting.holdem.wording import left_out, notes
from soulread.scouting.wording import headline, sections

LISTED_PLAYERS = 50
# The columns of the list of players: the key, the heading and the format.
PLAYER_COLUMNS = (
    ("hands", "hands", ","),
    ("net_chips", "net", "+,.15g"),
    ("currency", "currency", ""),
    ("bb_per_100", "big blinds a hundred hands", "+,.1f"),
    ("chips_per_hand", "chips a hand", "+.3f"),
)


def report_text(summary: dict[str, Any]) -> str:
    parts = [f"{summary['player']}: {headline(summary)}"]
    for title, text, rows in sections(summary):
        parts.append("\n".join(filter(None, [title.upper(), text, _table(rows)])))
    return "\n\n".join(parts)


def players_text(summary: dict[str, Any]) -> str:
    players = summary["players"]
    rows = [
        {"player": printable(row["player"], keep="")}
        | {title: format(row[key], form) for key, title, form in PLAYER_COLUMNS if row.get(key) is not None}
        for row in players[:LISTED_PLAYERS]
    ]
    lines = [headline(summary).removesuffix(" Intervals are 95%.")]
    if summary["game"] == "holdem":
        lines.append(notes(summary))
    lines.append(f"\n{_table(rows)}")
    if len(players) > LISTED_PLAYERS:
        lines.append(f"And {len(players) - LISTED_PLAYERS:,} more, which --csv FILE and --json list.")
    return "\n".join(lines)


def converted_text(counts: dict[str, Any], out: str) -> str:
    lines = [f"Wrote {out}. Hands: {counts['hands']:,}.", *left_out(counts)]
    if counts["skipped"]:
        lines.append(f"Bad hands left out: {counts['skipped']:,}. The first is at {counts['first_skipped']}.")
    return "\n".join(lines)


def _table(rows: list[dict[str, str]]) -> str:
    return tabulate(rows, headers="keys", disable_numparse=True) if rows else ""
