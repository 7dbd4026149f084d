import re

import numpy as np
import pyspiel
import pytest
from hypothesis import given
from hypothesis import strategies as st

from soulread.core.errors import SoulreadError
from soulread.formats import lines
from soulread.formats.match_logs.acpc_log import read_acpc_log
from soulread.formats.match_logs.match_log import find_player

LOG = """STATE:0:rf:Kh|As:1|-1:Ann|Bob
STATE:1:rrc/cc:Ah|Kh/Qs:5|-5:Bob|Ann
STATE:2:rc/crc:Qs|Ah/Qh:7|-7:Ann|Bob
STATE:3:cc/cc:Ks|Kh/As:0|0:Bob|Ann
"""
ANN = [1, -5, 7, 0]


@pytest.fixture
def read(tmp_path):
    def run(text, **options):
        (tmp_path / "match.log").write_bytes(text.encode() if isinstance(text, str) else text)
        return read_acpc_log(tmp_path / "match.log", **options)

    return run


def test_the_reference_log_gives_its_net_score(shared_acpc):
    log = read_acpc_log(shared_acpc / "leduc-match.log")
    assert (log.game.name, log.ranks, log.hands.size) == ("leduc_poker", "QKA", 10_000)
    assert log.of("Random_1").chips.sum() == 9814 == -log.of("CFR_trained").chips.sum()


@pytest.mark.parametrize("name", ["kuhn_poker", "leduc_poker"])
def test_hands_played_in_openspiel_are_read_as_they_were_paid(read, name):
    rng, game, text, returns = np.random.default_rng(0), pyspiel.load_game(name), "", []
    deck = ["2c", "3c", "4c"] if name == "kuhn_poker" else ["2c", "2d", "3c", "3d", "4c", "4d"]
    for number in range(400):
        state, cards, betting = game.new_initial_state(), [], ""
        while not state.is_terminal():
            action = rng.choice(state.legal_actions())
            if state.is_chance_node():
                cards, betting = [*cards, deck[action]], betting + "/" * (len(cards) == 2)
            else:
                betting += ("fcr" if name == "leduc_poker" else "fc" if "r" in betting else "cr")[action]
            state.apply_action(action)
        returns.append(won := state.returns()[0])
        shown = "/".join([f"{cards[0]}|{cards[1]}", *cards[2:]])
        text += f"STATE:{number}:{betting}:{shown}:{won:.6f}|{-won:.6f}:a|b\n"
    log = read(text)
    assert (log.game.name, log.of("a").chips.tolist()) == (name, returns)


def with_ranks(letters):
    return lambda text: re.sub("[QKA](?=[hs])", lambda rank: letters["QKA".index(rank[0])], text)


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: text.replace("\n", " \n\n"),
        lambda text: "Monday's match\n\n# name/game/hands/seed\n" + text + "SCORE:3|-3:Ann|Bob",
        lambda text: text.replace(":", " : ").replace("|", " | "),
        lambda text: text.replace("\n", " # a note\n"),
        lambda text: re.sub("(?<=[QKA])[hs]", "", text),
        str.strip,
        str.upper,
        str.lower,
        with_ranks("JQK"),
        with_ranks(["9", "10", "J"]),
        with_ranks("LMH"),
    ],
)
def test_a_log_as_people_save_it_reads_the_same(read, resave):
    log, plain = read(resave(LOG + "STATE:4:cc/cc:Ks|Qh/As:1|-1:Ann|Bob\n")), read(LOG)
    assert log.of(find_player("Ann", log.names)).chips.tolist() == [*ANN, 1]
    assert [hand.ranks for hand in log.different[:4]] == [hand.ranks for hand in plain.different]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("STATE:9:rrrc/cc:Ah|Kh/Qs:7|-7:Bob|Ann", "'rrrc/cc' is not legal in Leduc"),
        ("STATE:9:f:Ah|Kh:-1|1:Bob|Ann", "'f' is not legal"),
        ("STATE:9:rc/r:Ah|Kh/Qs:3|-3:Bob|Ann", "stops before the hand is over"),
        ("STATE:9:rc/cc:Ah|Kh/Qs:-3|3:Bob|Ann", r"pays 3\|-3 for it, not -3\|3"),
        ("STATE:9:rc/cc:Ah|Kh/Qs:nan|nan:Bob|Ann", "pays 3"),
        ("STATE:9:rc/cc:Ah|Ah/Qs:0|0:Bob|Ann", "dealt twice"),
        ("STATE:9:rc/cc:A|A/A:0|0:Bob|Ann", "dealt twice"),
        ("STATE:9:rc/cc:Ah|7h/Qs:3|-3:Bob|Ann", "rank 7 is not among"),
        ("STATE:9:rc/cc:Ah|Kd/Qs:3|-3:Bob|Ann", "suit d"),
        ("STATE:9:rc/cc:Ah|Kh:3|-3:Bob|Ann", "board card"),
        ("STATE:9:rff:Ah|Kh|Qh:2|-1|-1:Bob|Ann|Cy", "more than two players"),
        ("STATE:9:r200f:AhKd|2c3c:100|-100:Bob|Ann", "hold'em"),
        ("STATE:9:rf:Ah|Kh:1|-1:Bob|Bob", "two different names"),
        ("STATE:9:rf:Ah|K", "cut off"),
        ("some words", "cut off, or not written like"),
    ],
)
def test_a_bad_hand_is_refused_by_line_or_skipped_and_counted(read, line, message):
    text = f"{LOG}{line}\n{LOG}{line}\n"
    with pytest.raises(SoulreadError, match=f"line 5: .*{message}.*--skip-bad"):
        read(text)
    log = read(text, skip_bad=True)
    assert (log.skipped.count, log.names, log.of("Ann").chips.tolist()) == (2, ["Ann", "Bob"], ANN * 2)


def test_a_log_cut_at_any_character_of_its_last_hand_is_refused(read):
    last = "STATE:4:rc/crc:Qs|Ah/Qh:7|-7:Ann|Bob"
    for length in range(1, len(last)):
        with pytest.raises(SoulreadError, match="line 5: "):
            read(LOG + last[:length])


@given(st.integers(0, len(LOG) - 1), st.text("STAE:|/rcfQKhs-15 \n#?", max_size=3), st.integers(0, 3))
def test_a_damaged_log_never_crashes(tmp_path_factory, place, typed, lost):
    path = tmp_path_factory.mktemp("log") / "match.log"
    path.write_text(LOG + LOG[:place] + typed + LOG[place + lost :])
    assert read_acpc_log(path, skip_bad=True).of("Ann").chips[:4].tolist() == ANN


def test_a_players_own_log_counts_each_hand_once(read):
    states = ["0:0::Kh|", "0:0::Kh|:r", "0:0:rf:Kh|", "1:1:r:|Qs", "1:1:rc/:|Qs/Ah", "1:1:rc/cc:Ks|Qs/Ah"]
    text = "".join(f"<- MATCHSTATE:{state}\r\n" for state in states)
    assert read(text).of("me").chips.tolist() == [1, -3]
    with pytest.raises(SoulreadError, match=r"line 7: .*stops before"):
        read(text + "MATCHSTATE:0:2:r:Kh|\n")
    with pytest.raises(SoulreadError, match="both players were sent"):
        read(text + "MATCHSTATE:0:1:rc/cc:Ks|Qs/Ah\n", skip_bad=True)


def test_a_log_too_short_to_tell_asks(read):
    text = "STATE:0:rf:K|Q:1|-1:Ann|Bob\n"
    with pytest.raises(SoulreadError, match="--game"):
        read(text)
    with pytest.raises(SoulreadError, match="--ranks"):
        read(text, game="kuhn_poker")
    assert read(text, game="kuhn_poker", ranks="j,q,k").different[0].ranks == (2, 1)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "holds no hand"),
        ("a,b\n1,2\n" * 1000, "holds no hand"),
        (LOG.encode("utf-16"), "not UTF-8"),
        ("x" * 200_000, "line 1 is over the limit"),
        ("STATE:9:r200f:AhKd|2c3c:100|-100:Bob|Ann\n", "line 1: .*hold'em"),
    ],
    ids=range(5),
)
def test_what_is_no_log_is_refused(read, content, message):
    with pytest.raises(SoulreadError, match=message):
        read(content, skip_bad=True)


def test_a_log_over_the_size_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr(lines, "MAX_LOG_BYTES", 100)
    with pytest.raises(SoulreadError, match="larger than the limit"):
        read(LOG)


def test_an_unknown_player_gets_the_names():
    with pytest.raises(SoulreadError, match=r"called 'Cy'\. Its players: 'Ann', 'Bob'\."):
        find_player("Cy", ["Bob", "Ann"])
    assert find_player("ann", ["Ann", "ann"]) == "ann"
    with pytest.raises(SoulreadError):
        find_player("ANN", ["Ann", "ann"])
