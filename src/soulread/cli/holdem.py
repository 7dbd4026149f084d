"""`soulread holdem`."""

import click

from soulread.cli.output import json_option, show

AGENTS = """An agent is a bot (random, always-call, always-all-in, equity-bot, always-fold), the folder of a
trained agent such as models/holdem/agent, or your own as module:attr."""

seed_option = click.option(
    "--seed", type=int, default=0, show_default=True, help="Fixes the deals and the play."
)


@click.group()
def holdem() -> None:
    """Heads-up no-limit hold'em: equity, matches and exploitability."""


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
@json_option
def match(first: str, second: str, hands: int, seed: int, export: str | None, as_json: bool) -> None:
    """What the first agent wins from the second, in thousandths of a big blind (mbb) a hand.

    Two built-in agents play each deal from both seats. With an agent of your own, every hand is a new deal.
    """
    from soulread.commands import holdem as api

    show(api.match(first, second, hands, seed, export), as_json)


@holdem.command(epilog=AGENTS)
@click.argument("agent")
@click.option("--lbr-hands", type=int, help="Hands that each local best response plays.")
@click.option("--learner-hands", type=int, help="Hands that the learner trains for.")
@click.option("--test-hands", type=int, help="Fresh hands that the trained learner plays.")
@seed_option
@json_option
def exploit(
    agent: str,
    lbr_hands: int | None,
    learner_hands: int | None,
    test_hands: int | None,
    seed: int,
    as_json: bool,
) -> None:
    """What local best response and a fresh learner win from AGENT: lower bounds on its exploitability.

    Budgets default to holdem.exploit in params.yaml, and take about two minutes.
    """
    from soulread.commands import holdem as api

    show(api.exploit(agent, lbr_hands, learner_hands, test_hands, seed), as_json)
