"""A hold'em summary as sentences and tables, for the terminal and the page alike."""

from collections.abc import Iterator
from typing import Any

from soulread.scouting.holdem.heads_up import wording as heads_up
from soulread.scouting.holdem.heads_up.hands import MOST_HANDS
from soulread.scouting.holdem.statistics import BY_POSITION
from soulread.scouting.wording import Section, about, advice_section, between

MOSTLY = 0.9
NO_LEAK = "These hands show no leak beyond doubt. Most leaks take hundreds of hands to show."
ALL_IN_NOTES = {
    "all_ins": "All-ins paid at equity in the last column: {all_ins:,}.",
    "all_ins_unseen": "All-ins with a hidden hand, whose luck stays in: {all_ins_unseen:,}.",
}
NOTES = {
    "duplicates": "Duplicate hands left out: {duplicates:,}.",
    "other_games": "Hands of another game left out: {other_games:,}.",
    "cancelled": "Cancelled hands left out: {cancelled:,}.",
    "unread_files": "Files that were not read: {unread_files:,}. The first is {first_unread_file}.",
    "unknown_winner": "Hands without a known winner, left out of the results: {unknown_winner:,}.",
    "overruled": "Hands whose stated result does not fit their actions, and was passed over: {overruled:,}.",
}


def notes(summary: dict[str, Any]) -> str:
    """Whether rake is included, and what was left out."""
    after, before = summary["pots_after_rake"], summary["pots_before_rake"]
    if not before:
        rake = "Rake is included: results are after any rake."
    elif not after:
        rake = "Rake is not included: the log does not give it, so results are before rake."
    else:
        rake = (
            f"Rake is included in {after:,} of the {after + before:,} pots won. The others are before rake."
        )
    return "\n".join([rake, *left_out(summary)])


def left_out(summary: dict[str, Any]) -> list[str]:
    return [text.format(**summary) for key, text in NOTES.items() if summary.get(key)]


def sections(summary: dict[str, Any]) -> Iterator[Section]:
    """A summary that an earlier release saved has only results and statistics."""
    if "leaks" in summary:
        yield advice_section(summary, NO_LEAK)
    if "heads_up" in summary:
        yield from heads_up.sections(summary["heads_up"])
    if _is_all_heads_up(summary) and summary["leaks"]:
        rows = [{"the player": leak["leak"], "what to do": leak["advice"]} for leak in summary["leaks"]]
        yield Section("Other signs", "These rest on counts and rules of thumb, not on the blueprint.", rows)
    yield _results(summary)
    yield _statistics(summary["statistics"])
    if "positions" in summary:
        yield _positions(summary["positions"])


def _is_all_heads_up(summary: dict[str, Any]) -> bool:
    """Then the costed leaks cover the log, and the others would mostly repeat them."""
    found = summary.get("heads_up")
    return bool(found and found["leaks"] and found["hands"] >= min(MOSTLY * summary["hands"], MOST_HANDS))


def answers(summary: dict[str, Any]) -> list[tuple[str, str]]:
    """Each thing to do, and the leak that it answers."""
    pairs = heads_up.answers(summary["heads_up"]) if "heads_up" in summary else []
    for leak in [] if _is_all_heads_up(summary) else summary.get("leaks", []):
        reason = f"The player {leak['leak']}."
        if leak["gain_for"]:
            reason += f" That gains about {leak['gain_bb']:.1f} big blinds for {leak['gain_for']}."
        pairs.append((leak["advice"], reason))
    return pairs


def _results(summary: dict[str, Any]) -> Section:
    rows = []
    for row in summary["results"]:
        currency = row.get("currency", "chips")
        plain = (None if row[key] is None else row[key] / 10 for key in ("mbb_per_hand", "ci95"))
        rows.append(
            {
                "currency": "all" if currency == "mixed" else currency,
                "hands": f"{row['hands']:,}",
                "net": "" if currency == "mixed" else f"{row['net_chips']:+,.15g}",
                "big blinds a hundred hands": about(next(plain), next(plain), digits=1),
                "with all-ins at equity": about(
                    row.get("all_in_bb_per_100"), row.get("all_in_ci95"), digits=1
                ),
            }
        )
    lines = [notes(summary)] if "rake_included" in summary else []
    lines += [text.format(**summary) for key, text in ALL_IN_NOTES.items() if summary.get(key)]
    return Section("Results", "\n".join(lines), rows)


def _percent(share: float | None, form: str = ".1%") -> str:
    return "" if share is None else f"{share:{form}}"


def _statistics(statistics: list[dict[str, Any]]) -> Section:
    rows = [
        {
            "table size": row["table_size"],
            "statistic": row["statistic"],
            "share": between(row["share"], row["low"], row["high"], ".1%"),
            "counted": f"{row['count']:,} of {row['of']:,}"
            + (f", {row['unseen']:,} unseen" if row["unseen"] else ""),
            "pool": _percent(row.get("pool")),
            "shrunk": _percent(row.get("shrunk")),
        }
        for row in statistics
        if row["of"] or row["table_size"] == "all"
    ]
    text = (
        "The pool is the log's other players. Shrunk is the player's share drawn toward the pool's, which is "
        "the better guess from few hands.\n"
        "A bluff is a bet or raise after the flop with no better kind of hand than the board's own."
    )
    if any(row["unseen"] for row in statistics):
        text += "\nUnseen cards could go either way, so a share that has any is given only as bounds."
    return Section("Statistics", text, rows)


def _positions(positions: list[dict[str, Any]]) -> Section:
    rows = {name: {"statistic": name} for name in BY_POSITION}
    for row in positions:
        shares = " / ".join(_percent(row[key], ".0%") or "?" for key in ("shrunk", "pool"))
        rows[row["statistic"]][row["position"]] = (
            f"{shares} ({row['count']:,} of {row['of']:,})" if row["of"] else ""
        )
    text = "Each cell has the player's shrunk share, then the pool's, then the player's count."
    return Section("By position", text, list(rows.values()))
