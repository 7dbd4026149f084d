"""The agents of a workspace that change their play with what they see, ready to sit down."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import pandas as pd

from soulread.agents.budgeted import Budgeted, build_repertoire
from soulread.agents.config import BudgetedConfig
from soulread.agents.contenders import Entrant, Reading, Unchanging
from soulread.agents.language_model import Play, Tables, read_tables
from soulread.agents.readers import Bayes, ProfiledTables
from soulread.core.params import find_workspace, param
from soulread.games.sequence_form import Policy, realization_plan
from soulread.opponents.population import Population
from soulread.opponents.profiler import Profiler, load_profiler

READERS = ("bayes", "budgeted")


@dataclass(frozen=True, eq=False)
class Lineup:
    population: Population  # Suitless.

    @cached_property
    def language_models(self) -> dict[str, Path]:
        """Those of params.yaml that have been tabulated. Outside a workspace there are none."""
        game, workspace = self.population.game.name, find_workspace()
        if workspace is None:
            return {}
        entries = [
            e
            for key in ("untuned_agents", "trained_agents")
            for e in param(key, dict[str, dict], {}).values()
        ]
        names = [str(entry.get("name")) for entry in entries if entry.get("game") == game]
        paths = {name: workspace / "models" / game / "probabilities" / f"{name}.parquet" for name in names}
        return {name: path for name, path in paths.items() if path.is_file()}

    def probabilities(self, name: str) -> pd.DataFrame:
        """A language model's first run, in the usual wording."""
        return pd.read_parquet(self.language_models[name]).query("run == 0 and wording == 0")

    def tables(self, name: str) -> Tables:
        play = param(f"evaluation.{self.population.game.name}.play", Play)  # type: ignore[arg-type]
        return read_tables(self.population.game, self.probabilities(name), play)[0]

    @cached_property
    def length(self) -> int:
        return param(f"windows.{self.population.game.name}.lengths", list[int])[0]

    @cached_property
    def profiler(self) -> Profiler:
        folder = (find_workspace() or Path()) / "models" / self.population.game.name / "profilers"
        return load_profiler(folder / f"k{self.length}.safetensors")

    def fixed(self, policy: Policy) -> Entrant:
        return lambda _, matches: Unchanging(realization_plan(self.population.game.form, policy), matches)

    def entrant(self, name: str) -> Entrant:
        """A reader or a language model, or else one of the population's strategies."""
        population = self.population
        if name == "budgeted":
            config = param(f"fights.{population.game.name}.budgeted", BudgetedConfig)
            known = build_repertoire(population, config)
            return lambda seat, matches: Budgeted(population, known, config, self.length, seat, matches)
        if name == "bayes":
            return lambda seat, matches: Reading(Bayes(population, self.length), seat, matches)
        if name not in self.language_models:
            return self.fixed(population.policy(name))
        tables = self.tables(name)
        if not tables.reads_opponent:
            return self.fixed(tables.told(""))
        reader = ProfiledTables(population.game, self.profiler, tables.policies)
        return lambda seat, matches: Reading(reader, seat, matches)
