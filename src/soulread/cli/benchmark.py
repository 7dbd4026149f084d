"""Commands that try agents out."""

from typing import Any

import click

import soulread
from soulread.cli.games import ARGUMENTS, seed_option
from soulread.cli.output import json_option, say, show
from soulread.core.errors import unknown

LEGEND = """± is a 95% interval over the deals.
Gap closed: 0% is what the equilibrium earns, and 100% what the best response earns.
Worst case: chips a hand against the suite's hardest opponent.
Exploitability: what a best response would win from the strategies that the agent played."""


def _about(value: float | None, ci95: float | None, form: str) -> str:
    if value is None:
        return ""
    return f"{value:z{form}}" + (f" ± {ci95:{form.removeprefix('+')}}" if ci95 else "")


def _table_row(row: dict[str, Any], against: str | None) -> dict[str, str]:
    paired = row["differences"].get(against, {})
    return {
        "suite": row["suite"],
        "agent": row["agent"],
        "chips a hand": _about(row["chips_per_hand"], row["ci95"], ".3f"),
        "gap closed": _about(row["gap_closed"], row["gap_ci95"], ".1%"),
        **(
            {f"less {against}": _about(paired.get("chips_per_hand"), paired.get("ci95"), ".3f")}
            if against
            else {}
        ),
        "worst case": _about(row["worst_case"], row["worst_case_ci95"], ".3f"),
        "exploitability": _about(row["exploitability"], None, ".3f"),
    }


@click.command(epilog=ARGUMENTS)
@click.argument("game")
@click.argument("more", nargs=-1, metavar="")
@click.option("--agent", "agents", multiple=True, metavar="AGENT...", help="[default: the built-in agents]")
@click.option(
    "--suite",
    "suites",
    multiple=True,
    metavar="NAME",
    help="Repeatable: known, tuning, held-out, adaptive, or one suite among those.  [default: all]",
)
@click.option(
    "--opponent", "opponents", multiple=True, metavar="AGENT", help="Repeatable: the suite `custom`."
)
@click.option("--hands", default=600, show_default=True, help="The length of one match.")
@click.option("--matches", type=int, help="For each opponent and seat.  [default: 48 for each suite]")
@seed_option
@click.option(
    "--against", metavar="AGENT", help="Show paired differences from this agent.  [default: the first]"
)
@click.option(
    "--page", "--html", metavar="FILE", help="Write an HTML page, with the plot of gain against risk."
)
@json_option
def benchmark(
    agents: tuple[str, ...], more: tuple[str, ...], against: str | None, as_json: bool, **options: Any
) -> None:
    """Score agents against suites of opponents that they have never met, with the risk beside the gain."""
    named = [*agents, *more]
    if against and named and against not in named:
        named.append(against)
    rows = soulread.benchmark(agents=named, **options)
    if as_json:
        show(rows, as_json)
        return
    names, suites = (list(dict.fromkeys(row[key] for row in rows)) for key in ("agent", "suite"))
    wanted = (against or (names[0] if named else "gto")).strip().lower()
    reference = next((name for name in names if name.lower() == wanted), None)
    if reference is None:
        raise unknown("agent", against, names)
    rows.sort(key=lambda row: suites.index(row["suite"]))
    show([_table_row(row, reference if len(names) > 1 else None) for row in rows], as_json)
    say(f"\nMatches of {options['hands']:,} hands in both seats, with seed {options['seed']}. {LEGEND}")


@click.command("check-agent", epilog=ARGUMENTS)
@click.argument("game")
@click.argument("agent")
@json_option
def check_agent(game: str, agent: str, as_json: bool) -> None:
    """Check that AGENT keeps the agent protocol; exit 1 if it does not."""
    checks = soulread.check_agent(game, agent)
    show(checks, as_json)
    if any(check["result"] == "failed" for check in checks):
        raise SystemExit(1)
