"""Commands that try agents out."""

from typing import Any

import click

import soulread
from soulread.agents.served.address import EXAMPLE, address_of, is_served
from soulread.cli.games import ARGUMENTS, seed_option
from soulread.cli.output import json_option, say, show
from soulread.core.errors import unknown

LEGEND = """± is a 95% interval over the deals.
Gap closed: 0% is what the equilibrium earns, and 100% what the best response earns.
Worst case: chips a hand against the suite's hardest opponent.
Exploitability: what a best response would win from the strategies that the agent played."""
SERVED = f"""Here an AGENT may also be a model behind an OpenAI-compatible URL, as in {EXAMPLE}. Its key is
SOULREAD_API_KEY."""


def _about(value: float | None, ci95: float | None, form: str) -> str:
    if value is None:
        return ""
    return f"{value:z{form}}" + (f" ± {ci95:{form.removeprefix('+')}}" if ci95 else "")


def _table_row(row: dict[str, Any], against: str | None) -> dict[str, str]:
    paired = row["differences"].get(against, {})
    if against and is_served(against):
        against = address_of(against).model  # Its URL would make the column very wide.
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
        **({"invalid replies": _invalid(row)} if "replies" in row else {}),
    }


def _invalid(row: dict[str, Any]) -> str:
    return f"{row['invalid_replies']:,} of {row['replies']:,} ({row['invalid_share']:.1%})"


def _say_what_is_invalid(rows: list[dict[str, Any]]) -> None:
    if served := [row for row in rows if "replies" in row]:
        say(f"Invalid replies name no legal action. In their place {served[0]['invalid_play']} is played.")
    if unanswered := sum(row["unanswered_replies"] for row in served):
        say(f"Of those, {unanswered:,} were empty or cut off. A higher --max-reply-tokens may help.")
    for agent, end in {
        row["agent"]: row["invalid_example"] for row in served if row["invalid_example"]
    }.items():
        say(f"One from {agent} ends {end!r}.")


@click.command(epilog=f"{ARGUMENTS}\n\n{SERVED}")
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
@click.option("--max-requests", default=5000, show_default=True, help="The cap for all served models.")
@click.option("--concurrency", default=4, show_default=True, help="Requests in flight at once.")
@click.option("--max-reply-tokens", default=1024, show_default=True, help="For each reply of a served model.")
@click.option("--temperature", default=1.0, show_default=True, help="A served model's.")
@click.option(
    "--history", default=30, show_default=True, help="Hands that a prompt lists; it counts the rest."
)
@click.option(
    "--allow-unanswered", is_flag=True, help="Play empty or cut-off replies at random; do not stop."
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
    wanted = (against or (names[0] if named else "gto")).strip()
    wanted = (address_of(wanted).name if is_served(wanted) else wanted).lower()
    reference = next((name for name in names if name.lower() == wanted), None)
    if reference is None:
        raise unknown("agent", against, names)
    rows.sort(key=lambda row: suites.index(row["suite"]))
    show([_table_row(row, reference if len(names) > 1 else None) for row in rows], as_json)
    say(f"\nMatches of {options['hands']:,} hands in both seats, with seed {options['seed']}. {LEGEND}")
    _say_what_is_invalid(rows)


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
