"""The windows of hands that the profiler learns from."""

from soulread.core.files import write_parquet
from soulread.core.params import param
from soulread.training.profiler.config import WindowsConfig
from soulread.training.profiler.windows import play_windows
from stages import run
from stages._paths import data
from stages._population import suitless_population


def main(game: str) -> None:
    config = WindowsConfig.of(game)
    windows = play_windows(suitless_population(game), config, param("seed", int))
    write_parquet(data(game, "windows.parquet"), windows)


if __name__ == "__main__":
    run(main)
