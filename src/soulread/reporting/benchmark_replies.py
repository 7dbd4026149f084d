"""What the benchmark's page says of a served model's replies."""

from collections.abc import Iterator, Sequence
from typing import Any

import pandas as pd

from soulread.reporting.pages.blocks import Block, Table, Text


def reply_blocks(rows: Sequence[dict[str, Any]]) -> Iterator[Block]:
    if not (served := [row for row in rows if "replies" in row]):
        return
    first = served[0]
    cells = [
        {
            "agent": row["agent"],
            "suite": row["suite"],
            "replies": f"{row['replies']:,}",
            "invalid": f"{row['invalid_replies']:,} ({row['invalid_share']:.1%})",
            "of those, empty or cut off": f"{row['unanswered_replies']:,}",
        }
        for row in served
    ]
    yield Table(
        pd.DataFrame(cells),
        f"An invalid reply names no legal action. In its place {first['invalid_play']} is played, and every "
        f"figure below includes that play. Replies were drawn at temperature {first['temperature']:g}, with "
        f"up to {first['max_reply_tokens']:,} tokens and a history of {first['history']:,} hands.",
    )
    for agent, example in {
        row["agent"]: row["invalid_example"] for row in served if row["invalid_example"]
    }.items():
        yield Text(f"An invalid reply of {agent} ends: {example!r}")
