"""The hands of a file or folder, each replayed once, with a count of all that was left out."""

import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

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
from soulread.formats.hand_histories.hand import BadHand, Cancelled, OtherGame
from soulread.formats.hand_histories.replay import Replay
from soulread.formats.hand_histories.texts import HandText, blocks, cut

DOCUMENTS = (".md", ".rst", ".html", ".py", ".ipynb", ".zip")  # They may quote a hand, but are no logs.


@dataclass
class LeftOut:
    skipped: int = 0  # Bad hands.
    first_skipped: str = ""
    duplicates: int = 0
    other_games: int = 0
    cancelled: int = 0
    unread_files: int = 0
    first_unread_file: str = ""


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
        self.left_out, seen, is_empty = LeftOut(), _Seen(), True
        files = list(self._files())
        with progress(None, "Reading hands", sum(path.stat().st_size for path, _ in files)) as bar:
            bar.unit, bar.unit_scale = "B", True
            for path, kind in files:
                for played in self._hands(path, kind, bar.update):
                    if seen.has_seen(played):
                        self.left_out.duplicates += 1
                    else:
                        is_empty = False
                        yield played
        if is_empty:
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

    def _hands(self, path: Path, kind: Format, on_block: Callable[[int], object]) -> Iterator[Replay]:
        read, had_names = kind.reader(next(blocks(path), "")), False
        for text in hand_texts(path, kind, on_block):
            try:
                played = read(text.text)
                # Names follow the actions, so a file that stops between them would lose a hand unnoticed.
                if had_names and not played.hand.has_names:
                    raise BadHand("it is cut off, or lacks `players`")
            except OtherGame:
                self.left_out.other_games += 1
            except Cancelled:
                self.left_out.cancelled += 1
            except SoulreadError as error:
                self._skip(text, error)
            except (
                TypeError,
                ValueError,
                AttributeError,
                ArithmeticError,
            ) as error:  # A field of another type.
                self._skip(text, BadHand(f"it is not a valid hand ({error!s:.200})"))
            else:
                hand, had_names = played.hand, played.hand.has_names
                if not "".join(hand.names).isascii():
                    hand.names = [unicodedata.normalize("NFC", name) for name in hand.names]
                yield played

    def _skip(self, text: HandText, error: SoulreadError) -> None:
        fault = f"{text.path}: line {text.line + getattr(error, 'offset', 0)}: {error}"
        if not self.skip_bad:
            raise SoulreadError(f"{fault}. --skip-bad leaves out bad hands.") from None
        self.left_out.skipped += 1
        self.left_out.first_skipped = self.left_out.first_skipped or fault

    def _no_hands(self) -> SoulreadError:
        if self.left_out.skipped:
            return SoulreadError(f"{self.left_out.first_skipped}. The log has no legal hand.")
        if others := self.left_out.other_games:
            return SoulreadError(f"{self.path} holds no Texas hold'em. Hands of other games: {others:,}.")
        return SoulreadError(
            f"{self.path} holds no PHH hand, and no other hold'em. The formats that are read: {FORMATS_READ}."
        )


def hand_texts(path: Path, kind: Format, on_block: Callable[[int], object] = int) -> Iterator[HandText]:
    texts = cut(path, kind.start, on_block)
    first, second = next(texts), next(texts, None)
    # What comes first is a title, except in PHH, where a hand needs no heading.
    if kind is PHH and (phh.SIGN.search(first.text) or (second is None and first.text.strip())):
        yield first
    if second is not None:
        yield second
        yield from texts


class _Seen:
    """A 64-bit hash of each hand, packed. A set would take eight times as much."""

    def __init__(self) -> None:
        self._buckets = [bytearray() for _ in range(4093)]

    def has_seen(self, played: Replay) -> bool:
        """Some logs number each session afresh, so a duplicate must also have the same players and bets."""
        hand, betting = played.hand, played.betting
        if not (hand.number and (hand.venue or all(betting.holes))):
            return False
        key = hand.venue.lower(), hand.number, *hand.names, *betting.staked, *betting.boards
        code = hash(key if hand.venue else (*key, *betting.holes))
        bucket, digest = self._buckets[code % len(self._buckets)], code.to_bytes(8, signed=True)
        if digest in bucket:
            return True
        bucket += digest
        return False
