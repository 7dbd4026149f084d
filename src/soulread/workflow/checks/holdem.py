"""Checks on what hold'em training wrote: the hand log, the coach's transcript, matches and the PPO log."""

from pathlib import Path

import great_expectations.expectations as gxe
import numpy as np
import pandas as pd

from soulread.agents.holdem.actor_critic.config import SCALES, TIERS, PaperConfig
from soulread.agents.holdem.bots import BENCHMARKS
from soulread.agents.holdem.ppo.config import GROUPS, PpoConfig
from soulread.holdem.engine import MBB_PER_CHIP, STACK
from soulread.holdem.rules import DEFAULT_RULES, Rules
from soulread.training.actor_critic.log import ADVICE_TYPES, HAND_TYPES, MATCH_TYPES, PHASES
from soulread.workflow.checks.suite import Checks, always, check, check_shape

HOLDING = r"(?:[2-9TJQKA][cdhs]){2}"
LONGEST_PROMPT = 4000
MOST_MBB = STACK * MBB_PER_CHIP  # Under the default rules.

Runs = dict[str, PaperConfig]


def most_mbb(table: Rules) -> float:
    return table.stack * table.mbb_per_chip


def check_rows(dataset: str, frame: pd.DataFrame, rules: dict[str, pd.Series]) -> list[str]:
    """Each rule is true in a good row."""
    flagged = frame.assign(**{name: holds.astype(bool) for name, holds in rules.items()})
    return check(dataset, flagged, {name: always(name) for name in rules})


def _share_a_card(first: pd.Series, second: pd.Series) -> pd.Series:
    cards = [holding.str[start : start + 2] for holding in (first, second) for start in (0, 2)]
    return (cards[0] == cards[1]) | pd.concat([a == b for a in cards[:2] for b in cards[2:]], axis=1).any(
        axis=1
    )


def check_hands(log: pd.DataFrame, runs: Runs, table: Rules = DEFAULT_RULES) -> list[str]:
    dataset = "The hold'em hand log"
    lengths = {
        (run, phase): config.hands if phase == "train" else config.test.hands
        for run, config in runs.items()
        for phase in PHASES
    }
    passed = check_shape(dataset, log, sum(lengths.values()), HAND_TYPES)
    keys = [log["run"], log["phase"]]
    expected = pd.Series(lengths).reindex(pd.MultiIndex.from_arrays(keys)).to_numpy()
    level, showdown = log["tier"].map({tier: index for index, tier in enumerate(TIERS)}), log["showdown"] == 1
    rules = {
        "each run and phase has its share": log.groupby(keys)["hand"].transform("size") == expected,
        "no hand appears twice": ~log.duplicated(["run", "phase", "hand"]),
        "the tier is known and never falls": level == level.groupby(keys).cummax(),
        "seats are shared evenly": (2 * log["seat"] - 1).groupby(keys).transform("sum").abs() <= 1,
        "no more than a stack changes hands": log["chips"].abs() <= table.stack,
        "a hand ends in one way": log["showdown"] + log["folds"] + log["opponent_folds"] == 1,
        "whoever folds loses": showdown | (np.sign(log["chips"]) == log["opponent_folds"] - log["folds"]),
        "a raise before the flop enters the pot": log["raised_preflop"] <= log["entered"],
        "every bluff is a bet or raise": (log["bluffs"] >= 0) & (log["bluffs"] <= log["raises"]),
        "rewards are finite": np.isfinite(log["reward"]),
        "holdings are real cards": log["hole"].str.fullmatch(HOLDING)
        & (log["shown"].str.fullmatch(HOLDING) | ~showdown)
        & ~_share_a_card(log["hole"], log["shown"]),
        "no hidden card": showdown | (log["shown"] == ""),
    }
    return passed + check_rows(dataset, log, rules)


def check_advice(said: pd.DataFrame, runs: Runs) -> list[str]:
    dataset = "The coach's transcript"
    due = {
        (run, kind, hand)
        for run, config in runs.items()
        for kind, is_due in (("advice", config.asks_advice_after), ("score", config.scores_adherence_after))
        for hand in filter(is_due, range(1, config.hands + 1))
    }
    passed = check_shape(dataset, said, len(due), ADVICE_TYPES)
    if not due:
        return passed
    when = said[["run", "kind", "hand"]]
    low, high = (
        said["run"].map({run: SCALES[c.adherence.scale][end] for run, c in runs.items()}) for end in (0, 1)
    )
    rules = {
        "entries follow the schedule": when.apply(tuple, axis=1).isin(due) & ~when.duplicated(),
        "advice is never empty": (said["kind"] != "advice") | (said["reply"].str.strip() != ""),
        "prompt length": said["prompt"].str.len().between(1, LONGEST_PROMPT),
        "a model's reply has its cache key": (said["source"] == "model") == (said["key"].str.len() == 64),
        "scores are on the scale": ~said["scored"] | said["score"].between(low, high),
    }
    return passed + check_rows(dataset, said, rules)


def check_matches(matches: pd.DataFrame, runs: Runs, table: Rules = DEFAULT_RULES) -> list[str]:
    dataset = "The hold'em matches"
    passed = check_shape(dataset, matches, len(runs) * len(BENCHMARKS), MATCH_TYPES)
    rules = {
        "each run meets each bot once": matches["run"].isin(runs)
        & matches["opponent"].isin(BENCHMARKS)
        & ~matches.duplicated(["run", "opponent"]),
        "results are possible": (matches["mbb_per_hand"].abs() <= most_mbb(table))
        & matches["win_rate"].between(0, 1),
    }
    return passed + check_rows(dataset, matches, rules)


def check_experiment(folder: Path, runs: Runs, table: Rules = DEFAULT_RULES) -> dict[str, list[str]]:
    hands, advice, matches = (
        pd.read_parquet(folder / f"{name}.parquet") for name in ("hands", "advice", "matches")
    )
    return {
        "hands": check_hands(hands, runs, table),
        "advice": check_advice(advice, runs),
        "matches": check_matches(matches, runs, table),
    }


def check_league(log: pd.DataFrame, config: PpoConfig, table: Rules = DEFAULT_RULES) -> list[str]:
    dataset = "The PPO log"
    earnings = [f"mbb_{group}" for group in GROUPS if f"mbb_{group}" in log]  # A group may have no tables.
    floats = dict.fromkeys(["entropy", "kl", "clip_fraction", *earnings], "float64")
    passed = check_shape(dataset, log, config.rounds, {"hands": "int64", "promotions": "int64", **floats})
    between = gxe.ExpectColumnValuesToBeBetween
    checks: Checks = {
        "hands increase": gxe.ExpectColumnValuesToBeIncreasing(column="hands", strictly=True),
        "promotions are never undone": gxe.ExpectColumnValuesToBeIncreasing(column="promotions"),
        "entropy is possible": between(column="entropy", min_value=0, max_value=np.log(len(table.actions))),
        "updates did not diverge": between(column="kl", max_value=1),
        **{
            f"{name} is possible": between(column=name, min_value=-most_mbb(table), max_value=most_mbb(table))
            for name in earnings
        },
    }
    return passed + check(dataset, log, checks)
