import numpy as np
import pytest

import soulread
from soulread.commands import holdem as api
from soulread.core.errors import SoulreadError
from soulread.formats.hand_histories.export import HandWriter
from soulread.formats.hand_histories.hand import read_cards
from soulread.holdem.style import style, style_counts
from soulread.scouting.holdem.counts import is_bluff
from soulread.scouting.results import share_interval


def hand(actions, cards=("AhKh", "7c2d", "QsQc"), extra=""):
    """Ann has the small blind, Bob the big one, and Cy the button."""
    lines = [f"d dh p{seat} {hole}" for seat, hole in enumerate(cards, start=1)] + actions.split(", ")
    listed = "".join(f'  "{line}",\n' for line in lines)
    return (
        'variant = "NT"\nantes = [0, 0, 0]\nblinds_or_straddles = [1, 2, 0]\nmin_bet = 2\n'
        f'starting_stacks = [200, 200, 200]\nplayers = ["Ann", "Bob", "Cy"]\n{extra}actions = [\n{listed}]\n'
    )


RIVER = (
    "p3 f, p1 cbr 6, p2 cc, d db 2c9dTs, p1 cbr 6, p2 cc, d db 3h, p1 cc, p2 cc, d db 4s, p1 cbr 10, p2 cc"
)
CALLED = f"{RIVER}, p1 sm AhKh, p2 sm 7c2d"
STOLEN = "p3 cc, p1 cc, p2 cc, d db Ac9dTs, p1 cbr 4, p2 f, p3 f"
FOLDED = "p3 cbr 6, p1 cc, p2 f, d db 2c9dTs, p1 cc, p3 cbr 8, p1 f"
WALKED = "p3 f, p1 f"


def many(*hands):
    return "".join(f"[{number}]\n{text}\n" for number, text in enumerate(hands, start=1))


SESSION = many(*map(hand, (CALLED, STOLEN, FOLDED, WALKED)))


@pytest.fixture
def scout(tmp_path):
    def run(text, player="Ann", name="hands.phhs", **options):
        (tmp_path / name).write_bytes(text.encode())
        return soulread.scout(tmp_path / name, player, **options)

    return run


def counted(summary):
    rows = [row for row in summary["statistics"] if row["table_size"] == "all"]
    return {row["statistic"]: (row["count"], row["of"]) for row in rows}


def test_a_session_counted_by_hand(scout):
    summary = scout(SESSION)
    assert counted(summary) == {
        "VPIP": (3, 4),
        "PFR": (1, 4),
        "AFq": (4, 8),
        "WTSD": (1, 3),
        "fold to bet": (1, 1),
        "bluff share": (2, 3),
        "bluff share, called on the river": (1, 1),
        "3-bet": (0, 1),
        "fold to 3-bet": (0, 0),
        "continuation bet": (1, 1),
        "fold to continuation bet": (1, 1),
        "check-raise": (0, 1),
        "won at showdown": (0, 1),
    }
    assert summary["results"][0]["net_chips"] == -22 + 4 - 6 - 1
    assert summary["results"][0]["mbb_per_hand"] == 1000 * -25 / 2 / 4
    assert counted(scout(SESSION, "Bob"))["VPIP"] == (1, 3)  # A check is not voluntary, and a walk no chance.


def test_our_own_export_gives_the_engines_statistics(tmp_path, monkeypatch):
    played, write = [], HandWriter.__call__
    monkeypatch.setattr(
        HandWriter, "__call__", lambda self, hands: (played.append(hands), write(self, hands))
    )
    result = api.match("random", "always-call", 120, export=tmp_path / "match.phhs")
    summary, counts = soulread.scout(tmp_path / "match.phhs", "random"), list(map(style_counts, played))
    expected = style({name: np.concatenate([part[name] for part in counts]) for name in counts[0]})
    assert {row["statistic"]: 100 * row["share"] for row in summary["statistics"][:4]} == pytest.approx(
        expected
    )
    assert summary["results"][0]["mbb_per_hand"] == pytest.approx(result["mbb_per_hand"])


def test_an_all_in_of_unknown_cards_has_no_result(scout):
    text = hand("p3 f, p1 cbr 200, p2 cc, d db 2c9dTs, d db 3h, d db 4s", ["????"] * 3)
    assert scout(text, name="one.phh")["results"][0]["hands"] == 0


def test_hidden_cards_give_bounds_and_not_a_biased_share(scout):
    hidden = ("????",) * 3
    rows = {r["statistic"]: r for r in scout(many(hand(CALLED, hidden), hand(STOLEN, hidden)))["statistics"]}
    assert (rows["bluff share"]["share"], rows["bluff share"]["unseen"], rows["bluff share"]["high"]) == (
        None,
        1,
        1,
    )
    assert rows["bluff share, called on the river"]["share"] == 1


@pytest.mark.parametrize(
    ("extra", "net"),
    [("", None), ("finishing_stacks = [220.5, 178, 200]\n", 20.5), ("winnings = [42, 0, 0]\n", 20)],
)
def test_a_showdown_of_unknown_cards_takes_the_logs_result(scout, extra, net):
    (result,) = scout(hand(f"{RIVER}, p1 sm ????, p2 sm ????", ("????",) * 3, extra), name="one.phh")[
        "results"
    ]
    assert (result["hands"], result["net_chips"]) == ((0, 0) if net is None else (1, net))


@pytest.mark.parametrize(
    ("before", "after", "cards"),
    [
        ("p1 sm AhKh, p2 sm 7c2d, ", "", "????"),
        ("p1 sm ????, p2 sm ????, ", ", p1 sm AhKh, p2 sm 7c2d", "????"),
        ("", ", p1 sm AhKh, p2 sm 7c2d", "????"),
        ("", "", None),
    ],
)
def test_an_all_in_is_settled_whenever_the_cards_are_told(scout, before, after, cards):
    actions = f"p3 f, p1 cbr 200, p2 cc, {before}d db 2c9dTs, d db 3h, d db 4s{after}"
    text = hand(actions, [cards] * 3) if cards else hand(actions)
    assert scout(text, name="one.phh")["results"][0]["net_chips"] == -200


def test_a_folder_of_mixed_table_sizes(tmp_path):
    (tmp_path / "day").mkdir()
    (tmp_path / "day" / "a.phh").write_text(hand(STOLEN))
    deals, folds = [f"d dh p{n} ????" for n in range(1, 10)], [f"p{n} f" for n in (*range(3, 10), 1)]
    (tmp_path / "b.PHH").write_text(
        f"variant = 'FT'\nantes = 0\nblinds_or_straddles = [0.5, 1]\nsmall_bet = 1\nbig_bet = 2\n"
        f"starting_stacks = {[50] * 9}\nplayers = {['Ann', *'bcdefghi']}\nactions = {deals + folds}\n"
    )
    summary = soulread.scout(tmp_path, "Ann")
    vpip = {row["table_size"]: row["share"] for row in summary["statistics"] if row["statistic"] == "VPIP"}
    assert (vpip, summary["results"][0]["net_chips"]) == ({"all": 0.5, "3": 1, "9": 0}, 3.5)


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: "Friday's game\n\n" + text,
        lambda text: text.replace("[2]", "[1] # From another file"),
        lambda text: text.replace("min_bet", "note = 1\nmin_bet").replace("p3 f", "p3 f # quickly"),
        str.upper,
        str.lower,
    ],
)
def test_histories_as_people_save_them_read_the_same(scout, resave):
    assert scout(resave(SESSION), name="hands.txt")["statistics"] == scout(SESSION)["statistics"]


@pytest.mark.parametrize(
    ("bad", "offset", "message"),
    [
        (hand("p1 f"), 11, "action 4, 'p1 f', is not legal"),  # PokerKit alone would fold Cy for him.
        (hand("p3 cbr 3"), 11, "'p3 cbr 3', is not legal"),
        (hand("p3 f, p1 f, p2 cc"), 13, "'p2 cc', is not legal"),
        (hand(WALKED, ("AhKh", "Ah2d", "QsQc")), 9, "deals a card that is already out"),
        (hand("p3 cbr 6"), 0, "stop before the hand is over"),
        (hand(WALKED)[:-6], 12, "cut off"),
        (hand(WALKED).partition("actions")[0], 0, "lacks `actions`"),
        (hand(WALKED).replace("players", "#"), 0, "lacks `players`"),
        (hand(WALKED).replace("NT", "XY"), 0, "variant is 'XY'"),
        (hand(WALKED).replace(', "Cy"', ""), 0, "one entry for each"),
        (hand(WALKED).replace("min_bet = 2", "min_bet = 'two'"), 0, "not a valid hand"),
    ],
    ids=range(11),
)
def test_a_bad_hand_is_refused_by_line_or_skipped_and_counted(scout, bad, offset, message):
    text = f"{SESSION}[5]\n{bad}"
    with pytest.raises(SoulreadError, match=f"line {SESSION.count(chr(10)) + 1 + offset}: .*{message}"):
        scout(text)
    summary = scout(text, skip_bad=True)
    assert (summary["hands"], summary["skipped"]) == (4, 1)


def test_mistaken_requests_are_named(scout, tmp_path):
    with pytest.raises(SoulreadError, match="Its players: 'Ann', 'Bob', 'Cy'"):
        scout(SESSION, "Di")
    with pytest.raises(SoulreadError, match="--known is for Kuhn and Leduc"):
        scout(SESSION, known=("p1", "gto"))
    with pytest.raises(SoulreadError, match="holds no PHH hand"):
        scout("")


@pytest.mark.parametrize(
    ("hole", "board", "expected"),
    [
        ("AhKh", "2h9hTs", True),
        ("2d3d", "2h9hTs", False),
        ("AhKh", "9c9hTs", True),
        ("4c4d", "9c9hTs", False),
        ("AhKh", "9c9hTsTd", True),
        ("2c2d", "5c6h7s8d9d", True),
        ("Tc2d", "5c6h7s8d9d", False),
    ],
)
def test_what_counts_as_a_bluff(hole, board, expected):
    assert is_bluff(read_cards(hole), read_cards(board)) == expected


def test_intervals_allow_for_choices_that_go_together():
    rng, covered = np.random.default_rng(0), 0
    for _ in range(400):
        wholes = rng.integers(0, 6, 150)
        low, high = share_interval(wholes * (rng.random(150) < 0.3), wholes)
        covered += low <= 0.3 <= high
    assert 0.92 < covered / 400 < 0.98
    assert share_interval(np.arange(10) < 3, np.ones(10)) == pytest.approx((0.1078, 0.6032), abs=1e-4)
