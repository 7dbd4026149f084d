"""Which format a file is in, by what it says and not by its name."""

import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from soulread.core.errors import SoulreadError
from soulread.formats.hand_histories import acpc_holdem, ohh, phh, site_text
from soulread.formats.hand_histories.replay import Replay

FORMATS_READ = "PokerStars and GGPoker text, Open Hand History JSON, ACPC logs and PHH"
OTHER_SITES = {
    "PokerNow": r"^\W*entry\W+at\W+order|-- starting hand #",
    "Winamax": r"^Winamax Poker - ",
    "888poker": r"^\*{5} (?:888|Pacific|Cassava|Lucky)[^\n]{0,40} Hand History",
    "PartyPoker": r"^\*{5} Hand History for Game",
    "Full Tilt": r"^Full ?Tilt ?Poker Game #",
    "iPoker": r"<session sessioncode=|<game gamecode=|^GAME #\d+",
    "Ignition (Bovada, Bodog)": r"^(?:Ignition|Bovada|Bodog)\S* Hand #",
    "Winning Poker Network (ACR)": r"^Game started at: |^(?:Game )?Hand #\d+ - ",
    "CoinPoker": r"^CoinPoker Hand #",
    "Unibet": r"^Unibet Hand #|^Game #\d+: Table ",
    "Absolute Poker": r"^Stage #\d+: ",
    "Ongame": r"^\*{5} History for hand ",
    "BetOnline": r"^BetOnline Poker Game #",
}
SIGN_BYTES = 20_000


class Format(NamedTuple):
    sign: re.Pattern[str]  # Found near the start of such a file.
    start: re.Pattern[str]  # Of each hand.
    reader: Callable[[str], Callable[[str], Replay]]  # From a file's first block to what reads its hands.


PHH = Format(phh.SIGN, phh.START, lambda _: phh.read)
FORMATS = (
    PHH,
    Format(site_text.SIGN, site_text.START, lambda _: site_text.read),
    Format(ohh.SIGN, ohh.START, lambda _: ohh.read),
    Format(acpc_holdem.SIGN, acpc_holdem.START, acpc_holdem.reader),
)


class OtherSite(SoulreadError):
    """A hand history in a format that is not read."""


def format_of(path: Path) -> Format | None:
    """None for a file that is no hold'em hand history."""
    try:
        with path.open("rb") as file:
            # A log in another encoding is still recognised, so that it is refused and not passed over.
            text = file.read(SIGN_BYTES).replace(b"\0", b"").decode("ascii", "ignore").replace("\r", "\n")
    except OSError as error:
        raise SoulreadError(f"Cannot read {path}: {error.strerror}.") from None
    if found := next((kind for kind in FORMATS if kind.sign.search(text)), None):
        return found
    for site, sign in OTHER_SITES.items():
        if re.search(sign, text, re.MULTILINE):
            raise OtherSite(f"{path} is in the format of {site}. The formats that are read: {FORMATS_READ}.")
    return PHH if path.suffix.lower() in phh.SUFFIXES else None


def files_in(folder: Path) -> list[Path]:
    """Hidden files and folders hold editors' and systems' copies, and are left out."""

    def refuse(error: OSError) -> None:
        raise SoulreadError(f"Cannot read {error.filename}: {error.strerror}.")

    paths = []
    for parent, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = [name for name in folders if not name.startswith(".")]
        paths += [Path(parent, name) for name in names if not name.startswith(".")]
    return sorted(path for path in paths if path.is_file())
