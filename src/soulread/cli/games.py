"""Commands on the small games."""

import os
from typing import Any

import click

import soulread
from soulread.cli.output import json_option, say, show
from soulread.core.errors import SoulreadError

ARGUMENTS = """GAME is kuhn_poker, leduc_poker or any OpenSpiel game string, such as liars_dice.

A POLICY is a file (JSON, CSV or ACPC), an OpenSpiel policy as module:attr, or a name: random, gto,
best-blind, best-equilibrium, an opponent (bluff3), a style (bluff), or the best response to one
(counter-bluff).

An AGENT is a POLICY, your class as module:Class, one of bayes, budgeted, adaptive and adaptive-safe, or a
language model: the workspace's own, or else the packaged llm, goe-llm-plus and, in Kuhn, goe-llm and
goe-llm-open. An opponent may also be switch, learn or feign."""
seed_option = click.option("--seed", type=int, default=0, show_default=True, help="Decides the deals.")


@click.command()
@click.argument("game")
@click.option("--target", type=float, metavar="EPS", help="The exploitability to reach.  [default: 1e-5]")
@click.option("--out", metavar="FILE", help="Write the equilibrium as a policy file.")
@click.option("--algorithm", metavar="NAME", help="cfr, cfr+ or dcfr.  [default: dcfr]")
@json_option
def solve(game: str, target: float | None, out: str | None, algorithm: str | None, as_json: bool) -> None:
    """Find an equilibrium of GAME: kuhn_poker, leduc_poker or any OpenSpiel game string."""
    show(soulread.solve(game, target, out, algorithm), as_json)


@click.command(epilog=ARGUMENTS)
@click.argument("game")
@click.argument("policy")
@json_option
def exploitability(game: str, policy: str, as_json: bool) -> None:
    """What a best response wins from POLICY, in chips a hand."""
    show(soulread.exploitability(game, policy), as_json)


@click.command(epilog=ARGUMENTS)
@click.argument("game")
@click.option("--agent", required=True, metavar="AGENT", help="Or best-response, to each opponent in turn.")
@click.option("--opponent", multiple=True, metavar="AGENT", help="Repeatable.  [default: the population]")
@click.option("--hands", type=int, help="The length of a match.  [default: Kuhn 3000, otherwise 600]")
@click.option("--matches", type=int, help="For each opponent and seat.  [default: evaluation.GAME.matches]")
@seed_option
@json_option
def evaluate(game: str, agent: str, opponent: tuple[str, ...], as_json: bool, **schedule: Any) -> None:
    """Chips a hand and win rate in both seats: exact for policies, from matches for agents with memory."""
    show(soulread.evaluate(game, agent, opponent, **schedule), as_json)


@click.command(epilog=ARGUMENTS)
@click.argument("game")
@click.argument("policies", metavar="POLICY...", nargs=-1, required=True)
@click.option("--tolerance", type=float, help="Chips a hand that still count as even.  [default: 1e-4]")
@json_option
def cycles(game: str, policies: tuple[str, ...], tolerance: float | None, as_json: bool) -> None:
    """Find policies that beat each other in a ring; exit 1 if any do.

    Lists the shortest 1,000 cycles.
    """
    found = soulread.cycles(game, policies, tolerance)
    if as_json:
        show(found, as_json)
    else:
        say("\n".join(" beats ".join([*ring, ring[0]]) for ring in found["cycles"]) or "No cycle.")
    if found["cycles"]:
        raise SystemExit(1)


@click.command(epilog=ARGUMENTS)
@click.argument("game", metavar="GAME|LOG")
@click.argument("policy", required=False)
@click.option(
    "--out", required=True, metavar="FILE", help="Named .json, .csv or .strategy (ACPC); for a LOG, .phhs."
)
@click.option("--format", "kind", metavar="NAME", help="json, csv, acpc or openspiel.  [default: by suffix]")
@click.option("--skip-bad", is_flag=True, help="Count a LOG's illegal or cut-off hands and go on.")
def convert(game: str, policy: str | None, out: str, kind: str | None, skip_bad: bool) -> None:
    """Write a GAME's POLICY as a policy file in any format, or a hold'em LOG as PHH.

    LOG is a file or folder of hand histories that `scout` reads.
    """
    if policy is None:
        from soulread.scouting.terminal import converted_text

        if not os.path.exists(game):  # noqa: PTH110 - Never raises.
            raise SoulreadError(f"There is no log {game}. To convert a policy, give GAME and POLICY.")
        if kind and kind.lower() not in ("phh", "phhs"):
            raise SoulreadError(f"Hand histories are written as PHH, not as {kind}.")
        say(converted_text(soulread.convert_hands(game, out, skip_bad), out))
        return
    soulread.convert(game, policy, out, kind)
    say(f"Wrote {out}.")
