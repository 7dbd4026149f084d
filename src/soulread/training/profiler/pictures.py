"""The profiler's confusion matrix, and a t-SNE map of its windows."""

import pandas as pd
from sklearn.manifold import TSNE
from sklearn.metrics import ConfusionMatrixDisplay

from soulread.core.files import StrPath
from soulread.core.plots import panels
from soulread.games.game import Game
from soulread.games.sequence_form import SEATS
from soulread.opponents.profiler import Profiler
from soulread.training.profiler.training import window_features

MAPPED_WINDOWS = 600
MOST_NUMBERED = 9  # With more styles, the figures would not fit in their cells.


def draw_confusion(path: StrPath, profiler: Profiler, reads: pd.DataFrame) -> None:
    with panels(path) as sheet:
        for seat in SEATS:
            axes = sheet.panel(f"Seat {seat}, last {profiler.length} hands", 3.5)
            rows = reads[reads["seat"] == seat]
            ConfusionMatrixDisplay.from_predictions(
                rows["style"].to_numpy(str),
                rows["read"].to_numpy(str),
                labels=profiler.styles,
                normalize="true",
                values_format=".2f",
                xticks_rotation="vertical",
                include_values=len(profiler.styles) <= MOST_NUMBERED,
                text_kw={"fontsize": 8},
                cmap="Blues",
                colorbar=False,
                im_kw={"vmin": 0, "vmax": 1},
                ax=axes,
            )
            axes.set(xlabel="Read", ylabel="True style", aspect="auto")


def draw_tsne(path: StrPath, game: Game, profiler: Profiler, reads: pd.DataFrame, seed: int) -> None:
    with panels(path) as sheet:
        for seat in SEATS:
            axes = sheet.panel(f"Seat {seat}: t-SNE of the last hidden layer", 3)
            rows = reads[reads["seat"] == seat].drop_duplicates("match").head(MAPPED_WINDOWS)
            hidden = profiler.last_hidden(seat, profiler.evidence(seat, window_features(game, seat, rows)))
            points = TSNE(perplexity=min(30, len(rows) / 3), max_iter=500, random_state=seed).fit_transform(
                hidden
            )
            for number, style in enumerate(profiler.styles):
                x, y = points[rows["style"] == style].T
                axes.scatter(x, y, s=7, alpha=0.8, color=f"C{number}")
                sheet.key(style, f"C{number}", dash="")
            axes.set(xticks=[], yticks=[])
