"""Results come from the actions. A log's own figures count only as far as they agree."""

import shutil
import tracemalloc
from itertools import chain
from pathlib import Path

import pytest
from click.testing import CliRunner

import soulread
from soulread.cli import soulread as cli
from soulread.core.errors import SoulreadError
from soulread.formats.hand_histories import texts
from soulread.formats.hand_histories.log import HandLog

CASES = Path(__file__).with_name("cases")


@pytest.mark.parametrize(
    ("name", "player", "hands", "net", "notes"),
    [
        ("uncalled-bet.phh", "p3", 1, 3, {"rake_included": True}),
        ("winnings-all-zero.phh", "p3", 1, 7, {"rake_included": False}),
        ("winnings-include-uncalled.phh", "p3", 1, 3, {}),
        ("rebuy.phh", "p2", 1, -40, {}),
        ("rebuy.phh", "p1", 1, 40, {}),
        ("overlap", "p3", 1, 3, {"duplicates": 1}),
        ("runout-hidden-shows.phh", "p2", 1, 100, {}),
        ("loser-mucks.phhs", "p1", 2, 40, {"unknown_winner": 0}),
        ("run-twice.phh", "p1", 1, 0, {}),
        ("unknown-stacks.phh", "p1", 1, 46, {}),
        ("mixed-games.phhs", "p3", 1, 3, {"other_games": 1}),
        ("decomposed-accent.phh", "caf\u00e9", 1, 35, {}),
        ("decomposed-accent.phh", "CAFE\u0301", 1, 35, {}),
        ("acpc-nolimit.log", "p1", 2, -350, {}),
        ("acpc-limit.log", "p1", 2, -25, {}),
        ("site-text.txt", "p3", 1, 3, {}),
    ],
)
def test_the_known_cases(name, player, hands, net, notes):
    summary = soulread.scout(CASES / name, player)
    assert (summary["hands"], summary["skipped"], summary["results"][0]["net_chips"]) == (hands, 0, net)
    assert {key: summary[key] for key in notes} == notes


def test_a_walk_is_no_chance_to_enter_the_pot():
    vpip = soulread.scout(CASES / "walk.phhs", "p1")["statistics"][0]
    assert (vpip["statistic"], vpip["count"], vpip["of"]) == ("VPIP", 1, 1)


def hand(actions, extra="", stacks="[100, 100, 100]", blinds="[1, 2, 0]"):
    listed = ", ".join(f"'{action}'" for action in actions.split(", "))
    return (
        f"variant = 'NT'\nantes = 0\nblinds_or_straddles = {blinds}\nmin_bet = 2\n"
        f"starting_stacks = {stacks}\nactions = [{listed}]\n{extra}\n"
    )


RUNOUT = "d db 2c7d9h, d db Js, d db 3s"
ALL_IN = f"p3 cbr 100, p1 cc, p2 f, {RUNOUT}"


@pytest.mark.parametrize(
    ("shows", "extra", "first", "third", "is_overruled"),
    [
        ("p1 sm AsAh, p3 sm KsKh", "winnings = [199, 0, 0]", 99, -100, False),
        ("p1 sm AsAh, p3 sm KsKh", "winnings = [0, 0, 199]", 102, -100, True),
        ("p1 sm AsAh, p3 sm KsKh", "winnings = [203, 0, 0]", 102, -100, True),
        ("p1 sm AsAh, p3 sm KsKh", "winnings = [102, 0, 0]", 102, -100, True),  # The profit, not the pot.
        ("p1 sm AsAh, p3 sm KsKh", "finishing_stacks = [299, 98, 0]", 102, -100, True),
        (
            "p1 sm AsAh, p3 sm KsKh",
            "finishing_stacks = [299, 98, 0]\nwinnings = [199, 0, 0]",
            99,
            -100,
            False,
        ),
        ("p1 sm AsAh, p3 sm AdAc", "winnings = [99.5, 0, 99.5]", -0.5, -0.5, False),
        ("p1 sm AsAh, p3 sm AdAc", "winnings = [199, 0, 0]", 1, 1, True),
        ("p1 sm AsAh, p3 sm ????", "winnings = [0, 0, 199]", -100, 99, False),
        ("p1 sm AsAh, p1 sm, p3 sm KsKh", "", -100, 102, False),
        ("p1 sm ????, p3 sm", "", 102, -100, False),
        ("p1 sm ????, p3 sm ????", "winnings = [0, 199, 0]", None, None, True),
        ("d dh p1 AsAh", "", None, None, False),
    ],
)
def test_a_logs_result_counts_only_if_the_cards_allow_it(
    saved, nets, shows, extra, first, third, is_overruled
):
    path = saved(hand(f"{ALL_IN}, {shows}", extra))
    assert nets(path) == [{"p1": first, "p2": -2, "p3": third}]
    assert [played.is_overruled for played in HandLog(path)] == [is_overruled]


def test_a_side_pot_may_be_unknown_where_the_main_pot_is_not(saved, nets):
    text = hand(f"p3 cbr 10, p1 cbr 100, p2 cc, {RUNOUT}, p3 sm AsAh", stacks="[100, 100, 10]")
    assert nets(saved(text)) == [{"p1": None, "p2": None, "p3": 20}]
    assert nets(saved(text + "winnings = [0, 0, 210]")) == [{"p1": None, "p2": None, "p3": 20}]


def test_money_is_exact(saved):
    text = hand("p3 f, p1 f", blinds="[0.1, 0.2, 0]")
    path = saved("".join(f"[{number}]\n{text}" for number in range(3)))
    assert soulread.scout(path, "p2")["results"][0]["net_chips"] == 0.3


def test_an_unknown_stack_may_be_all_in_while_others_play_on(saved, nets):
    later = "d db 2c7d9h, p1 cbr 10, p2 cc, d db Js, p1 cc, p2 cc, d db 3s, p1 cc, p2 cc"
    text = hand(
        f"p3 cbr 10, p1 cc, p2 cc, {later}, p1 sm KsKh, p2 sm QsQh, p3 sm AsAh", stacks="[inf, inf, inf]"
    )
    assert nets(saved(text)) == [{"p2": -20, "p3": 20}]


def test_a_short_all_in_does_not_reopen_the_betting(saved):
    with pytest.raises(SoulreadError, match="does not reopen"):
        list(HandLog(saved(hand("p3 cbr 10, p1 cbr 12, p2 cc, p3 cbr 50", stacks="[12, 100, 100]"))))


def test_sessions_that_number_their_hands_afresh_are_not_duplicates(saved):
    numbered = "venue = 'home'\nhand = 1"
    path = saved(f"[1]\n{hand('p3 f, p1 f', numbered)}[2]\n{hand('p3 cbr 6, p1 f, p2 f', numbered)}")
    assert len(list(HandLog(path))) == 2


def test_the_terminal_and_the_page_say_what_was_left_out(tmp_path, saved):
    folder = shutil.copytree(CASES / "overlap", tmp_path / "log")
    shutil.copy(CASES / "mixed-games.phhs", folder)
    saved(hand(ALL_IN), "log/hidden cards.phh")
    for junk in ("log/.ipynb_checkpoints/1.phh", "log/._1.phh"):
        saved(hand("p3 cbr 6, p1 f, p2 f") if "ipynb" in junk else "\0\5\26", junk)
    printed = CliRunner().invoke(
        cli, ["scout", str(folder), "--player", "p3", "--page", str(tmp_path / "p.html")]
    )
    for text in (printed.output, (tmp_path / "p.html").read_text()):
        assert "3 hands of hold" in text and "Rake is not included" in text
        assert "Duplicate hands left out: 1." in text and "another game left out: 1." in text
        assert "without a known winner, left out of the results: 1." in text


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ((CASES / "huge-bet.phh").read_text(), "an amount is over the limit"),
        (hand("p3 cbr 1e999999999"), "an amount is over the limit"),
        (hand("p3 cbr nan"), "'nan' is not an amount"),
        (hand("p3 f, p1 f", "a" + ".a" * 49_000 + " = 1"), "line 7: a dotted key is over the limit"),
        (hand("p3 f, p1 f", "[_a" + ' . "\\""' * 20_000 + "]"), "a dotted key is over the limit"),
        (hand("p3 f, p1 f", "a = " + "[" * 50_000), "nested too deeply"),
        (hand("p3 f, p1 f", "#" * 300_000), "a hand has more than 200,000 characters"),
        (hand("p3 f, p1 f", stacks="[100, -1, 100]"), "must be above 0"),
        (hand("p3 f, p1 f", stacks="[[1], [2], [3]]"), "not a valid hand"),
    ],
    ids=range(9),
)
def test_absurd_hands_get_one_message_in_little_memory(saved, text, message):
    path = saved(text, "one.phh")
    tracemalloc.start()
    try:
        with pytest.raises(SoulreadError, match=message):
            list(HandLog(path))
        assert tracemalloc.get_traced_memory()[1] < 10 * 2**20
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("block", [1, 7, 64])
def test_hands_and_their_lines_do_not_depend_on_the_block_size(saved, monkeypatch, block):
    from soulread.formats.hand_histories.phh import START

    path = saved("".join(f"[{number}] # One more.\n{hand('p3 f, p1 f')}" for number in range(9, 12)))
    whole = list(chain(*texts.cut(path, START)))
    monkeypatch.setattr(texts, "BLOCK_CHARACTERS", block)
    assert list(chain(*texts.cut(path, START))) == whole
    assert [line for line, _ in whole[1:]] == [1, 9, 17]
