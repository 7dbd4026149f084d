"""Players' names in ACPC logs, as people and spreadsheets write them."""

import pytest

from soulread.core.errors import SoulreadError
from soulread.formats.match_logs.acpc_log import read_acpc_log
from soulread.formats.match_logs.match_log import find_player

HAND = "STATE:0:rrc/rrc:Ah|Kh/Qs:13|-13:"


def hands_by_player(tmp_path, lines):
    path = tmp_path / "match.log"
    path.write_text("".join(f"{line.replace('@', HAND)}\n" for line in lines), encoding="utf-8")
    match = read_acpc_log(path)
    return {name: len(match.of(name).hands) for name in match.names}


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (["@Ann|Bot #1", "@Ann|Bot #2"], {"Ann": 2, "Bot #1": 1, "Bot #2": 1}),
        (["@Bot|Bot #2", "@Bot #2|Bot # a note"], {"Bot": 2, "Bot #2": 2}),
        (["@Ann|Bob #note", "@Bob|Ann #"], {"Ann": 2, "Bob": 2}),
        (["@Ann|Bob,,", ",,", "@Bob|Ann;;", "@Ann|Bob\t\t"], {"Ann": 3, "Bob": 3}),
        (['"# a, b",,', '"@Ann|Lee, Bo",,', '"@Lee, Bo|Ann"'], {"Ann": 2, "Lee, Bo": 2}),
        (["@Ann|cafe\u0301", "@caf\xe9|Ann"], {"Ann": 2, "caf\xe9": 2}),
    ],
)
def test_each_player_is_counted_once(tmp_path, lines, expected):
    assert hands_by_player(tmp_path, lines) == expected


def test_a_name_that_reads_as_a_note_is_refused(tmp_path):
    with pytest.raises(SoulreadError, match="line 2: the # after 'Bot' starts a note"):
        hands_by_player(tmp_path, ["@Bot # 1|Ann", "@Ann|Bot # 1"])


def test_a_player_is_found_however_an_accent_is_encoded():
    assert find_player("caf\xe9", ["cafe\u0301", "Cafe\u0301"]) == "cafe\u0301"
    assert find_player("CAFE\u0301", ["caf\xe9", "cafe"]) == "caf\xe9"
