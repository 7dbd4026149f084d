"""The release's hold'em modules, which took and gave PokerKit's objects."""

from pathlib import Path

from pokerkit import Card

import soulread

LOG = Path(__file__).with_name("cases") / "loser-mucks.phhs"


def test_the_released_steps_still_fit_together(tmp_path):
    from soulread.pipeline.report.scout_page import write_holdem_page
    from soulread.scout.holdem_counts import hand_counts, is_bluff
    from soulread.scout.holdem_stats import read_holdem_player
    from soulread.scout.phh_log import hand_texts, replay

    hands = list(map(replay, hand_texts(LOG)))
    assert [hand.state.payoffs for hand in hands] == [[42, -42], [-2, 2]]
    assert [hand_counts(hand, 0)["chips"] for hand in hands] == [42, -2]
    assert is_bluff(tuple(Card.parse("AhKh")), tuple(Card.parse("2h9hTs")))
    dossier = read_holdem_player(LOG, "p1")
    summary, current = dossier.summary(), soulread.scout(LOG, "p1")
    assert summary["results"][0].items() <= current["results"][0].items()
    write_holdem_page(tmp_path / "page.html", summary, dossier.counts["big_blinds"])
    assert "+40" in (tmp_path / "page.html").read_text()
