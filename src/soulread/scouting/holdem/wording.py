"""A hold'em summary as sentences and tables, for the terminal and the page alike."""

from collections.abc import Iterator
from typing import Any

from soulread.scouting.wording import Section, about, between


def sections(summary: dict[str, Any]) -> Iterator[Section]:
    (result,) = summary["results"]
    unsettled = summary["hands"] - result["hands"]
    row = {
        "hands": f"{result['hands']:,}",
        "net chips": f"{result['net_chips']:+,.10g}",
        "thousandths of a big blind a hand": about(result["mbb_per_hand"], result["ci95"], digits=0),
    }
    yield Section(
        "Results", f"The log gives no winner for {unsettled:,} showdowns." if unsettled else "", [row]
    )
    rows = [
        {
            "table size": row["table_size"],
            "statistic": row["statistic"],
            "share": between(row["share"], row["low"], row["high"], ".1%"),
            "counted": f"{row['count']:,} of {row['of']:,}"
            + (f", {row['unseen']:,} unseen" if row["unseen"] else ""),
        }
        for row in summary["statistics"]
    ]
    text = "A bluff is a bet or raise after the flop with no better kind of hand than the board's own."
    if any(row["unseen"] for row in summary["statistics"]):
        text += " Unseen cards could go either way, so a share that has any is given only as bounds."
    yield Section("Statistics", text, rows)
