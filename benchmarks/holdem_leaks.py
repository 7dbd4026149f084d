"""`python -m benchmarks.holdem_leaks`: how often `scout` gives a scripted hold'em player a leak."""

from collections import Counter
from collections.abc import Iterator, Sequence

import click
import numpy as np
from tabulate import tabulate

from benchmarks.scripted_table import SOUND, Style, deal_log
from soulread.core.progress import progress
from soulread.formats.hand_histories import phh
from soulread.scouting.holdem.counts import positions
from soulread.scouting.holdem.leaks import Leaks
from soulread.scouting.holdem.spots import chances
from soulread.scouting.results import share_interval

FIRST_SEED = 1000  # The ranges were chosen on lower seeds.
AT_THE_LIMITS = Style(
    limps=0.16, reraises=0.02, calls=0.3, bets=0.15, overfolds=(0.1, 0.2, 0.15, 0.08), overbluffs=0.15
)
# Each player, and how the spot of its leak starts. For the first two, any leak is a false one.
PLAYERS = {
    "Sound": (SOUND, ""),
    "At the edge of the ranges": (AT_THE_LIMITS, ""),
    "Folds 25 points too often on the river": (Style(overfolds=(0, 0, 0, 0.25)), "fold,"),
    "Never folds after the flop": (Style(overfolds=(0, -1, -1, -1)), "fold,"),
    "Opens a third as often": (Style(opens=1 / 3), "open"),
    "Never bluffs the river": (Style(overbluffs=-1), "bluff"),
}


def leaks_found(
    styles: Sequence[Style], lengths: Sequence[int], seed: int
) -> Iterator[tuple[int, int, list[str]]]:
    """For each length and player: the spots of the leaks in that many hands."""
    tallies = [Leaks() for _ in styles]
    for count, text in enumerate(deal_log(styles, max(lengths), seed), start=1):
        played = phh.read(text)
        for seat, (name, position) in enumerate(zip(played.hand.names, positions(played.hand), strict=True)):
            for chance in chances(played, seat, position):
                tallies[int(name.split()[1])].add(chance)
        if count in lengths:
            yield from (
                (count, player, [row["spot"] for row in own.rows()]) for player, own in enumerate(tallies)
            )


@click.command()
@click.option("--logs", default=20, show_default=True, help="For each player and table size.")
@click.option("--hands", "lengths", default=[3, 200, 2000], multiple=True, show_default=True)
def main(logs: int, lengths: tuple[int, ...]) -> None:
    """The percentage of logs in which each player's leak is found, with its 95% interval."""
    names, found = list(PLAYERS), Counter[tuple[int, str, int]]()
    tables = [names, names[0::3], names[1::3], names[2::3]]
    for seed in progress(range(logs), "Dealing logs"):
        for number, table in enumerate(tables):
            styles = [PLAYERS[name][0] for name in table]
            for length, player, spots in leaks_found(
                styles, lengths, FIRST_SEED + seed * len(tables) + number
            ):
                name = table[player]
                found[len(table), name, length] += any(spot.startswith(PLAYERS[name][1]) for spot in spots)

    def cell(count: int) -> str:
        low, high = share_interval(np.arange(logs) < count, np.ones(logs))
        return f"{100 * count / logs:.0f} ({100 * low:.0f} to {100 * high:.0f})"

    columns = [(size, length) for size in (2, 6) for length in lengths]
    rows = [[name, *(cell(found[size, name, length]) for size, length in columns)] for name in names]
    click.echo(
        tabulate(rows, ["Player", *(f"{size} seats, {length:,} hands" for size, length in columns)], "github")
    )


if __name__ == "__main__":
    main()
