"""The whole of params.yaml, checked before the first stage so that a slip costs no training time."""

from typing import Self

from pydantic import NonNegativeFloat, model_validator

from soulread.agents.config import FightConfig
from soulread.arena.config import YARDSTICKS, EvaluationConfig
from soulread.arena.holdem.config import HoldemConfig
from soulread.core.errors import unknown
from soulread.core.params import PARAMS_FILE, Config, Name, params_path, read_yaml, validate
from soulread.games.config import GameName, SolverConfig
from soulread.opponents.config import PopulationConfig
from soulread.settings.schedules import ScheduleConfig
from soulread.training.goe_llm.config import (
    LanguageModelConfig,
    MixtureConfig,
    RecipeConfig,
    StyleConfig,
    TrainedAgentConfig,
    UntunedAgentConfig,
    VerlConfig,
)
from soulread.training.profiler.config import ProfilerConfig, WindowsConfig


class Settings(Config):
    preset: Name
    seed: int
    games: list[GameName]
    solver: dict[GameName, SolverConfig]
    population: dict[GameName, PopulationConfig]
    styles: dict[GameName, dict[Name, StyleConfig]]
    windows: dict[GameName, WindowsConfig]
    profiler: dict[GameName, ProfilerConfig]
    counter_tolerance: NonNegativeFloat
    mixtures: dict[Name, MixtureConfig]
    models: dict[Name, str]
    llm: LanguageModelConfig
    recipes: dict[Name, RecipeConfig]
    verl: VerlConfig
    untuned_agents: dict[Name, UntunedAgentConfig]
    trained_agents: dict[Name, TrainedAgentConfig]
    evaluation: dict[GameName, EvaluationConfig]
    fights: dict[GameName, FightConfig]
    holdem: HoldemConfig
    schedules: dict[Name, ScheduleConfig] | None = None

    @model_validator(mode="after")
    def _names_refer_to_something(self) -> Self:
        agents = {**self.untuned_agents, **self.trained_agents}
        for entries in (self.mixtures, self.untuned_agents, self.trained_agents):
            for key, entry in entries.items():
                if entry.game not in self.games:
                    raise ValueError(f"{key} is for {entry.game}, which `games` does not list")
        for agent in agents.values():
            if agent.model not in self.models:
                raise unknown("entry of `models`", agent.model, self.models)
        for key, trained in self.trained_agents.items():
            if trained.recipe not in self.recipes:
                raise unknown("recipe", trained.recipe, self.recipes)
            mixtures = [name for name, mixture in self.mixtures.items() if mixture.game == trained.game]
            if trained.mixture not in mixtures:
                raise unknown(f"{trained.game} mixture for {key}:", trained.mixture, mixtures)
        for game in self.games:
            names = [agent.name for agent in agents.values() if agent.game == game]
            if not names:
                raise ValueError(f"{game} needs an entry in untuned_agents or trained_agents")
            if repeated := [name for name in names if [*YARDSTICKS, "budgeted", *names].count(name) > 1]:
                raise ValueError(f"two agents are called {repeated[0]!r} in {game}")
            for opponent in self.population[game].opponents.values() if game in self.population else ():
                if opponent.style not in self.styles.get(game, {}):
                    raise ValueError(f"styles.{game} has no wording for the style {opponent.style!r}")
        return self


def load_settings() -> Settings:
    return validate(Settings, read_yaml(params_path()), PARAMS_FILE)
