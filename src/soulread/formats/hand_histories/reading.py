"""Replaying a log piece by piece, and what carries over from each piece to the next."""

import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from soulread.core.errors import SoulreadError
from soulread.formats.hand_histories.hand import BadHand, Cancelled, OtherGame
from soulread.formats.hand_histories.replay import Replay
from soulread.formats.hand_histories.texts import Texts

BUCKETS = 4093


@dataclass
class LeftOut:
    skipped: int = 0  # Bad hands.
    first_skipped: str = ""
    duplicates: int = 0
    other_games: int = 0
    cancelled: int = 0
    unread_files: int = 0
    first_unread_file: str = ""


class Run(NamedTuple):
    """Hands that follow each other in one file."""

    path: Path
    read: Callable[[str], Replay]
    texts: Texts
    is_start: bool  # Of the file.


Piece = list[Run]


class PackedSet:
    """Of 64-bit hashes. A set would take eight times as much memory."""

    def __init__(self) -> None:
        self._buckets = [b""] * BUCKETS

    def __contains__(self, code: int) -> bool:
        return code.to_bytes(8, signed=True) in self._buckets[code % BUCKETS]

    def add(self, code: int) -> None:
        self._buckets[code % BUCKETS] += code.to_bytes(8, signed=True)


@dataclass
class Reading:
    skip_bad: bool
    left_out: LeftOut
    seen: PackedSet | set[int]
    count: int = 0
    had_names: bool | None = None  # Whether the file's last hand had them. None where that is not known.
    began_unnamed: bool = False  # A hand without names came while that was not known.

    def hands(self, piece: Piece) -> Iterator[Replay]:
        for path, read, texts, is_start in piece:
            if is_start:
                self.had_names = False
            for line, text in texts:
                try:
                    played = read(text)
                    if played.hand.has_names is not self.had_names:
                        self._check_names(played.hand.has_names)
                except OtherGame:
                    self.left_out.other_games += 1
                except Cancelled:
                    self.left_out.cancelled += 1
                except SoulreadError as error:
                    self._skip(path, line, error)
                except (TypeError, ValueError, AttributeError, ArithmeticError) as error:
                    self._skip(path, line, BadHand(f"it is not a valid hand ({error!s:.200})"))
                else:
                    if self._is_new(played):
                        self.count += 1
                        yield played
                    else:
                        self.left_out.duplicates += 1

    def take_in(self, alone: "Reading") -> bool:
        """Go on from the next piece's own reading, unless it would have gone differently after this one."""
        assert isinstance(alone.seen, set)
        if (self.had_names and alone.began_unnamed) or any(map(self.seen.__contains__, alone.seen)):
            return False
        for code in alone.seen:
            self.seen.add(code)
        for name, more in vars(alone.left_out).items():
            before = getattr(self.left_out, name)
            setattr(self.left_out, name, (before or more) if isinstance(more, str) else before + more)
        self.count += alone.count
        self.had_names = self.had_names if alone.had_names is None else alone.had_names
        return True

    def _check_names(self, has_names: bool) -> None:
        """Names follow the actions, so a file that stops between them would lose a hand unnoticed."""
        if self.had_names:
            raise BadHand("it is cut off, or lacks `players`")
        self.began_unnamed |= self.had_names is None and not has_names
        self.had_names = has_names

    def _skip(self, path: Path, line: int, error: SoulreadError) -> None:
        fault = f"{path}: line {line + getattr(error, 'offset', 0)}: {error}"
        if not self.skip_bad:
            raise SoulreadError(f"{fault}. --skip-bad leaves out bad hands.") from None
        self.left_out.skipped += 1
        self.left_out.first_skipped = self.left_out.first_skipped or fault

    def _is_new(self, played: Replay) -> bool:
        """Some logs number each session afresh, so a duplicate must also have the same players and bets."""
        hand, betting = played.hand, played.betting
        names = "\n".join(hand.names)
        if not names.isascii():
            hand.names = [unicodedata.normalize("NFC", name) for name in hand.names]
            names = "\n".join(hand.names)
        if not (hand.number and (hand.venue or all(betting.holes))):
            return True
        code = hash(
            (hand.venue.lower() or tuple(betting.holes), hand.number, names, *betting.staked, *betting.boards)
        )
        if code in self.seen:
            return False
        self.seen.add(code)
        return True
