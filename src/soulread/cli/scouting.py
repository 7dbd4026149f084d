"""Commands that look at a player: in a log, in one situation, or across the table."""

import math
import sys
from typing import Any

import click

import soulread
from soulread.cli.games import ARGUMENTS
from soulread.cli.output import json_option, say, show
from soulread.core.errors import SoulreadError, printable


def _budget(_context: click.Context, _option: click.Parameter, text: str | None) -> float | None:
    if text is None:
        return None
    try:
        return math.inf if text.strip().lower() == "none" else float(text)
    except ValueError:
        raise SoulreadError(
            f"--max-exploitability takes a number such as 0.1, or none; not {text!r}."
        ) from None


@click.command()
@click.argument("log")
@click.option("--player", metavar="NAME", help="Whom to scout.  [default: list the log's players]")
@click.option(
    "--max-exploitability",
    metavar="X",
    callback=_budget,
    help="The chips a hand that the counter-strategy may risk, or none. In hold'em it is mbb a hand, "
    "measured by attackers and not guaranteed.  [default: Kuhn 0.02, Leduc 0.1, hold'em 500]",
)
@click.option(
    "--out",
    metavar="PATH",
    help="Write the counter-strategy: .json, .csv or .strategy, or for hold'em a folder.",
)
@click.option("--page", "--html", metavar="FILE", help="Write the whole report as an HTML page.")
@click.option("--csv", metavar="FILE", help="Write the estimated strategy, or hold'em's statistics.")
@click.option("--known", nargs=2, metavar="NAME POLICY", help="One player's real strategy, for AIVAT.")
@click.option("--skip-bad", is_flag=True, help="Count illegal or cut-off hands and go on.")
@click.option("--game", metavar="GAME", help="Needed only if the log is too short to tell.")
@click.option("--ranks", metavar="QKA", help="The log's ranks from low to high; likewise.")
@json_option
def scout(as_json: bool, **options: Any) -> None:
    """How a player plays, how to beat them and what that risks.

    LOG is an ACPC log of Kuhn or Leduc, or hold'em hand histories: a file or folder of PokerStars or
    GGPoker text, Open Hand History JSON, ACPC logs or PHH.
    """
    summary = soulread.scout(**options)
    if as_json:
        show(summary, as_json)
        return
    from soulread.scouting.terminal import players_text, report_text

    written = [options[name] for name in ("out", "page", "csv") if options[name]]
    if "players" in summary:
        text, hint = players_text(summary), "--player NAME scouts one of them."
    else:
        text, hint = report_text(summary), "--page FILE writes the full report."
    say(f"{text}\n\n" + (f"Wrote {', '.join(written)}." if written else hint))


@click.command(epilog=ARGUMENTS)
@click.argument("game")
@click.argument("situation", nargs=-1, required=True)
@click.option("--agent", required=True, help="An AGENT, or a model's folder.")
@click.option("--style", help="What a language model is told of its opponent.")
@click.option("--confidence", default="sure", show_default=True, help="sure, likely or unsure.")
@json_option
def ask(
    game: str, situation: tuple[str, ...], agent: str, style: str | None, confidence: str, as_json: bool
) -> None:
    """What an agent does in a SITUATION: its card, any board card, and the betting.

    For example `Q check bet`, or in Leduc `Q bet call K check`.
    """
    answer = soulread.ask(game, " ".join(situation), agent, style, confidence)
    if as_json:
        show(answer, as_json)
        return
    click.echo(f"{answer['situation']} (seat {answer['seat']})\n")
    chances = answer["probabilities"]
    if "note" in answer:
        click.echo(f"{answer['note']}\n")
    if "reply" in answer:
        click.echo(printable(f"PROMPT\n{answer['prompt']}\n\nREPLY\n{answer['reply']}\n"))
        chances = chances | {"(invalid)": answer["invalid"]}
    show([{"action": action, "probability": round(chance, 4)} for action, chance in chances.items()], as_json)


@click.command(epilog=ARGUMENTS)
@click.argument("game")
@click.option(
    "--agent",
    help="An AGENT, or a hold'em agent.  [default: budgeted in Kuhn and Leduc, else adaptive]",
)
@click.option("--hands", type=int, help="[default: until you quit]")
@click.option("--seed", type=int, help="Fixes the cards.  [default: random]")
@click.option("--log", metavar="FILE", help="Write the hands as an ACPC or .phhs log, to scout yourself.")
@json_option
def play(as_json: bool, **options: Any) -> None:
    """Play against an agent, and see its read of you. GAME may also be holdem."""

    def listen(prompt: str) -> str:
        click.echo(prompt, nl=False, err=as_json)
        typed = sys.stdin.readline()
        if not typed:
            raise EOFError
        if not sys.stdin.isatty():
            click.echo(err=as_json)
        return typed

    result = soulread.play(**options, listen=listen, say=lambda text: say(text, err=as_json))
    if as_json:
        show(result, as_json)
    else:
        click.echo(f"\n{result['net_chips']:+} chips in {result['hands']} hands, with seed {result['seed']}.")
