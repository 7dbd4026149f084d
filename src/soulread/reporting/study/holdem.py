"""docs/holdem-study.md, from the reports of the `study` preset."""

from pathlib import Path

import pandas as pd

from soulread.reporting.pages.markdown import paragraph, table
from soulread.reporting.report.holdem import (
    cross_play_table,
    exploit_table,
    match_table,
    number,
    prediction_table,
)
from soulread.reporting.study.commit import at_commit
from soulread.reporting.study.holdem_claims import across_seeds, claims_table

PAPER_WIN_RATES = {
    "bluff-0": 59.1,
    "bluff-0_5": 63.9,
    "bluff-1": 65.2,
    "bluff-1_5": 78.1,
    "bluff-2": 80.5,
    "bluff-2_5": 63.4,
    "no-opponent-model": 43.0,
    "static-weak": 22.1,
    "static-medium": 34.9,
    "static-strong": 52.4,
    "coach-model": 70.5,
    "adherence-model": 66.8,
}

PAGE = """# The hold'em study

What each part of *Bluffing with Precision* (Kothari and Gao) is worth in chips, and how the PPO agent
compares. [holdem.md](holdem.md) defines the agents and measures. The figures come from
`soulread preset study && dvc repro` on one processor core, {commit}; later commits may give others.
`soulread export-docs` writes this page, and names the commit that is checked out.
Results are in mbb a hand or percentages, and ± is a 95% interval.

## The trained agents

One training seed each. `paper` has w_b = 2 and the opponent model, as the paper's best does.

{agents}

## The paper's claims

Each condition of `presets/study.yaml` trains for {hands:,} hands on each of {seeds} seeds, and then plays the
paper's test against an opponent that starts as the w_b = 2 agent and goes on learning. From here on,
intervals are across seeds.

{summary}

- A claim *holds* or is *reversed* if the interval of the difference, paired by seed, excludes zero. Nothing
  corrects for the number of comparisons, so about one in twenty would do so by chance.
- *Not shown* is no proof of no effect: see how wide the intervals are.
- *Untested* means that the switch changed nothing, as when none of the model's adherence scores is a number.
- The coach is a small local model, where the paper's was Mistral Medium. A shuffle tells little where a coach
  repeats itself. The last table shows what each one said.
- The paper's bluff frequency and AFq are from training. All of ours in this table are from the test.

{claims}

## Each condition in the paper's test

`bluff-2` starts against a copy of itself. The paper's "w_b = 2 checkpoint" may also mean the strong opponent
of that run, so the *rival* columns test against that one. Where that run never reached the strong tier, the
rival starts untrained. *Bluffs won* leaves out the seeds that never bluffed. Adherence is paid only on a
loss, except in `adherence-always`, so on a scale with no negative scores it is a reward for losing.

{tests}

## Each condition against the bots

{bots}

## Each condition in training

*Predicted* is the opponent model's accuracy, and *commonest* that of guessing the commonest legal action.

{training}

## What the coaches said

Pieces of advice over all seeds, by keyword. One piece may have several themes. A score is *unusable* if the
model's reply was not a number, or if the advice gave no direction to compute one from.

{advice}
"""


def _read(seeds: list[Path], name: str) -> pd.DataFrame:
    return pd.concat(pd.read_csv(seed / name).assign(seed=seed.name) for seed in seeds).reset_index(drop=True)


def _column(rows: pd.DataFrame, measure: str, digits: int = 0) -> pd.Series:
    return rows.groupby("run", sort=False)[measure].agg(across_seeds, digits)


def _by_condition(columns: dict[str, pd.Series]) -> pd.DataFrame:
    return pd.concat(columns, axis=1).fillna("").rename_axis("Condition").reset_index()


def _tests(test: pd.DataFrame, rival: pd.DataFrame) -> pd.DataFrame:
    won = _column(test, "win_rate", 1)
    return _by_condition(
        {
            "Won (%)": won,
            "Paper": won.index.to_series().map(lambda run: str(PAPER_WIN_RATES.get(run, ""))),
            "mbb": _column(test, "mbb_per_hand"),
            "Bluffs (%)": _column(test, "bluff_frequency", 1),
            "Bluffs won (%)": _column(test, "bluff_success", 1),
            "Rival: won (%)": _column(rival, "win_rate", 1),
            "Rival: mbb": _column(rival, "mbb_per_hand"),
        }
    )


def _bots(matches: pd.DataFrame) -> pd.DataFrame:
    columns = {bot: _column(rows, "mbb_per_hand") for bot, rows in matches.groupby("opponent", sort=False)}
    against = matches.query("opponent == 'equity-bot'").eval("won = 100 * win_rate")
    return _by_condition(columns | {"Hands won from equity-bot (%)": _column(against, "won", 1)})


def _training(phases: pd.DataFrame) -> pd.DataFrame:
    training = phases.query("phase == 'train'")
    return _by_condition(
        {
            "Runs that met strong": (phases["phase"] == "strong").groupby(phases["run"], sort=False).sum(),
            **{name: _column(training, name) for name in ("VPIP", "PFR", "AFq", "WTSD")},
            "Predicted (%)": _column(training, "model_accuracy", 1),
            "Commonest (%)": _column(training, "baseline_accuracy", 1),
        }
    )


def _advice(advice: pd.DataFrame) -> pd.DataFrame:
    rows = []
    for run, said in advice.groupby("run", sort=False):
        total = said.drop(columns=["run", "seed", "mean_score"]).sum().astype(int)
        themes = total.drop(["advice", "scores", "unscored"]).sort_values(ascending=False, kind="stable")
        rows.append(
            {
                "Condition": run,
                "Pieces": total["advice"],
                "Themes": ", ".join(f"{theme} {count}" for theme, count in themes.items() if count),
                "Scores": number(total["scores"]),
                "Unusable": number(total["unscored"]),
                "Mean score": across_seeds(said["mean_score"], 2),
            }
        )
    return pd.DataFrame(rows)


def _summary(claims: pd.DataFrame, test: pd.DataFrame, matches: pd.DataFrame) -> str:
    verdicts = claims.loc[claims["Paper (%)"] != "", "Verdict"].value_counts()
    best = test.groupby("run")["win_rate"].mean().idxmax()
    against = matches.query("opponent == 'equity-bot'")
    return (
        f"The paper's claims: {', '.join(f'{name} {count}' for name, count in verdicts.items())}. "
        f"The highest win rate in the test is {_column(test, 'win_rate', 1)[best]}% (`{best}`), against the "
        f"paper's 80.5%. {(against['mbb_per_hand'] < 0).sum()} of the {len(against)} runs lost chips to "
        f"`equity-bot`, while winning up to {against['win_rate'].max():.0%} of the hands."
    )


def finished_seeds(reports: Path) -> list[Path]:
    return sorted(file.parent for file in reports.glob("holdem/study/seed-*/phases.csv"))


def markdown(reports: Path) -> str:
    folder, seeds = reports / "holdem", finished_seeds(reports)
    phases = _read(seeds, "phases.csv")
    test, rival = (phases[phases["phase"] == phase] for phase in ("test", "rival"))
    agents = [read(folder) for read in (match_table, cross_play_table, exploit_table, prediction_table)]
    claims, matches = claims_table(test), _read(seeds, "bots.csv")
    return PAGE.format(
        commit=at_commit(reports.parent),
        agents="\n\n".join(f"{paragraph(each.caption)}\n\n{table(each.frame)}" for each in agents),
        hands=phases.query("phase == 'train'")["hands"].max(),
        seeds=len(seeds),
        summary=paragraph(_summary(claims, test, matches)),
        claims=table(claims),
        tests=table(_tests(test, rival)),
        bots=table(_bots(matches)),
        training=table(_training(phases)),
        advice=table(_advice(_read(seeds, "advice.csv"))),
    )
