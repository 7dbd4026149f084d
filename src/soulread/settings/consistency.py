"""Checks that reach across the sections of params.yaml."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from soulread.agents.config import RESERVED_NAMES
from soulread.core.errors import SoulreadError, unknown
from soulread.core.params import at_most
from soulread.games.config import BUILT_IN, GameEntry
from soulread.games.game import load_game
from soulread.games.sequence_form import uniform_policy
from soulread.opponents.config import OpponentConfig, require_tracked
from soulread.opponents.population import Opponent, Population
from soulread.opponents.rules import make_policy
from soulread.settings.sections import GAME_SECTIONS

if TYPE_CHECKING:
    from soulread.settings.schema import Settings

# Other stages write to these folders of data/, models/ and reports/.
TAKEN_FOLDERS = ("holdem", "pictures", "digests")


@contextmanager
def _about(key: str) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise SoulreadError(f"{key}: {error}") from None


def check_games(games: dict[str, GameEntry]) -> None:
    """Each game is walked, so one that does not fit is refused here."""
    if not games:
        raise ValueError("`games` lists no game. For hold'em alone, use `soulread run holdem`")
    for name, entry in games.items():
        with _about(f"games.{name}"):
            if name.lower() in TAKEN_FOLDERS or [n.lower() for n in games].count(name.lower()) > 1:
                raise ValueError("the folders of that name are taken. Choose another")
            if name.lower() in BUILT_IN and (name not in BUILT_IN or entry != GameEntry()):
                raise ValueError(f"write `{name.lower()}: {{}}`, and give a variant of it another name")
            game_string = load_game(name).spec.game_string
            for source in re.findall(r"^[\w.]+:\w+|(?<=filename=)[^,)]+", game_string):
                require_tracked(source)


def check_references(settings: "Settings") -> None:
    for section in GAME_SECTIONS:
        for game in settings.games:
            if game not in getattr(settings, section):
                raise ValueError(f"`{section}` has no entry for {game}")
        for game in getattr(settings, section):
            if game not in (*settings.games, *BUILT_IN):
                raise ValueError(f"{section}: {unknown('game', game, settings.games)}")
    _check_agents(settings)
    for game in settings.games:
        population = _checked_population(settings, game)
        _check_matchups(settings, population)
        with _about(f"evaluation.{game}"):
            matches = settings.evaluation[game].matches * len(population.opponents)
            at_most(10**6, matches, "matches x the number of opponents")


def _check_agents(settings: "Settings") -> None:
    language_models = [*settings.untuned_agents.values(), *settings.trained_agents.values()]
    for entries in (settings.mixtures, settings.untuned_agents, settings.trained_agents):
        for key, entry in entries.items():
            if entry.game not in settings.games:
                raise ValueError(f"{key} is for {entry.game}, which `games` does not list")
    for agent in language_models:
        if agent.model not in settings.models:
            raise unknown("entry of `models`", agent.model, settings.models)
    for key, trained in settings.trained_agents.items():
        if trained.recipe not in settings.recipes:
            raise unknown("recipe", trained.recipe, settings.recipes)
        mixtures = [name for name, mixture in settings.mixtures.items() if mixture.game == trained.game]
        if trained.mixture not in mixtures:
            raise unknown(f"{trained.game} mixture for {key}:", trained.mixture, mixtures)
    for key, own in settings.agents.items():
        for game in set(own.games or ()).difference(settings.games):
            raise ValueError(f"agents.{key}: {unknown('game', game, settings.games)}")
    for game in settings.games:
        names = [agent.name for agent in language_models if agent.game == game]
        names += [name for name, own in settings.agents.items() if own.plays(game)]
        taken = [*RESERVED_NAMES, *(name.lower() for name in names)]
        if repeated := [name for name in names if taken.count(name.lower()) > 1]:
            raise ValueError(f"two agents are called {repeated[0]!r} in {game}")


def _checked_population(settings: "Settings", name: str) -> Population:
    """Every rule is tried, with the uniform policy standing in for the equilibrium."""
    game, config = load_game(name), settings.population[name]
    stand_in = uniform_policy(game.form)

    def check(key: str, opponents: dict[str, OpponentConfig]) -> None:
        for opponent, entry in opponents.items():
            with _about(f"{key}.{opponent}"):
                if entry.rule:
                    make_policy(game, entry.rule, entry.args, lambda: stand_in)

    check(f"population.{name}.opponents", config.opponents)
    check(f"evaluation.{name}.held_out", settings.evaluation[name].held_out)
    for entry in config.opponents.values():
        if entry.style not in settings.styles[name]:
            raise ValueError(f"styles.{name} has no wording for the style {entry.style!r}")
    opponents = tuple(Opponent(key, entry.style, stand_in) for key, entry in config.opponents.items())
    return Population(game, opponents, config.average_over, config.gto)


def _check_matchups(settings: "Settings", population: Population) -> None:
    for key, mixture in settings.mixtures.items():
        for number, matchup in enumerate(mixture.matchups if mixture.game == population.game.name else ()):
            with _about(f"mixtures.{key}.matchups.{number}"):
                names = (matchup.agent, matchup.opponent) if matchup.label_winner else (matchup.agent,)
                for name in set(names).difference(population.policy_names):
                    raise unknown("policy", name, population.policy_names)
                population.members(matchup.opponent)
