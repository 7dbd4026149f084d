"""Fit the paper's MLP (its Table 6) with scikit-learn."""

import warnings
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

from soulread.core.errors import SoulreadError
from soulread.core.jobs import UNRECORDED, Job
from soulread.core.progress import progress
from soulread.core.seeds import derive_seed
from soulread.games.game import Game
from soulread.games.sequence_form import SEATS
from soulread.games.visible import count_matrix, hand_features
from soulread.opponents.population import Population
from soulread.opponents.profiler import Layers, Profiler
from soulread.training.profiler.config import ProfilerConfig


def window_features(game: Game, seat: int, windows: pd.DataFrame) -> csr_array:
    return count_matrix(list(windows["features"]), hand_features(game, seat).shape[1])


def train_profiler(
    population: Population,
    windows: pd.DataFrame,
    length: int,
    config: ProfilerConfig,
    seed: int,
    job: Job = UNRECORDED,
) -> Profiler:
    layers = []
    for seat in progress(SEATS, f"Profiler, k={length}"):
        rows = windows[
            (windows["length"] == length) & (windows["seat"] == seat) & (windows["split"] == "train")
        ]
        labels = pd.Categorical(rows["style"], population.styles).codes
        if len(np.unique(labels)) < max(2, len(population.styles)):
            raise SoulreadError(
                "The profiler needs two or more styles, and windows of each: raise `matches`."
            )
        features = window_features(population.game, seat, rows).toarray()
        name, fit_seed = f"k{length} seat {seat}", derive_seed(seed, "profiler", length, seat)
        fitted = job.checkpoints.once(name, partial(_fit, features, labels, config, fit_seed))
        job.tracker.curves(name, fitted["curve"], x="epoch")
        layers.append([(weight, bias) for weight, bias in fitted["layers"]])
    return Profiler(length, population.styles, config.confidence, tuple(layers))


def _fit(features: np.ndarray, labels: np.ndarray, config: ProfilerConfig, seed: int) -> dict[str, Any]:
    mlp = fit_mlp(features, labels, config, seed)
    curve = [
        {"epoch": epoch, "loss": float(loss), "validation_accuracy": float(accuracy)}
        for epoch, (loss, accuracy) in enumerate(zip(mlp.loss_curve_, mlp.validation_scores_, strict=True), 1)
    ]
    return {"layers": as_layers(mlp), "curve": curve}


def fit_mlp(features: np.ndarray, labels: np.ndarray, config: ProfilerConfig, seed: int) -> MLPClassifier:
    mlp = MLPClassifier(
        hidden_layer_sizes=config.hidden_layers,
        alpha=config.l2,
        batch_size=config.batch,
        learning_rate_init=config.learning_rate,
        max_iter=config.max_epochs,
        early_stopping=True,
        n_iter_no_change=config.patience,
        random_state=seed,
    )
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        # scikit-learn answers Ctrl-C with this warning and a half-trained model, which DVC would keep.
        warnings.filterwarnings("error", "Training interrupted")
        return mlp.fit(features, labels)


def as_layers(mlp: MLPClassifier) -> Layers:
    layers = list(zip(mlp.coefs_, mlp.intercepts_, strict=True))
    if mlp.n_outputs_ == 1:
        # Two classes share one logistic output, which is a softmax against 0.
        weight, bias = layers[-1]
        layers[-1] = (np.pad(weight, ((0, 0), (1, 0))), np.pad(bias, (1, 0)))
    return layers
