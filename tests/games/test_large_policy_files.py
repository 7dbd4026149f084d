"""A wrong line is reported without the rest of a large file being taken apart."""

import tracemalloc

import pytest

from soulread.core.errors import SoulreadError
from soulread.core.files import MAX_TEXT_BYTES
from soulread.formats.policy_file import read_policy
from soulread.games.game import load_game

WIDE = "situation,check,bet\nJ:,1,0\nQ:,1,0\nK:,1,0\n"
LONG = "situation,action,probability\nJ:,check,1\nQ:,check,1\nK:,check,1\n"
ACPC = "43: 0 1 0\n47: 0 1 0\n51: 0 1 0\n43:c 0 1 0\n"


@pytest.mark.parametrize(
    ("start", "filler", "message"),
    [
        (WIDE + "A:,1,0\n", "x,1,0\n", "line 5: 'a:' is not a situation"),
        (WIDE + "J:check,1,1\n", "x,1,0\n", "line 5: .*sum to 2"),
        (LONG + "J:check,raise,1\n", "x,bet,1\n", "line 5: 'raise' is not legal"),
        (ACPC + "47:c 0 one 0\n", "x 0 1 0\n", "line 5: expected a situation"),
        (WIDE, "\n", "at most 100,100 lines"),
        (WIDE, ",", "line 5 is over the limit"),
    ],
    ids=["situation", "sum", "action", "acpc", "empty rows", "one long row"],
)
def test_a_file_at_the_size_limit_fails_in_little_memory(start, filler, message, tmp_path):
    game, path = load_game("kuhn_poker"), tmp_path / "policy"
    path.write_text(start + filler * ((MAX_TEXT_BYTES - len(start)) // len(filler)))
    tracemalloc.start()
    try:
        with pytest.raises(SoulreadError, match=message):
            read_policy(path, game)
        assert tracemalloc.get_traced_memory()[1] < 3 * MAX_TEXT_BYTES
    finally:
        tracemalloc.stop()
