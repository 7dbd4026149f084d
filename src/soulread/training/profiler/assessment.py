"""How well a profiler does on matches that it never saw, beside the Bayes limit on the same windows."""

import numpy as np
import pandas as pd

from soulread.core.stats import mean_ci95
from soulread.games.sequence_form import SEATS
from soulread.games.visible import count_matrix
from soulread.opponents.population import Population
from soulread.opponents.posterior import log_likelihoods, style_posterior
from soulread.opponents.profiler import Profiler
from soulread.training.profiler.training import window_features


def read_test_windows(population: Population, profiler: Profiler, windows: pd.DataFrame) -> pd.DataFrame:
    """The test windows, with the profiler's `read` and `confidence` and the posterior's `bayes_read`."""
    game, parts = population.game, []
    test = windows[(windows["length"] == profiler.length) & (windows["split"] == "test")]
    for seat in SEATS:
        rows = test[test["seat"] == seat]
        evidence = profiler.evidence(seat, window_features(game, seat, rows))
        read, confidence = np.array(profiler.reads)[profiler.read_numbers(seat, evidence)].T
        summed = count_matrix(list(rows["hands"]), game.form.payoff.size) @ log_likelihoods(population, seat)
        bayes_read = np.array(population.styles)[style_posterior(population, summed).argmax(axis=1)]
        parts.append(rows.assign(read=read, confidence=confidence, bayes_read=bayes_read))
    return pd.concat(parts)


def full_windows(reads: pd.DataFrame) -> pd.DataFrame:
    return reads[reads["hands"].map(len) == reads["length"]]


def accuracy(reads: pd.DataFrame) -> pd.DataFrame:
    """Style accuracy on full windows, by what the observer plays. Intervals are across matches."""
    rows = full_windows(reads)
    rows = rows.assign(
        observer=np.where(rows["observer"] == "gto", "gto", "exploiters"),
        accuracy=rows["read"] == rows["style"],
        bayes_limit=rows["bayes_read"] == rows["style"],
    )
    records = []
    for (length, observer, seat), group in rows.groupby(["length", "observer", "seat"]):
        matches = group.groupby("match")[["accuracy", "bayes_limit"]].mean()
        matches["gap"] = matches["bayes_limit"] - matches["accuracy"]
        record = {"length": length, "observer": observer, "seat": seat, "windows": len(group)}
        for column in matches:
            record[column], record[f"{column}_ci95"] = mean_ci95(matches[column])
        records.append(record)
    return pd.DataFrame(records)


def calibration(reads: pd.DataFrame) -> pd.DataFrame:
    """How many windows of each true opponent get each read."""
    counts = reads.groupby(["seat", "read", "confidence", "opponent"]).size()
    return counts.reset_index(name="windows").rename(columns={"read": "style"})
