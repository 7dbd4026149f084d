"""Reading ACPC logs of Kuhn and Leduc.

A dealer writes a line for each hand: `STATE:7:rc/rf:Qs|Kh/Ks:3|-3:Ann|Bob`. A player is sent every state,
as in `MATCHSTATE:0:7:rc/rf:Qs|/Ks`, with no names, and with the other card only at a showdown.
"""

import re
import unicodedata
from array import array
from collections import Counter

import numpy as np

from soulread.core.errors import SoulreadError
from soulread.core.files import StrPath
from soulread.formats.lines import numbered_lines
from soulread.formats.match_logs.acpc_rules import Rules, Written, checked, likeliest_rules, parse_hand
from soulread.formats.match_logs.hands import Hand
from soulread.formats.match_logs.match_log import MatchLog, Skipped

# Leduc has about 11,000 hands, counting those with hidden cards.
MAX_DIFFERENT_HANDS = 100_000
MAX_PAIRINGS = 100_000
MAX_TITLE_LINES = 1000
OWN_NAMES = ("me|opponent", "opponent|me")
MATCH_STATE = re.compile(r"MATCHSTATE:([01]):(\d+):([^:]*):([^:\s]*)", re.IGNORECASE)
# What a spreadsheet adds to a row for its empty cells, and the quotes around a cell that holds a comma.
PADDING = ",; \t\n\x1a\ufeff\xa0"
QUOTED = re.compile(r'"(.*)"')
NOTE = re.compile(r"\s#(\s.*)?$", re.DOTALL)  # `Bob # a note`, but not `Bot #1`.
EXAMPLE = "STATE:0:rc/rf:Qs|Kh/Ks:3|-3:Ann|Bob"


class _Scan:
    """Numbers each different hand and each pair of names, so that each is checked only once."""

    def __init__(self, path: StrPath) -> None:
        self.texts: dict[tuple[str, str, str | None], int] = {}
        self.pairs: dict[str, int] = {}
        self.hands, self.players, self.lines = array("i"), array("i"), array("i")
        self.unreadable, self.first_unreadable = 0, (0, "")
        self._path, self._current = path, ("", "")
        line = ""
        for number, line in numbered_lines(path):
            text = line.strip(PADDING)
            if text[:1] == '"' and (quoted := QUOTED.fullmatch(text)):
                text = quoted[1].replace('""', '"').strip()
            fields = text.split(":", 5)
            if len(fields) == 6 and fields[0].rstrip().upper() == "STATE" and "|" in fields[3]:
                self._add(number, (fields[2], fields[3], fields[4]), fields[5])
            else:
                self._other(number, text)
        self.ends_abruptly = bool(self.lines) and self.lines[-1] == number and not line.endswith("\n")

    def _add(self, number: int, text: tuple[str, str, str | None], names: str) -> None:
        self.hands.append(self.texts.setdefault(text, len(self.texts)))
        if "#" in names:
            first, bar, last = names.partition("|")
            names = first + bar + NOTE.sub("", last)
        self.players.append(self.pairs.setdefault(names, len(self.pairs)))
        self.lines.append(number)
        if len(self.texts) > MAX_DIFFERENT_HANDS:
            raise SoulreadError(
                f"{self._path} has more than {MAX_DIFFERENT_HANDS:,} different hands, so it is not Kuhn or "
                "Leduc."
            )
        if len(self.pairs) > MAX_PAIRINGS:
            raise SoulreadError(f"{self._path} has more than the limit of {MAX_PAIRINGS:,} pairs of players.")

    def _other(self, number: int, line: str) -> None:
        if not line or line.startswith("#") or line.upper().startswith("SCORE"):
            return
        if state := MATCH_STATE.search(line):
            seat, hand, betting, cards = state.groups()
            if self._current[1] == hand and self._current[0] != seat:
                raise SoulreadError(
                    f"{self._path}: line {number}: this is what both players were sent. "
                    "Give the dealer's .log file instead."
                )
            if self._current == (seat, hand):  # Only a hand's last state counts.
                self.hands.pop(), self.players.pop(), self.lines.pop()
            self._current = seat, hand
            self._add(number, (betting, cards, None), OWN_NAMES[int(seat)])
        elif self.lines or re.search(r"^STATE:|\|.*:", line, re.IGNORECASE):
            self.unreadable += 1
            if self.unreadable == 1:
                self.first_unreadable = number, f"it is cut off, or not written like {EXAMPLE}"
        elif number > MAX_TITLE_LINES:
            raise _no_hands(self._path)


def _no_hands(path: StrPath) -> SoulreadError:
    return SoulreadError(
        f"{path} holds no hand. The formats that are read: PokerStars and GGPoker text, "
        f"Open Hand History JSON, PHH, and ACPC's lines such as {EXAMPLE}"
    )


def read_acpc_log(
    path: StrPath, skip_bad: bool = False, game: str | None = None, ranks: str | None = None
) -> MatchLog:
    """`game` and `ranks` are needed only where the log is too short to tell them."""
    scan = _Scan(path)
    hands, pairs, lines = (np.frombuffer(part, np.int32) for part in (scan.hands, scan.players, scan.lines))
    candidates, different, hand_faults = _check_hands(scan, hands, game, ranks)
    names, seated, pair_faults = _check_names(scan, pairs)

    is_bad = np.isin(hands, list(hand_faults)) | np.isin(pairs, list(pair_faults))
    faults = [scan.first_unreadable] if scan.unreadable else []
    if is_bad.any():
        first = is_bad.argmax()
        faults.append((lines[first], hand_faults.get(hands[first]) or pair_faults[pairs[first]]))
    skipped = Skipped(
        scan.unreadable + int(is_bad.sum()), "line {}: {}".format(*min(faults)) if faults else ""
    )
    if faults and is_bad.all():
        raise SoulreadError(f"{path}: {skipped.first}. The log has no legal hand.")
    if faults and not skip_bad:
        raise SoulreadError(f"{path}: {skipped.first}. --skip-bad leaves out bad hands ({skipped.count:,}).")
    if not hands.size:
        raise _no_hands(path)
    if len({rules.game for rules in candidates}) > 1:
        raise SoulreadError(f"{path} is too short to tell Kuhn from Leduc. Name the game with --game.")
    if len(candidates) > 1:
        raise SoulreadError(f"{path} is too short to tell its deck. Give the ranks, as in --ranks QKA.")

    kept = np.flatnonzero(np.bincount(hands[~is_bad])).tolist()
    playing = np.unique(seated[np.unique(pairs[~is_bad])])
    return MatchLog(
        candidates[0].game,
        candidates[0].ranks,
        [different[number][0] for number in kept],
        np.array([different[number][1] for number in kept]),
        np.searchsorted(kept, np.arange(len(scan.texts))).astype(np.int32)[hands[~is_bad]],
        lines[~is_bad],
        [names[number] for number in playing],
        np.searchsorted(playing, seated).astype(np.int32)[pairs[~is_bad]],
        skipped,
    )


def _check_hands(
    scan: _Scan, hands: np.ndarray, game: str | None, ranks: str | None
) -> tuple[list[Rules], dict[int, tuple[Hand, float]], dict[int, str]]:
    written, different, faults, weights = {}, {}, {}, Counter[Written]()
    for number, (text, count) in enumerate(zip(scan.texts, np.bincount(hands).tolist(), strict=False)):
        try:
            written[number] = parse_hand(*text)
            weights[written[number]] += count
        except SoulreadError as error:
            faults[number] = str(error)
    candidates = likeliest_rules(+weights, game, ranks)
    for number, hand in written.items():
        try:
            different[number] = checked(hand, candidates[0])
        except SoulreadError as error:
            faults[number] = str(error)
    return candidates, different, faults


def _check_names(scan: _Scan, pairs: np.ndarray) -> tuple[list[str], np.ndarray, dict[int, str]]:
    split = [[name.strip() for name in unicodedata.normalize("NFC", text).split("|")] for text in scan.pairs]
    # A note can follow only the last name, so the first names show how players are really spelt.
    firsts = {names[0] for names in split}
    cut_short = {NOTE.sub("", name) for name in firsts} - firsts
    numbers: dict[str, int] = {}
    seated, faults = np.zeros((len(split), 2), np.int32), {}
    for number, names in enumerate(split):
        stem, _, tag = names[-1].partition(" #")
        if names[-1] not in firsts and stem in firsts and not tag[:1].isdecimal():
            names[-1] = stem
        if len(names) != 2 or not all(names) or names[0] == names[1]:
            faults[number] = "it must end in two different names, such as Ann|Bob"
        elif names[1] in cut_short:
            faults[number] = f"the # after {names[1]!r:.40} starts a note. In a name, put no space after #"
        else:
            seated[number] = [numbers.setdefault(name, len(numbers)) for name in names]
    # A log that stops inside its last name would otherwise gain a player.
    if scan.ends_abruptly and pairs[-1] not in faults and (seated[pairs] == seated[pairs[-1], 1]).sum() == 1:
        last = split[pairs[-1]][1]
        if any(name != last and name.startswith(last) for name in numbers):
            faults[int(pairs[-1])] = f"it is cut off inside the name {last!r:.40}"
    return list(numbers), seated, faults
