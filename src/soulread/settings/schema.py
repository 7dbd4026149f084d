"""The whole of params.yaml, checked before the first stage so that a slip costs no training time."""

from typing import Any, Self

from pydantic import Field, model_validator

from soulread.agents.config import FightConfig, OwnAgentConfig
from soulread.arena.config import BenchmarkConfig, EvaluationConfig
from soulread.arena.holdem.config import HoldemConfig
from soulread.core.param_keys import resolved
from soulread.core.params import PARAMS_FILE, Config, Name, NonNegative, params_path, read_params, validate
from soulread.games.config import GameEntry, SolverConfig
from soulread.opponents.config import PopulationConfig
from soulread.settings.consistency import check_games, check_references
from soulread.settings.schedules import ScheduleConfig
from soulread.settings.sections import OPTIONAL_SECTIONS
from soulread.training.goe_llm.config import (
    LanguageModelConfig,
    MixtureConfig,
    RecipeConfig,
    StyleConfig,
    TrainedAgentConfig,
    UntunedAgentConfig,
    VerlConfig,
    completed_styles,
)
from soulread.training.profiler.config import ProfilerConfig, WindowsConfig

# What fills in the defaults of each section that has an entry for each game.
_COMPLETED = {
    kind.SECTION: kind.completed
    for kind in (SolverConfig, PopulationConfig, WindowsConfig, ProfilerConfig, EvaluationConfig, FightConfig)
} | {"styles": completed_styles}


def _listing(description: str) -> Any:
    return Field(default_factory=dict, description=description)


class Settings(Config):
    preset: Name = Field(description="The preset that was applied last. It is only a label.")
    seed: int = Field(ge=-(10**40), le=10**40, description="Every random stream derives from it.")
    games: list[Name] = Field(description="The games of the pipeline. Their names name folders and stages.")
    solver: dict[Name, SolverConfig] = _listing("How each game's equilibrium is found.")
    population: dict[Name, PopulationConfig] = _listing("Each game's opponents.")
    styles: dict[Name, dict[Name, StyleConfig]] = _listing("What a prompt says of each style.")
    windows: dict[Name, WindowsConfig] = _listing(
        "The windows of recent hands that the profiler learns from."
    )
    profiler: dict[Name, ProfilerConfig] = _listing("The network that tells a style from a window.")
    counter_tolerance: NonNegative = Field(
        description="Chips a hand within which two policies count as even."
    )
    mixtures: dict[Name, MixtureConfig] = _listing("Training sets for language models.")
    models: dict[Name, str] = _listing("Language models, each a Hugging Face name or a folder.")
    llm: LanguageModelConfig = Field(description="How every language model is run.")
    recipes: dict[Name, RecipeConfig] = _listing("Ways to train a language model.")
    verl: VerlConfig = Field(description="The cluster for `trainer: verl`: see [gpu.md](gpu.md).")
    untuned_agents: dict[Name, UntunedAgentConfig] = _listing("Language models that play as published.")
    trained_agents: dict[Name, TrainedAgentConfig] = _listing("Language models that are trained first.")
    agents: dict[Name, OwnAgentConfig] = _listing("Your own agents, scored beside the built-in ones.")
    evaluation: dict[Name, EvaluationConfig] = _listing("The matrix of agents against fixed opponents.")
    fights: dict[Name, FightConfig] = _listing(
        "Matches against opponents that adapt: see [fights.md](fights.md)."
    )
    benchmark: BenchmarkConfig = Field(
        default=BenchmarkConfig(),
        description="Every game's matches against the suites of generated opponents.",
    )
    holdem: HoldemConfig = Field(description="No-limit hold'em: see [holdem.md](holdem.md).")
    schedules: dict[Name, ScheduleConfig] | None = Field(
        default=None, description="Runs that `soulread serve` starts: see [serve.md](serve.md#schedules)."
    )

    @model_validator(mode="before")
    @classmethod
    def _with_defaults(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        params = resolved("", given, params_path().parent)
        params = {k: v for k, v in params.items() if v is not None or k not in OPTIONAL_SECTIONS}
        if "games" not in params:
            return params
        games = validate(dict[Name, GameEntry], params["games"], "", "games")
        check_games(games)
        for section, complete in _COMPLETED.items():
            if isinstance(written := params.get(section) or {}, dict):
                filled = {game: complete(game, written.get(game)) for game in games}
                params[section] = written | {
                    game: entry for game, entry in filled.items() if entry is not None
                }
        return params | {"games": list(games)}

    @model_validator(mode="after")
    def _names_refer_to_something(self) -> Self:
        check_references(self)
        return self


def load_settings() -> Settings:
    """All the workspace's params, checked, with data files read in and every game's defaults filled in."""
    return validate(Settings, read_params(), PARAMS_FILE)
