"""What a workspace has trained for one game: its profiler, and its language models as tables."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import pandas as pd
from pyarrow.parquet import read_schema

from soulread.agents.config import EvaluationConfig, language_models
from soulread.agents.fixed import Fixed
from soulread.agents.language_model import Tables, read_tables
from soulread.agents.protocol import Agent
from soulread.agents.readers import ProfiledTables
from soulread.core.errors import SoulreadError
from soulread.core.params import find_workspace
from soulread.games.game import Game
from soulread.opponents.config import WindowsConfig
from soulread.opponents.profiler import Profiler, load_profiler
from soulread.opponents.tendencies import TENDENCIES


def table_agent(game: Game, tables: Tables, profiler: Callable[[], Profiler]) -> Agent:
    """A model that is told of its opponent plays the table that goes with the profiler's read."""
    return (
        ProfiledTables(game, profiler(), tables.policies)
        if tables.reads_opponent
        else Fixed(game, tables.told(""))
    )


@dataclass(frozen=True, eq=False)
class Trained:
    game: Game  # Suitless.

    @cached_property
    def folder(self) -> Path:
        return (find_workspace() or Path()) / "models" / self.game.name

    @cached_property
    def language_models(self) -> dict[str, Path]:
        """Those that are told a style, or nothing."""
        return {name: path for name, path in self._tabulated.items() if name not in self.open_models}

    @cached_property
    def open_models(self) -> dict[str, pd.DataFrame]:
        """The tables of those that are told tendencies."""
        is_open = {name: TENDENCIES[0] in read_schema(path).names for name, path in self._tabulated.items()}
        return {name: pd.read_parquet(path) for name, path in self._tabulated.items() if is_open[name]}

    @cached_property
    def _tabulated(self) -> dict[str, Path]:
        """The models of params.yaml that have been tabulated. Outside a workspace there are none."""
        names = language_models(self.game.name) if find_workspace() else []
        paths = {name: self.folder / "probabilities" / f"{name}.parquet" for name in names}
        return {name: path for name, path in paths.items() if path.is_file()}

    def probabilities(self, name: str) -> pd.DataFrame:
        """A language model's first run, in the usual wording."""
        return pd.read_parquet(self.language_models[name]).query("run == 0 and wording == 0")

    def tables(self, name: str) -> Tables:
        return read_tables(self.game, self.probabilities(name), EvaluationConfig.of(self.game.name).play)[0]

    @cached_property
    def length(self) -> int:
        """The hands that a reader remembers."""
        return WindowsConfig.of(self.game.name).lengths[0]

    @cached_property
    def profiler(self) -> Profiler:
        path = self.folder / "profilers" / f"k{self.length}.safetensors"
        if not path.is_file():
            raise SoulreadError(
                f"This agent needs a profiler. Run `dvc repro profiler@{self.game.name}` in a workspace."
            )
        return load_profiler(path)

    def agent(self, name: str) -> Agent:
        return table_agent(self.game, self.tables(name), lambda: self.profiler)
