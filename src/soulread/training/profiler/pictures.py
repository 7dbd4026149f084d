"""The profiler's confusion matrix, and a t-SNE map of its windows."""

import pandas as pd
from sklearn.manifold import TSNE
from sklearn.metrics import ConfusionMatrixDisplay

from soulread.core.files import StrPath
from soulread.core.plots import figure
from soulread.games.game import Game
from soulread.games.sequence_form import SEATS
from soulread.opponents.profiler import Profiler
from soulread.training.profiler.training import window_features

MAPPED_WINDOWS = 600


def draw_confusion(path: StrPath, profiler: Profiler, reads: pd.DataFrame) -> None:
    with figure(path, 9, 4) as canvas:
        for seat, axes in zip(SEATS, canvas.subplots(1, 2), strict=True):
            rows = reads[reads["seat"] == seat]
            ConfusionMatrixDisplay.from_predictions(
                rows["style"].to_numpy(str),
                rows["read"].to_numpy(str),
                labels=profiler.styles,
                normalize="true",
                values_format=".2f",
                xticks_rotation=30,
                cmap="Blues",
                colorbar=False,
                im_kw={"vmin": 0, "vmax": 1},
                ax=axes,
            )
            axes.set(title=f"Seat {seat}, last {profiler.length} hands", xlabel="Read", ylabel="True style")


def draw_tsne(path: StrPath, game: Game, profiler: Profiler, reads: pd.DataFrame, seed: int) -> None:
    with figure(path, 9, 4) as canvas:
        for seat, axes in zip(SEATS, canvas.subplots(1, 2), strict=True):
            rows = reads[reads["seat"] == seat].drop_duplicates("match").head(MAPPED_WINDOWS)
            hidden = profiler.last_hidden(seat, profiler.evidence(seat, window_features(game, seat, rows)))
            points = TSNE(perplexity=min(30, len(rows) / 3), max_iter=500, random_state=seed).fit_transform(
                hidden
            )
            for style in profiler.styles:
                axes.scatter(*points[rows["style"] == style].T, s=9, alpha=0.8, label=style)
            axes.set(title=f"Seat {seat}: t-SNE of the last hidden layer", xticks=[], yticks=[])
        canvas.legend(*axes.get_legend_handles_labels(), loc="outside right center", markerscale=2)
