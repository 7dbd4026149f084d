"""Which figures depend on training, and on which models and params."""

from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

from pydantic import TypeAdapter, ValidationError

from soulread.core.errors import SoulreadError
from soulread.reporting.results.measures import Measure
from soulread.reporting.results.reading import Figure
from soulread.settings.schema import Settings

Key = tuple[str, ...]  # The path to a param.

HOLDEM, PROFILER, LOOKUP = "holdem", "the profiler", "lookup"
# Each trained hold'em agent, and the sections of `holdem` that train it.
HOLDEM_AGENTS = {
    "agent": ("agent",),
    "paper": ("paper",),
    "blueprint": ("blueprint",),
    "adaptive": ("blueprint", "adaptive"),
}
# The sections that decide what any agent is measured on.
HOLDEM_SCORING = ("rules", "matches", "leaks", "exploit", "attacked", "true_best_response")
GAME_SCORING = ("games", "population", "evaluation", "fights")
# The other keys of `llm` are limits, or change only rounding, which is luck like the seed's.
LANGUAGE_MODEL = (("llm", "prompt"), ("llm", "max_reply_tokens"))
NO_BEARING = ("preset", "seed", "schedules")


@dataclass(frozen=True)
class Trained:
    """What training a figure rests on."""

    agents: tuple[str, ...]
    # If these outputs are the same in two runs, so was the training. Empty where no output shows that.
    models: tuple[str, ...]
    keys: tuple[Key, ...]
    plays_tables: bool = False  # A language model, whose figures jump when its likeliest action flips.


@cache
def _adapter(section: str) -> TypeAdapter[Any]:
    kind: Any = Settings.model_fields[section].annotation
    return TypeAdapter(kind)


def _entries(section: Any) -> dict[str, dict[str, Any]]:
    given = section if isinstance(section, dict) else {}
    return {key: entry for key, entry in given.items() if isinstance(entry, dict)}


class Training:
    """How one set of params trains its agents. The params need not be valid."""

    def __init__(self, params: dict[str, Any]) -> None:
        self.params = params
        self._sections: dict[str, Any] = {}
        self._found: dict[tuple[Any, ...], Trained | None] = {}
        self._differences: dict[tuple[Training, tuple[Key, ...]], str | None] = {}

    def of(self, measure: Measure, figure: Figure) -> Trained | None:
        """None if only the deals can move the figure."""
        subject = measure.game or (HOLDEM if measure.files.startswith(f"{HOLDEM}/") else "")
        question = subject, figure.agents, figure.is_trained
        if question not in self._found:
            self._found[question] = self._trained(*question)
        return self._found[question]

    def _trained(self, subject: str, agents: tuple[str, ...], by_its_stage: bool) -> Trained | None:
        parts = [part for agent in agents if (part := self._agent(subject, agent))]
        if not parts:
            return Trained((), (), self._all_keys(subject)) if by_its_stage else None
        if subject == HOLDEM:
            scoring: list[Key] = [(HOLDEM, section) for section in HOLDEM_SCORING]
        else:
            scoring = [*((section, subject) for section in GAME_SCORING), ("benchmark",)]
        return Trained(
            tuple(name for part in parts for name in part.agents),
            () if by_its_stage else tuple(model for part in parts for model in part.models),
            (*scoring, *(key for part in parts for key in part.keys)),
            any(part.plays_tables for part in parts),
        )

    def _all_keys(self, subject: str) -> tuple[Key, ...]:
        if subject == HOLDEM:
            return ((HOLDEM,),)
        sections = sorted({*map(str, self.params), *Settings.model_fields} - {*NO_BEARING, "llm"})
        return (*((name,) for name in sections if not subject or name != HOLDEM), *LANGUAGE_MODEL)

    def _agent(self, subject: str, name: str) -> Trained | None:
        if subject == HOLDEM:
            keys = tuple((HOLDEM, section) for section in HOLDEM_AGENTS.get(name, ()))
            return Trained((name,), (f"models/{HOLDEM}/{name}",), keys) if keys else None
        return self._small_game_agents.get(subject, {}).get(name) or (
            self._profiler(subject, name) if subject and name in (PROFILER, LOOKUP) else None
        )

    def _profiler(self, game: str, name: str) -> Trained:
        return Trained((name,), (f"models/{game}/profilers",), (("windows", game), ("profiler", game)))

    @cached_property
    def _small_game_agents(self) -> dict[str, dict[str, Trained]]:
        """The language models that are trained or that read through the profiler, and their controls."""
        found: dict[str, dict[str, Trained]] = {}
        for section in ("untuned_agents", "trained_agents"):
            for key, entry in _entries(self.params.get(section)).items():
                game, name, mixture = (str(entry.get(field)) for field in ("game", "name", "mixture"))
                agents, profiler = found.setdefault(game, {}), self._profiler(game, name)
                models = (f"models/{game}/probabilities/{name}.parquet", *profiler.models)
                keys = (*profiler.keys, *LANGUAGE_MODEL, ("styles", game), (section, key))
                keys += (("models", str(entry.get("model"))),)
                if section == "trained_agents":
                    rows: tuple[Key, ...] = (("mixtures", mixture), ("counter_tolerance",))
                    recipe = ("recipes", str(entry.get("recipe")))
                    agents[name] = Trained((name,), models, (*keys, *rows, recipe), plays_tables=True)
                    # No model plays for this control, but the seed draws the opponents behind its reads.
                    control = f"{name}-{LOOKUP}"
                    agents[control] = Trained((control,), (f"data/{game}/mixtures/{mixture}",), rows)
                elif entry.get("read") != "none":
                    agents[name] = Trained((name,), models, keys)
        return found

    def _section(self, name: str) -> Any:
        """With its defaults filled in, so that a release that adds a param changes nothing."""
        if name not in self._sections:
            written = self.params.get(name)
            self._sections[name] = written or None
            if name in Settings.model_fields and name != "games":
                try:
                    checked = _adapter(name).validate_python({} if written is None else written)
                    self._sections[name] = _adapter(name).dump_python(checked, mode="json") or None
                except (ValidationError, SoulreadError):
                    pass
        return self._sections[name]

    def _value(self, key: Key, filled: bool) -> Any:
        value = self._section(key[0]) if filled else self.params.get(key[0])
        for part in key[1:]:
            value = value.get(part) if isinstance(value, dict) else None
        return value

    def difference(self, other: "Training", keys: tuple[Key, ...]) -> str | None:
        """The first of these params that differs, if any does."""
        if (other, keys) not in self._differences:
            differing = (
                ".".join(key)
                for key in keys
                if all(self._value(key, filled) != other._value(key, filled) for filled in (False, True))
            )
            self._differences[other, keys] = next(differing, None)
        return self._differences[other, keys]
