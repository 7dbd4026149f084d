"""A log gives the same answer however it is cut into pieces, and on any number of cores."""

import os
import random
import sys

import pytest

import soulread
from benchmarks.scripted_table import SOUND, Style, deal_log
from soulread.core.errors import SoulreadError
from soulread.formats.hand_histories import log, texts

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Other systems read on one core.")


@pytest.fixture
def reading(monkeypatch):
    def read(cores, characters, work):
        monkeypatch.setenv("OMP_NUM_THREADS", str(cores))
        monkeypatch.setattr(log, "SHARED_BYTES", 0)
        monkeypatch.setattr(log, "PIECE_CHARACTERS", characters)
        monkeypatch.setattr(texts, "BLOCK_CHARACTERS", min(characters, 2**18))
        try:
            return work()
        except SoulreadError as error:
            return str(error)

    return read


def untidy_folder(saved, seed):
    """Three files, with duplicates, illegal hands, other games, other currencies and hands without names."""
    rng, hands = random.Random(seed), list(deal_log([Style(opens=0.1), SOUND], 240, seed))
    faults = [
        lambda hand: rng.choice(hands),
        lambda hand: hand.replace("'p2 ", "'p1 ", 1),
        lambda hand: hand.replace("'NT'", "'PO'"),
        lambda hand: hand.replace("venue", "currency = 'EUR'\nvenue"),
        lambda hand: hand.partition("players")[0],
    ]
    written = [rng.choice(faults)(hand) if rng.random() < 0.2 else hand for hand in hands]
    paths = [saved("".join(written[part::3]), f"log/{part}.phhs") for part in range(3)]
    return paths[0].parent


def rounded(value):
    if isinstance(value, dict):
        return {key: rounded(own) for key, own in value.items()}
    if isinstance(value, list):
        return list(map(rounded, value))
    return round(value, 8) if isinstance(value, float) else value


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize(("player", "skip_bad"), [("player 0", True), (None, True), (None, False)])
def test_pieces_and_cores_change_nothing(saved, reading, seed, player, skip_bad):
    folder = untidy_folder(saved, seed)

    def work():
        return soulread.scout(folder, player, skip_bad=skip_bad)

    whole, pieces, shared = reading(1, 10**9, work), reading(1, 1500, work), reading(2, 1500, work)
    assert shared == pieces
    assert rounded(pieces) == rounded(whole)
    assert (
        min(whole["skipped"], whole["duplicates"], whole["other_games"]) > 0 if skip_bad else "line" in whole
    )


def process_of(hands):
    return os.getpid(), len(list(hands))


def test_other_processes_read_a_clean_log(saved, reading):
    path = saved("".join(deal_log([SOUND] * 2, 50, 0)))
    processes, counts = zip(
        *reading(2, 1500, lambda: list(log.HandLog(path).summarised(process_of))), strict=True
    )
    assert (os.getpid() in processes, sum(counts)) == (False, 50)


def die(_):
    os._exit(1)


def test_a_worker_that_dies_gets_one_message(saved, reading):
    path = saved("".join(deal_log([SOUND] * 2, 5, 0)))
    assert "died" in reading(2, 1500, lambda: list(log.HandLog(path).summarised(die)))
