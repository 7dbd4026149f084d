"""What has been trained for one game, in a workspace or for the package: its profiler and language models."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import pandas as pd

from soulread.agents.config import EvaluationConfig, language_models
from soulread.agents.fixed import Fixed
from soulread.agents.language_model import Tables, read_tables
from soulread.agents.parquet import column_names, read_parquet
from soulread.agents.protocol import Agent
from soulread.agents.readers import ProfiledTables
from soulread.core.errors import SoulreadError
from soulread.core.packaged import PACKAGED, provenance
from soulread.core.params import find_workspace, param
from soulread.games.game import Game
from soulread.games.specs import SPECS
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
    """The workspace's own."""

    game: Game  # Suitless.

    @cached_property
    def folder(self) -> Path:
        return (find_workspace() or Path()) / "models" / self.game.name

    @cached_property
    def language_models(self) -> dict[str, Path]:
        """Those that are told a style, or nothing."""
        return {
            name: path for name, path in self.tabulated.items() if TENDENCIES[0] not in column_names(path)
        }

    @cached_property
    def open_models(self) -> dict[str, pd.DataFrame]:
        """The tables of those that are told tendencies."""
        return {
            name: read_parquet(path)
            for name, path in self.tabulated.items()
            if name not in self.language_models
        }

    @cached_property
    def tabulated(self) -> dict[str, Path]:
        """The models of params.yaml that have been tabulated. Outside a workspace there are none."""
        names = language_models(self.game.name) if find_workspace() else []
        paths = {name: self.folder / "probabilities" / f"{name}.parquet" for name in names}
        return {name: path for name, path in paths.items() if path.is_file()}

    def probabilities(self, name: str) -> pd.DataFrame:
        """A language model's first run, in the usual wording."""
        return read_parquet(self.language_models[name]).query("run == 0 and wording == 0")

    def tables(self, name: str) -> Tables:
        return read_tables(self.game, self.probabilities(name), EvaluationConfig.of(self.game.name).play)[0]

    @cached_property
    def length(self) -> int:
        """The hands that a reader remembers."""
        return WindowsConfig.of(self.game.name).lengths[0]

    @cached_property
    def profiler_path(self) -> Path:
        return self.folder / "profilers" / f"k{self.length}.safetensors"

    @cached_property
    def profiler(self) -> Profiler:
        if not self.profiler_path.is_file():
            raise SoulreadError(
                f"This agent needs a profiler. Run `dvc repro profiler@{self.game.name}` in a workspace."
            )
        return load_profiler(self.profiler_path)

    @property
    def prompt(self) -> str:
        """The `llm.prompt` in which its language models were asked."""
        return param("llm.prompt", str)

    def agent(self, name: str) -> Agent:
        return table_agent(self.game, self.tables(name), lambda: self.profiler)


class Packaged(Trained):
    """Those that come with the package. Their params are the ones that they were trained with."""

    @cached_property
    def folder(self) -> Path:
        return PACKAGED / self.game.spec.game_string

    @cached_property
    def tabulated(self) -> dict[str, Path]:
        if self.game.spec.game_string not in SPECS:  # Any other may be any text.
            return {}
        paths = sorted((self.folder / "probabilities").glob("*.parquet"), key=lambda path: path.stem)
        return {path.stem: path for path in paths}

    @cached_property
    def length(self) -> int:
        return provenance(self.folder)["params"]["windows"][self.folder.name]["lengths"][0]

    @property
    def prompt(self) -> str:
        return provenance(self.folder)["params"]["llm"]["prompt"]


def model_sources(*sources: Trained) -> dict[str, Trained]:
    """Each language model's name, with the first of `sources` that has it."""
    found: dict[str, Trained] = {}
    for source in sources:
        taken = set(map(str.lower, found))
        names = (*source.language_models, *source.open_models)
        found |= {name: source for name in names if name.lower() not in taken}
    return found
