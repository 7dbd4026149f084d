"""PokerStars and GGPoker text, Open Hand History and ACPC logs."""

import csv
import json
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

import soulread
from soulread.cli import soulread as cli
from soulread.core.errors import SoulreadError
from soulread.formats.hand_histories.log import HandLog

CASES = Path(__file__).with_name("cases")
PLAIN = (CASES / "site-text.txt").read_text()


def test_real_pokerstars_hands_give_their_known_nets(real_hands, nets):
    expected = {}
    for row in csv.DictReader((real_hands / "pokerstars" / "expected.csv").read_text().splitlines()):
        expected.setdefault(row["file"], {})[row["player"]] = float(row["net_chips"])
    assert len(expected) == 8
    for name, own in expected.items():
        assert nets(real_hands / "pokerstars" / name) == [own]


def test_real_ohh_hands_give_their_pots_less_what_was_put_in(real_hands, nets):
    assert nets(real_hands / "ohh") == [
        {"Player3": -0.02, "Player5": -0.02, "Player6": -0.02},
        {"Player1": -0.37, "Player2": -0.01, "Player3": -0.02, "Player7": 0.37},
    ]


AWKWARD = """\
PokerStars Hand #7:  Hold'em No Limit ($50/$100 USD) - 2020/01/01 9:05:00 CET [2020/01/01 3:05:00 ET]
Table 'Bo's: II' 9-max Seat #9 is the button
Seat 1: a: folds ($1,000 in chips)
Seat 2: [b] (1) ($12,500.50 in chips)
Seat 3: away ($900 in chips) is sitting out
Seat 4: Seat 2 ($3,000 in chips, $5 bounty)
Seat 6: back again ($10,000 in chips)
Seat 9: a ($10,000 in chips)
a: folds: posts small blind $50
[b] (1): posts big blind $100
back again: posts small & big blinds $150
Seat 2: posts straddle $200
*** HOLE CARDS ***
Dealt to [b] (1) [Kh Kd]
back again: folds
a said, "a: raises $1 to $2"
a said, "a collected $5 from pot"
a: folds [2c]
a: folds: raises $800 to $1,000 and is all-in
[b] (1): raises $4,000 to $5,000
Seat 2: calls $2,800 and is all-in
Uncalled bet ($2,000) returned to [b] (1)
*** FIRST FLOP *** [2h 7d 9c]
*** FIRST TURN *** [2h 7d 9c] [Js]
*** FIRST RIVER *** [2h 7d 9c Js] [3s]
*** SECOND FLOP *** [Qc 8d 4h]
*** SECOND TURN *** [Qc 8d 4h] [5s]
*** SECOND RIVER *** [Qc 8d 4h 5s] [Tc]
*** FIRST SHOW DOWN ***
[b] (1): shows [Kh Kd] (a pair of Kings)
Seat 2: shows [Qh Qd] (a pair of Queens)
[b] (1) collected $2,000 from side pot
a: folds: shows [Ah Ad] (a pair of Aces)
a: folds collected $1,572.50 from main pot
*** SECOND SHOW DOWN ***
Seat 2 collected $2,000 from side pot
Seat 2 collected $1,572.50 from main pot
*** SUMMARY ***
Total pot $7,150 Main pot $3,145. Side pot $4,000. | Rake $5
Hand was run twice
"""
GG = """\
Poker Hand #RC12: Hold'em No Limit ($0.05/$0.1) - 2024/03/01 10:00:00
Table 'RushAndCash1' 6-max Seat #1 is the button
Seat 1: Hero ($10 in chips)
Seat 2: 5e1f ($10 in chips)
Seat 3: 77ab ($4 in chips)
Cash Drop to Pot : total $1
5e1f: posts small blind $0.05
77ab: posts big blind $0.1
77ab: straddle $0.2
*** HOLE CARDS ***
Dealt to Hero [As Ad]
Dealt to 5e1f
Dealt to 77ab
Hero: raises $0.4 to $0.6
5e1f: folds
77ab: raises $3.4 to $4 and is all-in
Hero: calls $3.4
77ab: shows [Ks Kd]
Hero: shows [As Ad]
Hero: Chooses to EV Cashout
*** FLOP *** [2h 7d 9c]
*** TURN *** [2h 7d 9c] [Js]
*** RIVER *** [2h 7d 9c Js] [3s]
Hero: Pays Cashout Risk ($1.6)
*** SHOWDOWN ***
Hero collected $8.55 from pot
*** SUMMARY ***
Total pot $8.05 | Rake $0.4 | Jackpot $0.1 | Bingo $0 | Fortune $0 | Tax $0
Seat 1: Hero (button) showed [As Ad] and won ($8.55) with a pair of Aces, Cashout Risk ($1.6)
"""
CASHED_OUT = """\
PokerStars Zoom Hand #8:  Hold'em No Limit (€1/€2) - 2020/01/01 12:00:00 ET
Table 't' 2-max Seat #1 is the button
Seat 1: a (€50 in chips)
Seat 2: b (€50 in chips)
a: posts small blind €1
b: posts big blind €2
*** HOLE CARDS ***
a: raises €48 to €50 and is all-in
b: calls €48 and is all-in
*** FLOP *** [2h 7d 9c]
*** TURN *** [2h 7d 9c] [Js]
*** RIVER *** [2h 7d 9c Js] [3s]
*** SHOW DOWN ***
b: shows [Ks Kd] (a pair of Kings)
a: shows [As Ad] (a pair of Aces)
a cashed out the hand for €79.50 | Cash Out Fee €0.80
*** SUMMARY ***
Total pot €100 | Rake €2
Seat 1: a (button) (small blind) showed [As Ad] and won (€98) (pot not awarded as player cashed out)
"""
BIG_BLIND_ANTE = """\
Poker Hand #TM9: Tournament #5, Daily $10 Hold'em No Limit - Level9(500/1,000(1,000)) - 2024/03/01 10:00:00
Table '3' 9-max Seat #4 is the button
Seat 1: b (1,400 in chips)
Seat 2: c (30,000 in chips)
Seat 3: d (30,000 in chips)
b: posts the ante 1,000
b: posts big blind 400 and is all-in
*** HOLE CARDS ***
c: calls 1,000
d: folds
Uncalled bet (600) returned to c
*** FLOP *** [2h 7d 9c]
*** TURN *** [2h 7d 9c] [Js]
*** RIVER *** [2h 7d 9c Js] [3s]
*** SHOWDOWN ***
c: shows [As Ad]
b: mucks hand
c collected 1,800 from pot
*** SUMMARY ***
Total pot 1,800
"""
LIMIT = (
    PLAIN.replace("No Limit ($1/$2", "Limit ($2/$4").replace("$4 to $6", "$2 to $4").replace("($4)", "($2)")
)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (AWKWARD, {"a: folds": 572.5, "[b] (1)": -1000, "Seat 2": 572.5, "back again": -150}),
        (GG, {"Hero": 2.95, "5e1f": -0.05, "77ab": -4}),
        (CASHED_OUT, {"a": 29.5, "b": -50}),
        (BIG_BLIND_ANTE, {"b": -1400, "c": 1400}),
        (PLAIN.replace("'", "\u2019"), {"p1": -1, "p2": -2, "p3": 3}),
        (LIMIT, {"p1": -1, "p2": -2, "p3": 3}),
        ("\ufeffMy hands\r\n\r\n" + PLAIN.replace("\n", " \r\n\r\n"), {"p1": -1, "p2": -2, "p3": 3}),
    ],
    ids=range(7),
)
def test_site_text_worked_out_on_paper(saved, nets, text, expected):
    assert nets(saved(text)) == [expected]


@pytest.mark.parametrize(
    ("text", "old", "new", "message"),
    [
        (PLAIN, "p1: folds\np2: folds", "p2: folds\np1: folds", "line 10: 'p2: folds' is not legal there"),
        (PLAIN, "p1: folds", "p1: checks", "it is 5 to call"),
        (PLAIN, "p1: folds", "p1: calls $4", "it is 5 to call"),
        (PLAIN, "$4 to $6", "$2 to $3", "the least raise is to 4"),
        (PLAIN, "p3 collected $5", "p3 collected $6", "its pot is 5, but it pays out 6"),
        (PLAIN, "p3 collected", "p1 collected", "not what the cards give"),
        (PLAIN, "Total pot $5", "Total pot $7", "its bets come to 5, but it says 7"),
        (PLAIN, "Total pot $5", "Total pot $9", "its bets come to 5, but it says 9"),
        (PLAIN, "Rake $0", "Rake $1", "with a rake of 1"),
        (PLAIN, "bet ($4)", "bet ($3)", "4 is uncalled, but it returns 3"),
        (PLAIN, "Total pot", "", "cut off"),
        (PLAIN, "($100 in", "($100,5 in", "line 3: .* is not an amount"),
        (LIMIT, "$2 to $4", "$4 to $6", "the limit is 2"),
        (GG, "Hero collected", "77ab collected", "not what the cards give"),
        (GG, "[3s]", "[As]", "already out"),
        (GG, "[2h 7d 9c] [Js]", "[2h 7d 9d] [Js]", "board"),
    ],
    ids=range(16),
)
def test_a_hand_that_breaks_the_rules_or_its_own_totals_is_refused(saved, text, old, new, message):
    assert old in text
    with pytest.raises(SoulreadError, match=message):
        list(HandLog(saved(text.replace(old, new))))


def ohh(raise_amount=9, **changes):
    def act(player, action, amount=0):
        return {"player_id": player, "action": action, "amount": amount}

    actions = [
        act(0, "Post SB", 1),
        act(1, "Post BB", 2),
        act(2, "Post Dead", 1),
        act(2, "Post Extra Blind", 2),
    ]
    actions += [act(2, "Check"), act(0, "Raise", raise_amount), act(1, "Fold"), act(2, "Fold")]
    fields = {
        "game_type": "Holdem",
        "big_blind_amount": 2,
        "dealer_seat": 3,
        "players": [{"id": n, "seat": n + 1, "name": f"p{n + 1}", "starting_stack": 10} for n in range(4)],
        "rounds": [{"street": "Preflop", "actions": actions}],
        "pots": [{"amount": 7, "rake": 0.25, "player_wins": [{"player_id": 0, "win_amount": 6.75}]}],
    }
    return json.dumps({"ohh": fields | changes}, indent=0)


def test_ohh_in_a_row_in_a_list_and_with_either_kind_of_raise(saved, nets):
    expected = {"p1": 4.75, "p2": -2, "p3": -3}
    assert nets(saved(f"{ohh()}\n\n{ohh(10)}\n\n{ohh(game_type='Omaha')}")) == [expected] * 2
    assert nets(saved(f"[{ohh()},{ohh()}]")) == [expected] * 2
    for bad, message in (
        (ohh()[:-40], "cut off"),
        (ohh(pots=[{}]), "lacks 'player_wins'"),
        (ohh(rounds=3), "valid"),
    ):
        with pytest.raises(SoulreadError, match=message):
            list(HandLog(saved(bad)))


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("r20000c///:AsAh|KsKh/2c7d9h/Js/3s:20000|-20000:a|b", {"a": 20000, "b": -20000}),
        ("r200c///:AsAh|KsKh/2c7d9h/Js/3s:200|-200:a|b", {"a": 200, "b": -200}),
        ("f:AsAh|KsKh:1|-1:a|b,,", {"a": 1, "b": -1}),
        ("cc/rc/rrc/cc:AsAh|KsKh/2c7d9h/Js/3s:60|-60:a|b", {"a": 60, "b": -60}),
        (
            "cfc/cc/cc/cc:2s2h|AsKh|AdKc/3c7d9h/Js/4s:-5|2.500000|2.500000:a|b|c",
            {"a": -5, "b": 2.5, "c": 2.5},
        ),
        ("r250fc/r600f:2s2h||AdKc/3c7d9h:-50|300|-250:a|b|c", {"a": -50, "b": 300, "c": -250}),
    ],
)
def test_acpc_games_are_told_from_their_hands(saved, nets, line, expected):
    assert nets(saved(f"# A match\nSTATE:0:{line}\nSCORE:0|0:a|b\n")) == [expected]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("r300f:AsAh|KsKh:100|-100:a|b", "not what the cards give"),
        ("r300f:AsAh|KsKh:-100|150:a|b", "pays out"),
        ("r300c/cc/cc/cc:AsAh|KsKh/2c7d9h/Js/3s:-300|300:a|b", "not what the cards give"),
        ("r150f:AsAh|KsKh:-100|100:a|b", "the least raise"),
        ("r30000f:AsAh|KsKh:-100|100:a|b", "only 19950 left"),
        ("r300f:AsAh|KsKh:-100|1", "cut off"),
    ],
)
def test_a_wrong_acpc_hand_is_refused(saved, line, message):
    with pytest.raises(SoulreadError, match=f"line 3: .*{message}"):
        list(HandLog(saved((CASES / "acpc-nolimit.log").read_text() + f"STATE:2:{line}\n")))


@pytest.mark.parametrize(
    ("text", "site"),
    [
        ((CASES / "pokernow.csv").read_text(), "PokerNow"),
        ("Winamax Poker - CashGame - HandId: #1-2-3 - Holdem no limit", "Winamax"),
        ("#Game No : 1\n***** 888poker Hand History for Game 1 *****", "888poker"),
        ("Game #1 starts.\n\n***** Hand History for Game 1 *****", "PartyPoker"),
    ],
)
def test_another_sites_format_is_refused_by_name(saved, text, site):
    saved(PLAIN, "log/stars.txt")
    for path in (other := saved(text, "log/other.txt"), other.parent):
        with pytest.raises(SoulreadError, match=f"format of {site}. .* PokerStars and GGPoker text"):
            soulread.scout(path, "p3")
    assert soulread.scout(other.parent, "p3", skip_bad=True)["unread_files"] == 1


def test_a_mixed_folder_lists_its_players_and_converts(tmp_path, saved):
    folder = shutil.copytree(CASES / "overlap", tmp_path / "log")
    shutil.copy(CASES / "acpc-limit.log", folder)
    omaha = PLAIN.replace("Hold'em No Limit", "Omaha Pot Limit")
    saved(f"{PLAIN}\n\n{omaha}\n\n{PLAIN.replace('*** HOLE CARDS ***', 'Hand cancelled')}", "log/a/stars.txt")
    saved(ohh(), "log/one.json")
    listed = soulread.scout(folder)
    assert [listed[key] for key in ("hands", "duplicates", "other_games", "cancelled")] == [5, 1, 1, 1]
    first = [
        (row["hands"], row["net_chips"], row["currency"])
        for row in listed["players"]
        if row["player"] == "p1"
    ]
    assert first == [(4, -21.25, "chips"), (1, -1, "$")]
    assert [row["currency"] for row in soulread.scout(folder, "p1")["results"]] == ["mixed", "$", "chips"]
    result = CliRunner().invoke(cli, ["convert", str(folder), "--out", str(folder / "all.phhs")])
    assert "Hands: 5." in result.output and "another game left out: 1" in result.output
    assert soulread.scout(folder / "all.phhs")["players"] == listed["players"]


def test_a_small_games_log_lists_its_players_too(saved):
    path = saved("STATE:0:rc:Ks|Qs:2|-2:Ann|Bob\nSTATE:1:cc:As|Qs:1|-1:Cy|Ann\n")
    listed = [(row["player"], row["hands"], row["net_chips"]) for row in soulread.scout(path)["players"]]
    assert listed == [("Ann", 2, 1), ("Bob", 1, -2), ("Cy", 1, 1)]


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_a_log_in_another_encoding_is_refused_and_not_passed_over(saved, encoding):
    folder = saved(PLAIN, "log/a.txt").parent
    (folder / "b.txt").write_text(CASHED_OUT, encoding=encoding)
    with pytest.raises(SoulreadError, match=r"b\.txt is not UTF-8"):
        list(HandLog(folder))


def test_the_players_csv_keeps_every_cent_and_runs_no_formula(saved, tmp_path):
    text = CASHED_OUT.replace("€79.50", "€1,234,567.89").replace("b:", "=b:").replace(": b ", ": =b ")
    soulread.scout(saved(text), csv=tmp_path / "players.csv")
    rows = csv.DictReader((tmp_path / "players.csv").read_text().splitlines())
    assert {row["player"]: row["net_chips"] for row in rows} == {"'=b": "-50.0", "a": "1234517.89"}
