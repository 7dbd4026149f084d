from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import soulread
from soulread.core.errors import SoulreadError

EXPECTED = pd.read_csv(Path(__file__).with_name("kuhn-expected.csv"), index_col=["agent", "seat"])


@pytest.mark.parametrize("agent", ["random", "gto", "best-response"])
def test_kuhn_gives_the_reference_table(agent):
    rows = pd.DataFrame(soulread.evaluate("kuhn_poker", agent))
    assert list(rows) == ["agent", "opponent", "style", "seat", "chips_per_hand", "ci95", "win_rate"]
    assert len(rows) == 2 * 24 and not rows["ci95"].any()
    table = rows.pivot_table("chips_per_hand", "seat", "style")
    table["average"] = table.mean(axis=1)
    assert np.allclose(table[EXPECTED.columns], EXPECTED.loc[agent], rtol=0, atol=1e-5)


def test_the_best_blind_kuhn_strategy():
    rows = pd.DataFrame(soulread.evaluate("kuhn_poker", "best-blind"))
    by_seat = rows.pivot_table("chips_per_hand", "seat", "style").mean(axis=1)
    assert list(by_seat) == pytest.approx([0.016, 0.136], abs=5e-4)


@pytest.mark.parametrize(
    ("agent", "expected"),
    [("gto", [0.06, 0.22]), ("best-blind", [0.48, 0.82]), ("best-response", [0.80, 1.08])],
)
def test_leduc_is_near_the_figures_for_another_equilibrium(agent, expected):
    rows = pd.DataFrame(soulread.evaluate("leduc_poker", agent))
    assert len(rows) == 2 * 14
    assert list(rows.groupby("seat")["chips_per_hand"].mean()) == pytest.approx(expected, abs=0.02)


def test_a_best_responding_opponent_wins_the_exploitability():
    rows = soulread.evaluate("kuhn_poker", "random", ["best-response"])
    assert np.mean([row["chips_per_hand"] for row in rows]) == pytest.approx(-11 / 24)


def test_names_may_come_in_any_letter_case():
    assert soulread.evaluate("Kuhn_Poker", "GTO", "Bluff1") == soulread.evaluate(
        "kuhn_poker", "gto", ["bluff1"]
    )


@pytest.mark.parametrize(
    ("policy", "message"),
    [
        ("bluf1", "Did you mean 'bluff1'"),
        ("gone.json", "Cannot read gone.json"),
        ("best-response", "needs an opp"),
    ],
)
def test_a_policy_that_cannot_be_found(policy, message):
    with pytest.raises(SoulreadError, match=message):
        soulread.exploitability("kuhn_poker", policy)
