"""The paper's claims, each as a comparison that the study can make."""

from typing import NamedTuple

import pandas as pd

from soulread.core.stats import mean_ci95
from soulread.reporting.report.holdem import number


class Claim(NamedTuple):
    """In the paper, `measure` is higher for the condition `higher` than for `lower`."""

    text: str
    measure: str
    higher: str
    lower: str
    paper: str


CLAIMS = (
    Claim("w_b = 2 wins more hands than no bluff reward", "win_rate", "bluff-2", "bluff-0", "80.5 / 59.1"),
    Claim("w_b = 2 wins more hands than 1", "win_rate", "bluff-2", "bluff-1", "80.5 / 65.2"),
    Claim("w_b = 2 wins more hands than 2.5", "win_rate", "bluff-2", "bluff-2_5", "80.5 / 63.4"),
    Claim("The bluff reward makes it bluff more", "bluff_frequency", "bluff-2", "bluff-0", "6.7 / near 0"),
    Claim("The bluff reward makes bluffs succeed", "bluff_success", "bluff-2", "bluff-0", "20.9 / 2.4"),
    Claim("The opponent model wins more hands", "win_rate", "bluff-2", "no-opponent-model", "80.5 / 43.0"),
    Claim("It makes bluffs succeed", "bluff_success", "bluff-2", "no-opponent-model", "20.9 / 1.3"),
    Claim("The curriculum beats the weak tier alone", "win_rate", "bluff-1", "static-weak", "65.2 / 22.1"),
    Claim("It beats the medium tier alone", "win_rate", "bluff-1", "static-medium", "65.2 / 34.9"),
    Claim("It beats the strong tier alone", "win_rate", "bluff-1", "static-strong", "65.2 / 52.4"),
    Claim("A model's advice wins more hands", "win_rate", "coach-model", "bluff-1", "70.5 / 65.2"),
    Claim("Advice makes bluffs succeed", "bluff_success", "coach-model", "bluff-1", "87.0 / 0.6"),
    Claim("AFq is higher without advice", "AFq", "bluff-1", "coach-model", "80 / 27"),
    Claim("The adherence reward loses hands", "win_rate", "coach-model", "adherence-model", "70.5 / 66.8"),
    Claim("It stops the bluffing", "bluff_frequency", "coach-model", "adherence-model", "some / 0"),
    Claim("Control: rules win more hands than no coach", "win_rate", "coach-rules", "bluff-1", ""),
    Claim("Control: rules beat their own shuffle", "win_rate", "coach-rules", "coach-rules-shuffled", ""),
    Claim("Control: the model beats its own shuffle", "win_rate", "coach-model", "coach-model-shuffled", ""),
)


def across_seeds(values: pd.Series, digits: int = 0) -> str:
    known = values.dropna()
    return number(*mean_ci95(known), digits) if len(known) else number(float("nan"))


def verdict(differences: pd.Series) -> str:
    if differences.count() < 2:
        return "too few runs"
    if (differences.dropna() == 0).all():
        return "untested"
    mean, ci95 = mean_ci95(differences.dropna())
    return "holds" if mean > ci95 else "reversed" if mean < -ci95 else "not shown"


def claims_table(test: pd.DataFrame) -> pd.DataFrame:
    """`test` has a row for each run and seed. Differences are paired by seed."""
    by_seed, rows = test.set_index(["run", "seed"]).sort_index(), []
    for claim in CLAIMS:
        if claim.higher in by_seed.index and claim.lower in by_seed.index:
            higher, lower = by_seed.loc[claim.higher], by_seed.loc[claim.lower]
            gain = higher[claim.measure] - lower[claim.measure]
            rows.append(
                [
                    claim.text,
                    claim.paper,
                    " / ".join(number(side[claim.measure].mean(), digits=1) for side in (higher, lower)),
                    across_seeds(gain, 1),
                    verdict(gain),
                    across_seeds(higher["mbb_per_hand"] - lower["mbb_per_hand"]),
                ]
            )
    return pd.DataFrame(
        rows, columns=["Claim", "Paper (%)", "Here (%)", "Difference", "Verdict", "Difference in mbb"]
    )
