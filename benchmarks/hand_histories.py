"""Loading and replaying hand histories, beside PokerKit.

`python -m benchmarks.hand_histories race LOG...` runs the race on your own `.phhs` files, and `scale` times
the whole of `scout` on long logs.
"""

import resource
import tempfile
import time
import warnings
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from statistics import median

import click

from benchmarks.measure import Line, Timing, apart, check, installed, peak_mb, timed

TURNS = 3  # The sides take turns, so that a change in the machine's load falls on both.
DIFFERENT_HANDS = 20_000  # A longer log deals the same cards again, at another table.


def pokerkit(hands: int = 5000, peer_hands: int = 400) -> Iterator[Line]:
    """Both sides read the same PHH hands. PokerKit is given only the first of them."""
    with tempfile.TemporaryDirectory() as folder:
        long, short = Path(folder, "long.phhs"), Path(folder, "short.phhs")
        apart(_write, long, hands)
        apart(_write, short, peer_hands)
        ours, peer = _race(long, short)
    check(len(ours.answer) == hands, "soulread reads every hand")
    check(ours.answer[:peer_hands] == peer.answer, "soulread and PokerKit pay the same")
    detail = f"PokerKit {installed('pokerkit')}"
    yield Line(
        "Six-player hand histories, loaded and replayed", detail, ours, peer, unit="hands", target_ratio=30
    )


@click.group()
def main() -> None:
    """Time the reading of hand histories."""


@main.command()
@click.argument("logs", nargs=-1, type=click.Path(exists=True, dir_okay=False, path_type=Path))
def race(logs: tuple[Path, ...]) -> None:
    """Hands a second of processor time, for soulread and PokerKit."""
    for log in logs:
        ours, peer = (median(side.seconds) for side in _race(log, log))
        click.echo(f"{log.name}: {1 / ours:,.0f} and {1 / peer:,.0f} hands/s, {peer / ours:.1f} times")


@main.command()
@click.argument("lengths", nargs=-1, type=click.IntRange(1), required=True)
@click.option("--cores", default=1, type=click.IntRange(1), show_default=True)
def scale(lengths: tuple[int, ...], cores: int) -> None:
    """Time and memory to scout one player in six-player logs of these lengths."""
    with tempfile.TemporaryDirectory() as folder:
        for hands in lengths:
            apart(_write, path := Path(folder, "long.phhs"), hands)
            found, line = apart(_scout, path, threads=cores)
            check(found == hands, "scout reads every hand")
            click.echo(f"{hands:,} hands: {line}")


def _race(our_log: Path, peer_log: Path) -> tuple[Timing, ...]:
    """Each side's times for one hand."""
    turns = [(apart(_ours, our_log), apart(_pokerkit, peer_log)) for _ in range(TURNS)]
    return tuple(
        replace(side[0], seconds=[seconds / len(one.answer) for one in side for seconds in one.seconds])
        for side in zip(*turns, strict=True)
    )


def _scout(path: Path) -> tuple[int, str]:
    from soulread.scouting.holdem.dossier import read_holdem_player

    start = time.perf_counter()
    timing = timed(lambda: read_holdem_player(path, "player 0").summary()["hands"], 1)
    wall, workers = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
    line = f"{wall:.1f} s on the clock; {timing.seconds[0]:.1f} s of processor time, {timing.peak_mb:.0f} MB"
    if workers.ru_utime:
        most = peak_mb(resource.RUSAGE_CHILDREN)
        line += f"; workers {workers.ru_utime + workers.ru_stime:.1f} s in all, up to {most:.0f} MB each"
    return timing.answer, line


def _write(path: Path, hands: int) -> None:
    from benchmarks.scripted_table import SOUND, deal_log

    dealt = list(deal_log([SOUND] * 6, min(hands, DIFFERENT_HANDS), seed=0))
    with path.open("w") as file:
        for table, start in enumerate(range(0, hands, DIFFERENT_HANDS)):
            file.write("".join(dealt[: hands - start]).replace("'table 0'", f"'table {table}'"))


def _ours(path: Path) -> Timing:
    from soulread.formats.hand_histories.log import HandLog
    from soulread.formats.hand_histories.money import chips

    nets = [[chips(one.net(seat) or 0) for seat in range(len(one.paid))] for one in HandLog(path)]
    return replace(timed(lambda: sum(1 for _ in HandLog(path)), 3), answer=nets)


def _pokerkit(path: Path) -> Timing:
    from pokerkit import HandHistory

    def work() -> list[list[float]]:
        with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
            return [list(map(float, list(history)[-1].payoffs)) for history in HandHistory.load_all(file)]

    work()
    return timed(work, 3)


if __name__ == "__main__":
    main()
