"""Great Expectations on the profiler's windows."""

import pandas as pd

from soulread.core.files import write_json
from soulread.training.profiler.config import WindowsConfig
from soulread.workflow.checks.windows import check_windows
from stages import run
from stages._paths import data, reports
from stages._population import suitless_population


def main(game: str) -> None:
    windows = pd.read_parquet(data(game, "windows.parquet"))
    passed = check_windows(suitless_population(game), windows, WindowsConfig.of(game))
    write_json(reports(game, "checks", "windows.json"), {"windows": passed})


if __name__ == "__main__":
    run(main, recorded=False)
