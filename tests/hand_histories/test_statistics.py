"""Tracker statistics, all-ins at equity, and leaks."""

import numpy as np
import pytest
from scipy.stats import binom

import soulread
from benchmarks.holdem_leaks import AT_THE_LIMITS, leaks_found
from benchmarks.scripted_table import SOUND, Style, deal_log
from soulread.formats.hand_histories.log import HandLog
from soulread.holdem.cards import parse_cards
from soulread.holdem.showdown import exact_equity
from soulread.scouting.holdem.counts import positions
from soulread.scouting.holdem.leaks import Leaks
from soulread.scouting.holdem.spots import Chance
from soulread.scouting.holdem.statistics import pool_weight


def log(*hands, stacks=(200, 200, 200), extra=""):
    head = "variant = 'NT'\nantes = 0\nblinds_or_straddles = [1, 2]\nmin_bet = 2\n"
    head += f"starting_stacks = {list(stacks)}\n"
    return "".join(f"[{n}]\n{head}actions = {hand.split(', ')}\n{extra}" for n, hand in enumerate(hands))


def test_a_session_counted_on_paper(saved):
    checked_down = "d db 3h, p1 cc, p3 cc, d db 4s, p1 cc, p3 cc, p1 sm AsAh, p3 sm KsKh"
    path = saved(
        log(
            "p3 cbr 6, p1 cbr 20, p2 f, p3 f",
            f"p3 cbr 6, p1 cbr 20, p2 f, p3 cc, d db 2c9dTs, p1 cbr 10, p3 cc, {checked_down}",
            "p3 cbr 6, p1 cc, p2 cc, d db 2c9dTs, p1 cc, p2 cc, p3 cbr 10, p1 cbr 30, p2 f, p3 f",
            "p3 cbr 6, p1 cc, p2 f, d db 2c9dTs, p1 cbr 4, p3 f",  # A lead is no continuation bet.
            "p3 cbr 200, p1 f, p2 f",  # An all-in cannot be re-raised.
        )
    )
    names = ("3-bet", "fold to 3-bet", "continuation bet", "fold to continuation bet", "check-raise")
    expected = {
        "p1": [(2, 4), (0, 0), (1, 1), (0, 1), (1, 1), (1, 3), (1, 1)],
        "p2": [(0, 2), (0, 0), (0, 0), (0, 0), (0, 1), (0, 1), (0, 0)],
        "p3": [(0, 0), (1, 2), (1, 1), (0, 1), (0, 0), (1, 3), (0, 1)],
    }
    for (player, counts), position in zip(expected.items(), ("SB", "BB", "BTN"), strict=True):
        summary = soulread.scout(path, player)
        rows = {row["statistic"]: row for row in summary["positions"] if row["position"] == position}
        assert [
            (rows[name]["count"], rows[name]["of"]) for name in (*names, "WTSD", "won at showdown")
        ] == counts
    vpip = summary["statistics"][0]
    assert (vpip["share"], vpip["pool"], vpip["pool_of"]) == (1, 0.5, 10)
    assert vpip["shrunk"] == pytest.approx((5 + 10 * 0.5) / (5 + 10))


def test_positions_count_back_from_the_button(real_hands):
    (played,) = HandLog(real_hands / "pokerstars" / "2008-tournament.txt")
    seats = dict(zip(played.hand.names, positions(played.hand), strict=True))
    assert list(map(seats.get, sorted(seats, key=lambda name: name[-1]))) == [
        "BTN",
        "SB",
        "BB",
        "EP",
        "EP",
        "EP",
        "LJ",
        "HJ",
        "CO",
    ]


@pytest.mark.parametrize("strength", [5, 50])
def test_the_pools_weight_recovers_a_beta_priors_strength(strength):
    rng = np.random.default_rng(0)
    chances = rng.integers(1, 200, 3000)
    counts = rng.binomial(chances, rng.beta(0.3 * strength, 0.7 * strength, chances.size))
    assert pool_weight(counts, chances) == pytest.approx(strength, rel=0.15)


def at_equity(path, player):
    """In chips a hand."""
    return soulread.scout(path, player)["results"][0]["all_in_bb_per_100"] * 2 / 100


def test_all_ins_are_paid_at_equity(saved):
    shows = "p1 sm AhKd, p3 sm QsQc"
    path = saved(log(f"p3 cbr 200, p1 cc, p2 f, {shows}, d db 2c9dTs, d db 3h, d db 4s"))
    assert (at_equity(path, "p1") + 200) / 402 == pytest.approx(0.428352, abs=0.01)
    assert at_equity(path, "p2") == -2
    on_the_flop = f"p3 cc, p1 cc, p2 f, d db 2c9dTs, p1 cbr 198, p3 cc, {shows}, d db 3h, d db 4s"
    equity = exact_equity(*map(parse_cards, ("AhKd", "QsQc", "2c9dTs")))
    assert at_equity(saved(log(on_the_flop, extra="winnings = [0, 0, 399]")), "p1") == pytest.approx(
        399 * equity - 200
    )


def test_each_side_pot_has_its_own_equity(saved):
    turn = "p3 cc, p1 cc, p2 cc, d db 2c7d9h, p1 cc, p2 cc, p3 cc, d db Js, p1 cbr 98, p2 cc, p3 cc"
    path = saved(log(f"{turn}, p1 sm KsKh, p2 sm QsQh, p3 sm AsAh, d db 3s", stacks=(100, 100, 10)))
    # Of 42 rivers, two kings give p1 everything, and two queens give p2 everything.
    assert at_equity(path, "p1") == pytest.approx(30 * 2 / 42 + 180 * 40 / 42 - 100)
    assert sum(at_equity(path, player) for player in ("p1", "p2", "p3")) == pytest.approx(0, abs=1e-6)


def test_a_leak_has_its_count_its_price_its_advice_and_its_gain(saved, tmp_path):
    river = "p3 cbr 10, p1 f, p2 cc, d db 2c9dTs, p2 cc, p3 cc, d db 3h, p2 cc, p3 cc, d db 4s, p2 cbr 10.5"
    path = saved(log(*[f"d dh p3 AhKh, {river}, p3 f"] * 44, *[f"{river}, p3 cc, p2 sm QsQh, p3 sm"] * 28))
    summary = soulread.scout(path, "p3", page=tmp_path / "page.html")
    leak = summary["leaks"][0]
    assert leak["leak"] == "folds to 61% of half-pot river bets (44 of 72); a bluff profits above 33%"
    assert leak["gain_bb"] == pytest.approx((44 * 21 - 28 * 10.5) / 72 / 2)
    assert summary["starting_hands"] == [{"hand": "AKs", "seen": 44, "played": 44, "raised": 44}]
    page = (tmp_path / "page.html").read_text()
    assert page.index(leak["advice"]) < page.index(leak["leak"]) < page.index("Rake is")
    assert page.count("<img") == 2


@pytest.mark.parametrize("chances", [3, 30, 300])
def test_a_player_on_the_limit_in_every_spot_gets_a_false_leak_in_under_5_percent_of_logs(chances):
    """Exactly: one spot's count runs over its whole distribution, and the union bound covers the others."""
    spots, false = 12, 0
    for count in range(chances + 1):
        leaks = Leaks()
        for spot in range(spots):
            leaks.add(Chance("checked to", str(spot), "", 0, 0, 0))
            tally = leaks.tallies["checked to", str(spot), ""]
            tally.chances, tally.low, tally.high = chances, 0.4 * chances, 0.4 * chances
            tally.count = round(0.4 * chances) if spot else count
        false += spots * binom.pmf(count, chances, 0.4) * bool(leaks.rows())
    assert 0.01 * (chances > 3) <= false <= 0.05


def test_sound_players_get_no_leak_and_bad_ones_get_theirs():
    station, nit = Style(overfolds=(0, -1, -1, -1)), Style(opens=1 / 3)
    found = [spots for _, _, spots in leaks_found([SOUND, AT_THE_LIMITS, station, nit], [1500], seed=100)]
    assert found[:2] == [[], []]
    assert "fold, flop" in found[2] and found[3] == ["open"]


def test_three_hands_show_no_leak(saved):
    path = saved("".join(deal_log([Style(opens=0, overfolds=(1, 1, 1, 1))] * 6, 3, seed=100)))
    assert soulread.scout(path, "player 0")["leaks"] == []


def test_the_pluribus_hands_show_no_leak(real_hands):
    path = real_hands / "pluribus.phhs"
    players = [row["player"] for row in soulread.scout(path)["players"]]
    assert (
        len(players) >= 6 and [leak for name in players for leak in soulread.scout(path, name)["leaks"]] == []
    )


def test_river_bets_that_are_never_bluffs_are_a_leak_unless_the_cards_are_unseen(saved):
    river = (
        "p3 cbr 10, p1 f, p2 cc, d db 2c9dTs, p2 cc, p3 cc, d db 3h, p2 cc, p3 cc, d db 4s, p2 cbr 21, p3 cc"
    )

    def bluff_leaks(cards):
        leaks = soulread.scout(saved(log(*[f"{river}, p2 sm {cards}, p3 sm KsKh"] * 60)), "p2")["leaks"]
        return [
            (leak["count"], leak["of"], leak["gain_bb"]) for leak in leaks if leak["spot"] == "bluff, river"
        ]

    assert bluff_leaks("AsAh") == [(0, 60, pytest.approx(10.5))]  # A fold saves the whole call.
    assert bluff_leaks("????") == []
