"""A scouting summary as sentences and tables, for the terminal and the page alike."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from soulread.core.errors import printable as printable
from soulread.games.specs import SPECS

# A style is only a rough likeness of a player who differs from it in more of their decisions than this.
CLOSE_LIKENESS = 0.08
ADVICE = "What to do"


class Section(NamedTuple):
    title: str
    text: str
    rows: list[dict[str, str]]


class Step(NamedTuple):
    """A thing to do, and the leaks that it answers."""

    advice: str
    reasons: list[str]


def steps(summary: dict[str, Any]) -> list[Step]:
    """Numbered, with the answer to the costliest leak first."""
    reasons: dict[str, list[str]] = {}
    if summary["game"] == "holdem":
        from soulread.scouting.holdem.wording import answers

        pairs = answers(summary)
    else:
        pairs = [(leak["advice"], _reason(leak)) for leak in summary["leaks"] if "advice" in leak]
    for advice, reason in pairs:
        reasons.setdefault(advice, []).append(reason)
    return [Step(f"{number}. {advice}", own) for number, (advice, own) in enumerate(reasons.items(), start=1)]


def advice_section(summary: dict[str, Any], otherwise: str) -> Section:
    lines = ["\n   ".join([step.advice, *step.reasons]) for step in steps(summary)]
    return Section(ADVICE, "\n".join(lines) or otherwise, [])


def _reason(leak: dict[str, Any]) -> str:
    habit = leak["leak"][0].lower() + leak["leak"][1:]
    return f"The player {habit} That costs {leak['chips_per_hand']:.3f} chips a hand."


def headline(summary: dict[str, Any]) -> str:
    title = SPECS[summary["game"]].title if summary["game"] in SPECS else "hold'em"
    text = f"{summary['hands']:,} hands of {title}."
    if summary.get("hidden_hands"):
        text += f" The player's card stays hidden in {summary['hidden_hands']:,}; those hands count too."
    if summary["skipped"]:
        text += f" Bad hands left out: {summary['skipped']:,}. The first is at {summary['first_skipped']}."
    return f"{text} Intervals are 95%."


def about(value: float | None, ci95: float | None, digits: int = 3) -> str:
    if value is None:
        return "unknown"
    return f"{value:+,.{digits}f}" + ("" if ci95 is None else f" ± {ci95:,.{digits}f}")


def between(value: float | None, low: float | None, high: float | None, form: str) -> str:
    if low is None or high is None:
        return "never arose"
    span = f"{low:{form}} to {high:{form}}"
    return span if value is None else f"{value:{form}} ({span})"


def sections(summary: dict[str, Any]) -> Iterator[Section]:
    if summary["game"] == "holdem":
        from soulread.scouting.holdem import wording

        yield from wording.sections(summary)
        return
    if all("advice" in leak for leak in summary["leaks"]):  # An earlier release saved none.
        yield advice_section(summary, "Keep to the equilibrium: no leak is sure enough to play against.")
    results = [
        {
            "seat": row["seat"],
            "hands": f"{row['hands']:,}",
            "net chips": f"{row['net_chips']:+,}",
            "chips a hand": about(row["chips_per_hand"], row["ci95"]),
            "hands won": between(row["win_rate"], row["win_rate_low"], row["win_rate_high"], ".1%"),
        }
        for row in summary["results"]
    ]
    yield Section("Results", _luck(summary["aivat"]) if "aivat" in summary else "", results)

    style = summary["style"]
    text = (
        f"Likeliest: {style['name']} ({style['probability']:.0%} among the known styles). The player differs "
        f"from the opponent {style['nearest_opponent']} in about {style['difference']:.0%} of decisions"
    )
    yield Section(
        "Style", text + (", so the likeness is rough." if style["difference"] > CLOSE_LIKENESS else "."), []
    )

    roughly = "about " if summary["hidden_hands"] else ""
    leaks = [
        {
            "chips a hand": between(leak["chips_per_hand"], leak["low"], leak["high"], ".3f"),
            "in the log": f"{roughly}{leak['taken']:,} of {leak['decisions']:,}",
            "leak": leak["leak"],
        }
        for leak in summary["leaks"]
    ]
    meaning = "A leak's chips are what playing an equilibrium there would save against a best response."
    if summary["hidden_hands"]:
        meaning += "\nThe counts are estimates, since some of the player's cards were hidden."
    yield Section("Leaks", meaning if leaks else "These hands show no leak beyond doubt.", leaks)

    budget = summary["counter"]["budget"]
    named = {"no budget" if budget is None else f"budget {budget:g}": summary["counter"]}
    counters = [
        {
            "counter-strategy": name,
            "exploitability": f"{row['exploitability']:.4f}",
            "chips a hand": f"{row['chips_per_hand']:+.3f}",
            "gain over the equilibrium": between(row["gain"], row["low"], row["high"], "+.3f"),
        }
        for name, row in (named | {"no budget": summary["best_response"]}).items()
    ]
    text = "Exploitability is exact. Chips are against the estimated player."
    if summary["suits_matter"]:
        text += "\nThis player treats suits differently, and the counter-strategy uses that."
    yield Section("Counter-strategy", text, counters)


def _luck(aivat: dict[str, Any]) -> str:
    text = (
        f"With {aivat['known']}'s strategy known ({aivat['method']}, {aivat['hands']:,} hands): "
        f"{about(aivat['chips_per_hand'], aivat['ci95'])} chips a hand."
    )
    if aivat["deviation_cut"] is not None:
        text += f" That cuts the standard deviation by {aivat['deviation_cut']:.0%}."
    warning = " Do not trust it: the log does not look like that strategy's play."
    return text if aivat["strategy_fits"] else text + warning
