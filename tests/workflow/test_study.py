"""The GOE-LLM study's measures, on figures that can be worked out by hand."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from soulread.arena.config import EvaluationConfig
from soulread.arena.matrix import STANDARD, Result, by_style
from soulread.arena.scores import exact_scores
from soulread.core.errors import SoulreadError
from soulread.formats.populations import held_out_population
from soulread.reporting.study.goe_claims import FAILS, HOLDS, UNTESTABLE, difference, verdict
from soulread.reporting.study.goe_runs import stability
from soulread.reporting.study.goe_tables import FACTORIAL, effects_table


def curve(rewards, gradient=1.0):
    columns = {"reward": rewards, "accuracy": rewards, "entropy": 0.1, "gradient_norm": gradient}
    return pd.DataFrame(columns).assign(step=range(1, len(rewards) + 1))


def test_a_steady_climb_has_no_fall_and_converges_when_nine_tenths_are_made():
    measures = stability(curve([0.0] * 20 + [1.0] * 20))
    assert (measures["steps"], measures["fall"], measures["accuracy"]) == (29, 0, 1)


def test_a_fall_is_measured_from_the_peak_before_it():
    assert stability(curve([0.2] * 10 + [0.9] * 10 + [0.5] * 10 + [1.0] * 10))["fall"] == pytest.approx(0.4)


@pytest.mark.parametrize(
    ("gain", "ci95", "claimed", "expected"),
    [
        (0.02, 0.01, 0.5, HOLDS),
        (0.0, 0.0, None, FAILS),
        (-0.02, 0.01, None, FAILS),
        (0.005, 0.01, 0.05, FAILS),
        (0.005, 0.01, 0.01, UNTESTABLE),
        (0.005, 0.01, None, UNTESTABLE),
        (0.5, float("nan"), None, UNTESTABLE),
    ],
)
def test_verdicts(gain, ci95, claimed, expected):
    assert verdict(gain, ci95, claimed) == expected


def test_a_difference_is_paired_by_seed():
    higher, lower = [1.0, 5.0, 9.5], [0.5, 4.0, 9.0]
    interval = stats.ttest_rel(higher, lower).confidence_interval()
    gain, ci95 = difference(pd.DataFrame({"fall": higher}), pd.DataFrame({"fall": lower}), "fall")
    assert (gain - ci95, gain + ci95) == pytest.approx(interval)


def test_each_factor_gets_its_own_effect():
    class Planted:
        def training(self, agent):
            cycle, conflict = FACTORIAL[agent]
            return pd.DataFrame(
                stability(curve([0.0] * 12, seed + 2 * cycle + 5 * conflict)) for seed in (1, 2)
            )

    effects = effects_table(Planted())
    assert list(effects["Peak gradient norm"]) == ["2.00", "5.00"]
    assert set(effects["Beyond the interval"]) == {"peak gradient norm up"}


def test_results_by_style_average_that_styles_opponents_and_seats(kuhn):
    scores = exact_scores(kuhn.game, kuhn.opponents, lambda _: kuhn.gto)
    expected = pd.DataFrame(scores.rows("gto", kuhn.opponents)).groupby("style")["chips_per_hand"].mean()
    found = by_style(kuhn, [Result("gto", 0, STANDARD, scores, kuhn)]).set_index("style")["chips_per_hand"]
    assert found.to_dict() == pytest.approx(expected.to_dict())


def test_held_out_opponents_follow_the_populations_rules(leduc):
    def build(**args):
        entry = {"style": "tight", "rule": "tight", "args": args}
        return held_out_population(
            leduc.suitless, EvaluationConfig(play="sampled", matches=2, held_out={"a": entry}).held_out
        )

    assert np.allclose(build(t=0.5).opponents[0].policy, leduc.suitless.policy("tight2"))
    with pytest.raises(SoulreadError, match=r"evaluation\.leduc_poker\.held_out\.a: "):
        build(t=2)
