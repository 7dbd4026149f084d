"""The heads-up part of a summary, as sentences and tables."""

from collections.abc import Iterator
from typing import Any

from soulread.scouting.wording import Section, about

MOST_ANSWERS = 4
NOT_GUARANTEED = (
    "The risk is what these attackers won from it. It is measured and not guaranteed: a stronger attacker "
    "may win more."
)


def answers(found: dict[str, Any]) -> list[tuple[str, str]]:
    return [
        (
            leak["advice"],
            f"Heads-up, the player {leak['leak']}. That costs about {leak['mbb_per_hand']:,.0f} mbb a hand.",
        )
        for leak in found["leaks"][:MOST_ANSWERS]
    ]


def sections(found: dict[str, Any]) -> Iterator[Section]:
    lines = [
        f"From {found['hands']:,} hands, "
        f"beside the blueprint for {found['blueprint_big_blinds']:g} big blinds. "
        f"Of the player's {found['decisions']:,} decisions, {found['fitted_decisions']:,} fit its betting. "
        f"Of the {found['bets']:,} bets there, {found['near_bets']:,} are near one of its sizes.",
        "A leak's cost is what mending it would save against a best response, in thousandths of a big blind "
        "(mbb) a hand. Hidden cards are inferred from the betting."
        if found["leaks"]
        else "These hands show no costly departure from the blueprint beyond doubt.",
    ]
    rows = [
        {"mbb a hand": about(leak["mbb_per_hand"], leak["ci95"], 0).lstrip("+"), "the player": leak["leak"]}
        for leak in found["leaks"]
    ]
    yield Section("Heads-up leaks", "\n".join(lines), rows)
    if counter := found.get("counter"):
        if not counter["is_blueprint"]:
            text = (
                f"Against the estimated player it gains {about(counter['gain'], counter['ci95'], 0)} "
                "mbb a hand over play that ignores the leaks."
            )
        elif found["leaks"]:
            text = (
                "It is the blueprint itself: no response gained within the limit. Raise --max-exploitability."
            )
        else:
            text = "It is the blueprint itself, since there is no leak to play against."
        limit = "no limit" if counter["budget"] is None else f"a limit of {counter['budget']:,g} mbb a hand"
        risks = [
            {"attacker": risk["attacker"], "mbb a hand": about(risk["mbb_per_hand"], risk["ci95"], 0)}
            for risk in counter["risks"]
        ]
        yield Section("Counter-strategy", f"{text}\nIts risk has {limit}. {NOT_GUARANTEED}", risks)
