"""One pairing has one figure."""

from soulread.agents.holdem.bots import BENCHMARKS
from soulread.arena.holdem.evaluation import against_bots, cross_play


def test_a_match_against_a_bot_is_not_played_again():
    mine, bots = (
        {"mine": BENCHMARKS["random"]},
        {name: BENCHMARKS[name] for name in ("always-call", "random")},
    )
    matches = against_bots(mine, 20, 0)
    earlier = matches.set_index("opponent")
    for agents in (mine | bots, bots | mine):
        results = cross_play(agents, 8, 0, played=matches).set_index(["agent", "opponent"])
        for bot in bots:
            mbb, ci95 = earlier.loc[bot, ["mbb_per_hand", "ci95"]]
            assert list(results.loc["mine", bot]) == [mbb, ci95, 20]
            assert list(results.loc[bot, "mine"]) == [-mbb, ci95, 20]
        assert len(results) == 6 and results.loc[("always-call", "random"), "hands"] == 8
