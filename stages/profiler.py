"""Train and assess a profiler for each window length."""

import pandas as pd

from soulread.core.files import write_csv
from soulread.core.jobs import training_job
from soulread.core.params import param
from soulread.core.seeds import derive_seed
from soulread.opponents.profiler import save_profiler
from soulread.training.profiler.assessment import accuracy, calibration, full_windows, read_test_windows
from soulread.training.profiler.config import ProfilerConfig, WindowsConfig
from soulread.training.profiler.pictures import draw_confusion, draw_tsne
from soulread.training.profiler.training import train_profiler
from stages import run
from stages._paths import data, models, reports
from stages._population import suitless_population


def main(game: str) -> None:
    population, windows = suitless_population(game), pd.read_parquet(data(game, "windows.parquet"))
    config, seed = ProfilerConfig.of(game), param("seed", int)
    lengths = WindowsConfig.of(game).lengths
    params = {"seed": seed, "game": game, "profiler": config, "lengths": lengths}
    inputs = data(game, "opponents"), data(game, "windows.parquet")
    with training_job(f"profiler@{game}", __file__, params, inputs) as job:
        profilers = [train_profiler(population, windows, length, config, seed, job) for length in lengths]
        for profiler in profilers:
            save_profiler(models(game, "profilers", f"k{profiler.length}.safetensors"), profiler)

        reads = [read_test_windows(population, profiler, windows) for profiler in profilers]
        scores = accuracy(pd.concat(reads))
        write_csv(reports(game, "profiler", "accuracy.csv"), scores)
        job.tracker.table("accuracy", scores)
        write_csv(reports(game, "profiler", "calibration.csv"), calibration(reads[0]))
        shown = full_windows(reads[0]).query("observer == 'gto'")
        draw_confusion(reports(game, "profiler", "confusion.png"), profilers[0], shown)
        draw_tsne(
            reports(game, "profiler", "tsne.png"), population.game, profilers[0], shown, derive_seed(seed)
        )


if __name__ == "__main__":
    run(main)
