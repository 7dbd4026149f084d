"""The hands of a file or folder, each replayed once, with a count of all that was left out."""

from collections.abc import Callable, Iterator
from functools import partial
from operator import itemgetter
from pathlib import Path
from typing import TypeVar

from soulread.core.errors import SoulreadError
from soulread.core.files import StrPath
from soulread.core.progress import progress
from soulread.formats.hand_histories import phh
from soulread.formats.hand_histories.detection import (
    FORMATS_READ,
    PHH,
    Format,
    OtherSite,
    files_in,
    format_of,
)
from soulread.formats.hand_histories.reading import LeftOut, PackedSet, Piece, Reading, Run
from soulread.formats.hand_histories.replay import Replay
from soulread.formats.hand_histories.texts import HandText, Texts, blocks, cut
from soulread.formats.hand_histories.workers import workers

DOCUMENTS = (".md", ".rst", ".html", ".py", ".ipynb", ".zip")  # They may quote a hand, but are no logs.
PIECE_CHARACTERS = 2**20
SHARED_BYTES = 2**23  # A shorter log is read in a few seconds on one core.
T = TypeVar("T")


class HandLog:
    """Hold'em hand histories in any format that is read: a file, or a folder that mixes them.

    Iterating gives a Replay for each hand, and fills in `left_out`. A bad hand raises SoulreadError with
    its file and line, unless `skip_bad` is set.

        for played in HandLog("hands/"):
            print(played.hand.names[0], money.chips(played.net(0) or 0))
    """

    def __init__(self, path: StrPath, skip_bad: bool = False) -> None:
        self.path, self.skip_bad, self.left_out = Path(path), skip_bad, LeftOut()

    def __iter__(self) -> Iterator[Replay]:
        files, reading = self._start()
        for piece in _pieces(files):
            yield from reading.hands(piece)
        self._finish(reading)

    def summarised(self, summarise: Callable[[Iterator[Replay]], T]) -> Iterator[T]:
        """`summarise` of each piece of the log, in order. A long log's pieces are shared among the cores.

        The summaries do not depend on the number of cores. They and `summarise` must be fit to pickle.
        """
        files, reading = self._start()
        is_long = sum(path.stat().st_size for path, _ in files) >= SHARED_BYTES
        read_alone = partial(_read_alone, summarise, self.skip_bad)
        with workers(is_long) as share:
            for piece, alone in share(read_alone, _pieces(files)):
                # A piece that was read alone is read again if what came before would have changed it.
                yield alone[0] if alone and reading.take_in(alone[1]) else summarise(reading.hands(piece))
        self._finish(reading)

    def _start(self) -> tuple[list[tuple[Path, Format]], Reading]:
        self.left_out = LeftOut()
        return list(self._files()), Reading(self.skip_bad, self.left_out, PackedSet())

    def _finish(self, reading: Reading) -> None:
        if not reading.count:
            raise self._no_hands()

    def _files(self) -> Iterator[tuple[Path, Format]]:
        is_folder = self.path.is_dir()
        for path in progress(files_in(self.path), "Finding logs") if is_folder else [self.path]:
            try:
                kind = None if is_folder and path.suffix.lower() in DOCUMENTS else format_of(path)
            except OtherSite as error:
                if not is_folder:
                    raise
                if not self.skip_bad:
                    raise SoulreadError(f"{error} --skip-bad leaves out such files.") from None
                kind = None
            if kind:
                yield path, kind
            else:
                self.left_out.unread_files += 1
                self.left_out.first_unread_file = self.left_out.first_unread_file or str(path)

    def _no_hands(self) -> SoulreadError:
        if self.left_out.skipped:
            return SoulreadError(f"{self.left_out.first_skipped}. The log has no legal hand.")
        if others := self.left_out.other_games:
            return SoulreadError(f"{self.path} holds no Texas hold'em. Hands of other games: {others:,}.")
        return SoulreadError(
            f"{self.path} holds no PHH hand, and no other hold'em. The formats that are read: {FORMATS_READ}."
        )


def hand_texts(path: Path, kind: Format) -> Iterator[HandText]:
    for texts in _hand_blocks(path, kind, int):
        yield from (HandText(path, line, text) for line, text in texts)


def _hand_blocks(path: Path, kind: Format, on_block: Callable[[int], object]) -> Iterator[Texts]:
    found = cut(path, kind.start, on_block)
    texts = next(found) + next(found, [])
    # What comes first is a title, except in PHH, where a hand needs no heading.
    is_hand = kind is PHH and (phh.SIGN.search(texts[0][1]) or (len(texts) == 1 and texts[0][1].strip()))
    yield texts if is_hand else texts[1:]
    yield from found


def _pieces(files: list[tuple[Path, Format]]) -> Iterator[Piece]:
    piece, size = list[Run](), 0
    with progress(None, "Reading hands", sum(path.stat().st_size for path, _ in files)) as bar:
        bar.unit, bar.unit_scale = "B", True
        for path, kind in files:
            read = kind.reader(next(blocks(path), ""))
            for index, texts in enumerate(_hand_blocks(path, kind, bar.update)):
                piece.append(Run(path, read, texts, is_start=not index))
                size += sum(map(len, map(itemgetter(1), texts)))
                if size >= PIECE_CHARACTERS:
                    yield piece
                    piece, size = [], 0
    yield piece


def _read_alone(
    summarise: Callable[[Iterator[Replay]], T], skip_bad: bool, piece: Piece
) -> tuple[T, Reading] | None:
    """None if the piece is refused, since an earlier fault may come first."""
    reading = Reading(skip_bad, LeftOut(), set())
    try:
        return summarise(reading.hands(piece)), reading
    except SoulreadError:
        return None
