"""`soulread holdem`."""

from collections.abc import Callable
from typing import Any

import click

from soulread.cli.output import json_option, show

AGENTS = """An agent is a trained one (blueprint, adaptive, ppo, paper), a bot (random, always-call,
always-all-in, equity-bot, always-fold), the folder of a trained agent such as models/holdem/agent, or your
own as module:attr. A trained agent's name means the workspace's own, or else the packaged one."""

seed_option = click.option(
    "--seed", type=int, default=0, show_default=True, help="Fixes the deals and the play."
)


def _blinds(_: click.Context, __: click.Parameter, text: str | None) -> dict[str, int]:
    if text is None:
        return {}
    try:
        small, big = map(int, text.replace(",", "/").split("/"))
        return {"small_blind": small, "big_blind": big}
    except ValueError:
        raise click.BadParameter(f"give two whole numbers, such as 50/100, not {text!r:.40}.") from None


def _sizes(_: click.Context, __: click.Parameter, text: str | None) -> list[float] | None:
    try:
        return None if text is None else [float(size) for size in text.replace(",", " ").split()]
    except ValueError:
        raise click.BadParameter(f"give shares of the pot, such as 0.5,1,2, not {text!r:.40}.") from None


def rules_options(stack: str, blinds: str) -> Callable[[Any], Any]:
    """The flags for the rules, with these words for their defaults."""
    options = (
        click.option("--stack", type=int, help=f"Each player's chips.  [default: {stack}]"),
        click.option("--blinds", metavar="SMALL/BIG", callback=_blinds, help=f"[default: {blinds}]"),
        click.option(
            "--bet-sizes",
            metavar="SIZES",
            callback=_sizes,
            help="Shares of the pot that agents bet.  [default: a trained agent's own, or 0.5,1]",
        ),
    )
    return lambda command: options[0](options[1](options[2](command)))


agents_rules = rules_options("a trained agent's own, or 100", "a trained agent's own, or 1/2")


def _rules(options: dict[str, Any]) -> dict[str, Any]:
    """Take the flags for the rules out of a command's options."""
    given = {field: options.pop(field) for field in ("stack", "bet_sizes")} | options.pop("blinds")
    return {field: value for field, value in given.items() if value is not None}


@click.group()
def holdem() -> None:
    """Heads-up no-limit hold'em: equity, matches, ACPC dealers and exploitability."""


@holdem.command()
@click.argument("first", metavar="HAND")
@click.argument("second", metavar="HAND")
@click.option("--board", default="", metavar="CARDS", help="Three to five cards, such as 2d3c4h.")
@json_option
def equity(first: str, second: str, board: str, as_json: bool) -> None:
    """The exact equity of the first hand against the second, such as AhKd QsQc."""
    from soulread.commands import holdem as api

    show(api.equity(first, second, board), as_json)


@holdem.command(epilog=AGENTS)
@click.argument("first", metavar="AGENT")
@click.argument("second", metavar="AGENT")
@click.option("--hands", type=int, required=True, help="An even number: half are played from each seat.")
@seed_option
@click.option("--export", metavar="FILE.phhs", help="Write every hand to a new Poker Hand History file.")
@click.option("--hide-cards", is_flag=True, help="Export only the hole cards that were shown down.")
@agents_rules
@json_option
def match(as_json: bool, **options: Any) -> None:
    """What the first agent wins from the second, in thousandths of a big blind (mbb) a hand.

    Two built-in agents play each deal from both seats. With an agent of your own, every hand is a new deal.
    """
    from soulread.commands import holdem as api

    rules = _rules(options)
    show(api.match(**options, rules=rules), as_json)


@holdem.command(epilog=AGENTS)
@click.argument("host")
@click.argument("port", type=int)
@click.option("--agent", metavar="AGENT", default="blueprint", show_default=True, help="Who plays.")
@click.option("--seed", type=int, help="Fixes the agent's own draws.  [default: random]")
@click.option("--export", metavar="FILE.phhs", help="Write every hand to a new Poker Hand History file.")
@click.option("--timeout", type=float, default=120, show_default=True, help="Seconds to wait for a message.")
@rules_options("20000", "50/100")
@json_option
def acpc(as_json: bool, **options: Any) -> None:
    """Play a match at an ACPC dealer of heads-up no-limit hold'em, by default at the competition's stakes."""
    from soulread.commands import holdem as api

    rules = _rules(options)
    show(api.acpc(**options, rules=rules), as_json)


@holdem.command(epilog=AGENTS)
@click.argument("agent")
@click.option("--lbr-hands", type=int, help="Hands that each local best response plays.")
@click.option("--learner-hands", type=int, help="Hands that the learner trains for.")
@click.option("--test-hands", type=int, help="Fresh hands that the trained learner plays.")
@seed_option
@agents_rules
@json_option
def exploit(as_json: bool, **options: Any) -> None:
    """What local best response and a fresh learner win from AGENT: lower bounds on its exploitability.

    Budgets default to holdem.exploit in params.yaml, and take about six minutes.
    """
    from soulread.commands import holdem as api

    rules = _rules(options)
    show(api.exploit(**options, rules=rules), as_json)
