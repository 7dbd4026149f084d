"""GOE-LLM's claims, each as a comparison that the study can make."""

from collections.abc import Iterator
from typing import NamedTuple

import pandas as pd

from soulread.core.stats import mean_ci95
from soulread.reporting.pages.blocks import with_interval
from soulread.reporting.report import published
from soulread.reporting.study.goe_runs import GameStudy, difference

HOLDS, FAILS, UNTESTABLE = "holds", "does not hold", "not testable at this size"
NO_VALID_REPLY = "not testable"
DIGITS = {"steps": 0, "peak_gradient": 2}
NEED_LARGER_MODELS = (
    "Untuned, only a 7B model gains from being told the style",
    "A 7B model suffers less from a cycle than a 1.5B one",
)


class Claim(NamedTuple):
    """In the paper, `measure` is higher for the agent `higher` than for `lower`."""

    text: str
    measure: str  # Chips against `all`, `seen` or `unseen` styles, `sampled` chips, or one of `stability`.
    higher: str
    lower: str
    paper: tuple[float, float] | None = None


CLAIMS = {
    "kuhn_poker": (
        Claim("It earns more than an equilibrium", "all", "goe-llm", "gto"),
        Claim("The same, if it samples its action", "sampled", "goe-llm", "gto"),
        Claim("It earns more than the untuned model", "all", "goe-llm", "llm"),
        Claim("It earns more than that model told the style", "all", "goe-llm", "llm-om"),
        Claim("It earns more than a larger untuned model with examples", "all", "goe-llm", "llm-large"),
        Claim("It earns more than the larger one told the style", "all", "goe-llm", "llm-large-om"),
        Claim("It earns more than training on the equilibrium", "all", "goe-llm", "gto-llm"),
        Claim("The same, if both sample their actions", "sampled", "goe-llm", "gto-llm"),
        Claim("On unseen styles it beats an equilibrium", "unseen", "goe-llm", "gto"),
        Claim("On unseen styles the mixture beats the equilibrium's data", "unseen", "goe-llm", "gto-llm"),
        Claim("On unseen styles the profiler helps", "unseen", "goe-llm", "goe-llm-no-profiler"),
        Claim("A cycle makes the reward fall back further", "fall", "goe-llm-ntdc", "goe-llm"),
        Claim("A cycle raises the peak gradient norm", "peak_gradient", "goe-llm-ntdc", "goe-llm"),
        Claim("A cycle delays convergence", "steps", "goe-llm-ntdc", "goe-llm", (40, 25)),
        Claim("A cycle costs chips", "all", "goe-llm", "goe-llm-ntdc"),
        Claim("The equilibrium's data converges soonest", "steps", "goe-llm", "gto-llm"),
        Claim("A larger model earns more", "all", "goe-llm-larger", "goe-llm"),
        Claim("Control: it earns more than ignoring the opponent", "all", "goe-llm", "best-blind"),
    ),
    "leduc_poker": (
        Claim("It earns more than the untuned model", "all", "goe-llm", "llm"),
        Claim("It earns more than that model told the style", "all", "goe-llm", "llm-om"),
        Claim("Control: it earns more than an equilibrium", "all", "goe-llm", "gto"),
    ),
}


def verdict(gain: float, ci95: float, claimed: float | None = None) -> str:
    """A claim fails if the interval rules out any gain, or holds both zero and none as large as claimed."""
    if gain > ci95:
        return HOLDS
    return FAILS if gain + ci95 <= 0 or (claimed is not None and gain + ci95 < claimed) else UNTESTABLE


def _runs(study: GameStudy, agent: str, measure: str) -> tuple[pd.DataFrame, str]:
    if measure == "all":
        return study.chips(agent), "chips_per_hand"
    if measure == "sampled":
        return study.playing(agent, "sampled"), "chips_per_hand"
    if measure in ("seen", "unseen"):
        return study.against(agent, study.styles(seen=measure == "seen")), "chips_per_hand"
    return study.training(agent), measure


def _in_paper(claim: Claim, game: str) -> tuple[float, float] | None:
    chips = published.CHIPS[game]
    if claim.measure in ("all", "sampled") and {claim.higher, claim.lower} <= chips.keys():
        return sum(chips[claim.higher]) / 2, sum(chips[claim.lower]) / 2
    return claim.paper


def _comparisons(study: GameStudy) -> Iterator[list[str]]:
    for claim in CLAIMS[study.game]:
        if {claim.higher, claim.lower} <= set(study.agents):
            (higher, column), (lower, _) = (_runs(study, a, claim.measure) for a in claim[2:4])
            gain, ci95 = difference(higher, lower, column)
            paper, digits = _in_paper(claim, study.game), DIGITS.get(column, 3)
            found = verdict(gain, ci95, paper[0] - paper[1] if paper else None)
            yield [
                claim.text,
                f"`{claim.higher}` / `{claim.lower}`",
                " / ".join(f"{figure:.{digits}f}" for figure in paper or ()),
                " / ".join(f"{side[column].mean():.{digits}f}" for side in (higher, lower)),
                with_interval(gain, ci95, digits),
                NO_VALID_REPLY if found == HOLDS and claim.lower in study.mostly_invalid else found,
            ]


def _single_figures(study: GameStudy) -> Iterator[list[str]]:
    runs = study.training("goe-llm")
    first, last = runs["first_entropy"], runs["last_entropy"]
    fall = mean_ci95(first - last)
    here = f"{first.mean():.3f} / {last.mean():.3f}"
    yield ["Entropy falls in training", "`goe-llm`", "", here, with_interval(*fall), verdict(*fall)]
    # Most of the paper's entropy is in its free reasoning text, which a reply here does not have.
    yield ["Entropy stays above 0.4", "`goe-llm`", "0.4", f"{last.mean():.3f}", "", UNTESTABLE]

    accuracy = pd.read_csv(study.reports / study.game / "profiler" / "accuracy.csv")
    usual = accuracy[accuracy["length"] == study.settings.windows[study.game].lengths[0]]
    best, claimed = usual.loc[usual["accuracy"].idxmax()], published.PROFILER_ACCURACY
    margin = best["accuracy"] - claimed, best["accuracy_ci95"]
    figures = [f"{claimed:.3f}", f"{best['accuracy']:.3f}", with_interval(*margin)]
    yield ["The profiler is right 96% of the time", "Its best seat and observer", *figures, verdict(*margin)]

    if (fewest := accuracy["length"].min()) < best["length"]:
        short = accuracy.set_index(["length", "observer", "seat"]).loc[fewest, best["observer"], best["seat"]]
        # The two share their matches, so their intervals are added.
        gain = best["accuracy"] - short["accuracy"], best["accuracy_ci95"] + short["accuracy_ci95"]
        windows, here = (
            f"{best['length']} / {fewest} hands",
            f"{best['accuracy']:.3f} / {short['accuracy']:.3f}",
        )
        yield ["More hands tell styles apart better", windows, "", here, with_interval(*gain), verdict(*gain)]

    for text in NEED_LARGER_MODELS:
        yield [text, "", "", "", "", UNTESTABLE]


def claims_table(study: GameStudy) -> pd.DataFrame:
    rows = [*_comparisons(study), *(_single_figures(study) if study.game == "kuhn_poker" else ())]
    return pd.DataFrame(rows, columns=["Claim", "Compares", "Paper", "Here", "Difference", "Verdict"])
