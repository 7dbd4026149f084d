"""The hash of one game's results. The report depends on the folder of these, and so on every game."""

from pathlib import Path

from soulread.core.files import write_text
from soulread.core.provenance import content_hash
from stages import run
from stages._paths import reports


def main(game: str) -> None:
    write_text(Path("data", "digests", game), content_hash(reports(game)) + "\n")


if __name__ == "__main__":
    run(main, recorded=False)
