"""From a name, a file, `module:attr` or a Python object to an agent. Every command and stage asks here."""

import os
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any, TypeAlias

import pyspiel

from soulread.agents.adaptive_opponents import INFORMED, KINDS, AdaptiveOpponent
from soulread.agents.config import EvaluationConfig, FightConfig, language_models, own_agents
from soulread.agents.custom import CustomAgent
from soulread.agents.fixed import Fixed
from soulread.agents.open_model import OpenModel, label_lookup
from soulread.agents.policies import WITH_MEMORY, Policies, is_best_response, is_named
from soulread.agents.protocol import Agent, NamedAgent
from soulread.agents.readers import Bayes, ProfiledTables
from soulread.agents.served.address import is_served
from soulread.agents.spiel_bots import bot_maker
from soulread.agents.trained import Packaged, Trained, model_sources
from soulread.core.errors import SoulreadError
from soulread.core.files import StrPath
from soulread.core.packaged import say_origin
from soulread.core.params import params_path
from soulread.formats.policy_source import has_memory, import_attribute, is_import_path, load_policy
from soulread.games.game import Game
from soulread.opponents.population import COUNTER, Population
from soulread.opponents.reads import Read

AgentLike: TypeAlias = StrPath | Any
# The built-in agents that need no training and that every table of results holds.
CONTROLS = ("random", "gto", "best-equilibrium", "best-blind")
READERS = ("bayes", "budgeted", "adaptive", "adaptive-safe")

# After the name of a model that is told tendencies: its control, which has the same reads and no model.
LOOKUP = "-lookup"


class Registry:
    """The agents of one game. `hands` is a match's length, which tells an adaptive opponent when to turn.

    A stage gives its own `population`, and then has only what the workspace has trained. A command gives
    none, and also has the packaged agents.
    """

    def __init__(self, game: str, population: Population | None = None, hands: int | None = None) -> None:
        self.policies = Policies(game, population=population)
        self.game: Game = self.policies.game
        self.hands = hands or self.game.spec.match_hands
        self.trained = Trained(self.game.suitless)
        self._packaged = [Packaged(self.game.suitless)] if population is None else []
        self._said: set[str] = set()

    @property
    def population(self) -> Population:
        return self.policies.population

    @cached_property
    def models(self) -> dict[str, Trained]:
        """Where each language model is. The workspace's own come first."""
        return model_sources(self.trained, *self._packaged)

    @cached_property
    def listed(self) -> dict[str, Callable[[str], Agent]]:
        """The tabulated language models, their controls, and the users' own agents of params.yaml."""
        lookups = (
            name + LOOKUP for name, source in self.models.items() if name not in source.language_models
        )
        own = dict.fromkeys(own_agents(self.game.name), self._own)
        return {**dict.fromkeys((*self.models, *lookups), self._model), **own}

    @property
    def standard(self) -> list[str]:
        """Everyone whom the pipeline scores, the best response aside."""
        simple = ["simple-rule"] if "simple-rule" in self.policies.controls else []
        return [*CONTROLS, *simple, "lookup", *READERS, *self.listed]

    def find(self, agent: AgentLike, facing: Agent | None = None) -> NamedAgent:
        """`facing` is the one to whom `best-response` responds."""
        if not is_named(agent):
            if has_memory(agent):
                label = self.policies.label(agent)
                return NamedAgent(label, "custom", self._with_memory(agent, label))
            return self._table(agent, facing)
        text = os.fspath(agent)
        if is_served(text):
            raise SoulreadError(
                "A served model can only be an --agent of `benchmark`, which caps its requests."
            )
        if is_best_response(agent) and facing is not None and not isinstance(facing, Fixed):
            raise SoulreadError("best-response needs an opponent without memory. Try learn or feign.")
        names = {name.lower(): name for name in (*WITH_MEMORY, *self.listed)}
        # An opponent that a user gave one of these names keeps it.
        if (name := names.get(text.strip().lower())) and name not in self.population.policy_names:
            return NamedAgent(name, "custom", self.named(name))
        if text.strip() in set(language_models(self.game.name)) - set(self.listed):
            raise SoulreadError(f"{text} has not been trained here. Run `dvc repro` in a workspace first.")
        if os.path.isdir(text) and os.sep in text:  # noqa: PTH112 - Never raises.
            raise SoulreadError(
                f"{text} is a folder. Name a language model as params.yaml does, or make it a policy file "
                "with `soulread tabulate`."
            )
        if is_import_path(text) and has_memory(source := import_attribute(text)):
            return NamedAgent(text, "custom", self._with_memory(source, text))
        return self._table(agent, facing)

    def _table(self, policy: AgentLike, facing: Agent | None) -> NamedAgent:
        other = facing.policy_in(self.game) if isinstance(facing, Fixed) else None
        found = self.policies.find(policy, other, also=[*WITH_MEMORY, *self.listed])
        return NamedAgent(found.name, found.style, Fixed(self.game, found.policy))

    def find_scored(self, agent: AgentLike) -> NamedAgent:
        """An agent whose results are to be reported, which must play fair."""
        found = self.find(agent)
        if isinstance(found.agent, AdaptiveOpponent) and found.agent.kind in INFORMED:
            raise SoulreadError(f"{found.name} is told its opponent's cards, so it can only be an opponent.")
        return found

    def named(self, name: str) -> Agent:
        """A built-in agent, or one of params.yaml, by its exact name."""
        if name in self.listed:
            return self.listed[name](name)
        if name in self.policies.controls:
            return Fixed(self.game, self.policies.controls[name]())
        if name not in WITH_MEMORY:
            return Fixed(self.game, self.population.policy(name))
        known, config = self.population.suitless, FightConfig.of(self.game.name)
        if name in KINDS:
            return AdaptiveOpponent(name, known, config.model_copy(update={"hands": self.hands}))
        if name == "bayes":
            return Bayes(known, self.trained.length)
        if name == "lookup":
            return self._lookup()
        # The rest import SciPy's optimisers, which take half a second.
        if name == "budgeted":
            from soulread.agents.budgeted import BudgetedAgent

            return BudgetedAgent(known, config.budgeted, self.trained.length)
        if name == "adaptive":
            from soulread.agents.adaptive import Adaptive

            return Adaptive(known)
        from soulread.agents.adaptive import SafeAdaptive

        return SafeAdaptive(known, config.budgeted)

    def _say_origin(self, name: str, path: Path) -> None:
        if self._packaged and name not in self._said:
            self._said.add(name)
            say_origin(name, path)

    def _lookup(self) -> Agent:
        known, source = self.population.suitless, self.trained
        for packaged in [] if source.profiler_path.is_file() else self._packaged:
            if packaged.tabulated and set(packaged.profiler.styles) == set(known.styles):
                source = packaged
        counters = {Read(style): known.policy(COUNTER + style) for style in known.styles}
        agent = ProfiledTables(known.game, source.profiler, counters)
        self._say_origin("lookup", source.profiler_path)
        return agent

    def _model(self, name: str) -> Agent:
        model = name if name in self.models else name.removesuffix(LOOKUP)
        source, known = self.models[model], self.population.suitless
        self._say_origin(model, source.tabulated[model])
        if model in source.language_models:
            return source.agent(model)
        table, play = source.open_models[model].query("run == 0"), EvaluationConfig.of(self.game.name).play
        return OpenModel(known, table if name == model else label_lookup(known.game, table), play)

    def _own(self, name: str) -> Agent:
        source, folder = own_agents(self.game.name)[name], params_path().parent
        if is_import_path(source, folder) and has_memory(found := import_attribute(source, folder)):
            return self._with_memory(found, name)
        return Fixed(self.game, load_policy(source, self.game, folder))

    def _with_memory(self, source: Any, name: str) -> Agent:
        if isinstance(source, type) and issubclass(source, pyspiel.Bot):
            return CustomAgent(self.game, bot_maker(source), name)
        if callable(source):
            return CustomAgent(self.game, source, name)
        if hasattr(source, "start"):
            return source
        raise SoulreadError(
            f"{name} is one object, and each match needs its own. Give its class, or a function that takes "
            "(game, seat, rng) and makes one."
        )
