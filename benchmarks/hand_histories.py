"""Loading and replaying hand histories, beside PokerKit.

`python -m benchmarks.hand_histories` times the whole of `scout` on logs of two lengths.
"""

import tempfile
import warnings
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from benchmarks.measure import Line, Timing, apart, check, installed, timed


def pokerkit(hands: int = 5000, peer_hands: int = 400) -> Iterator[Line]:
    """Both sides read the same PHH hands. PokerKit is given only the first of them."""
    with tempfile.TemporaryDirectory() as folder:
        long, short = Path(folder, "long.phhs"), Path(folder, "short.phhs")
        apart(_write, long, hands)
        apart(_write, short, peer_hands)
        ours, peer = apart(_ours, long), apart(_pokerkit, short)
    check(len(ours.answer) == hands, "soulread reads every hand")
    check(ours.answer[:peer_hands] == peer.answer, "soulread and PokerKit pay the same")
    sides = ours.times(1 / hands), peer.times(1 / peer_hands)
    detail = f"PokerKit {installed('pokerkit')}"
    yield Line(
        "Six-player hand histories, loaded and replayed", detail, *sides, unit="hands", target_ratio=30
    )


def main(lengths: tuple[int, ...] = (10_000, 50_000)) -> None:
    with tempfile.TemporaryDirectory() as folder:
        for hands in lengths:
            apart(_write, path := Path(folder, f"{hands}.phhs"), hands)
            timing = apart(_scout, path)
            check(timing.answer == hands, "scout reads every hand")
            print(f"{hands:,} hands: {timing.seconds[0]:.1f} s of processor time, {timing.peak_mb:.0f} MB")


def _scout(path: Path) -> Timing:
    from soulread.scouting.holdem.dossier import read_holdem_player

    return timed(lambda: read_holdem_player(path, "player 0").summary()["hands"], 1)


def _write(path: Path, hands: int) -> None:
    from benchmarks.scripted_table import SOUND, deal_log

    path.write_text("".join(deal_log([SOUND] * 6, hands, seed=0)))


def _ours(path: Path) -> Timing:
    from soulread.formats.hand_histories.log import HandLog
    from soulread.formats.hand_histories.money import chips

    nets = [[chips(one.net(seat) or 0) for seat in range(6)] for one in HandLog(path)]
    return replace(timed(lambda: sum(1 for _ in HandLog(path)), 5), answer=nets)


def _pokerkit(path: Path) -> Timing:
    from pokerkit import HandHistory

    def work() -> list[list[float]]:
        with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
            return [list(map(float, list(history)[-1].payoffs)) for history in HandHistory.load_all(file)]

    return timed(work, 5)


if __name__ == "__main__":
    main()
