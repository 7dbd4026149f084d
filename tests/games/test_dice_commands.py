import pytest

import soulread

GAME = "liars_dice(dice_sides=3)"


def test_the_operations_take_liars_dice(tmp_path):
    path = tmp_path / "dice.json"
    solved = soulread.solve(GAME, out=path)
    assert soulread.exploitability(GAME, path)["exploitability"] == pytest.approx(solved["exploitability"])
    rows = {(row["opponent"], row["seat"]): row["chips_per_hand"] for row in soulread.evaluate(GAME, path)}
    assert rows["gto", 0] == pytest.approx(solved["value"]) and rows["random", 0] > solved["value"]
    assert soulread.cycles(GAME, ["random", "gto", path]) == {"cycles": []}


def test_a_game_too_large_and_a_poker_format_are_refused(tmp_path):
    with pytest.raises(soulread.SoulreadError, match="limit of 1,000,000"):
        soulread.solve("liars_dice(numdice=5)")
    with pytest.raises(soulread.SoulreadError, match="must be JSON"):
        soulread.solve(GAME, out=tmp_path / "dice.strategy")
