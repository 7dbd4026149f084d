"""Open the files and modules that params.yaml names. Some are otherwise first met after the training."""

import importlib
import sys

from soulread.core.errors import SoulreadError
from soulread.core.params import PARAMS_FILE, params_path
from soulread.formats.policy_source import IMPORT_PATH
from soulread.formats.populations import own_policy
from soulread.games.game import load_game
from soulread.settings.schema import Settings


def check_own_files(settings: Settings) -> None:
    for game in settings.games:
        tables = {
            f"population.{game}.opponents": settings.population[game].opponents,
            f"evaluation.{game}.held_out": settings.evaluation[game].held_out,
        }
        sources = {
            f"{key}.{name}": o.policy for key, t in tables.items() for name, o in t.items() if o.policy
        }
        own = {f"agents.{n}": a.agent for n, a in settings.agents.items() if a.plays(game)}
        for key, source in (sources | own).items():
            try:
                if key in own and IMPORT_PATH.fullmatch(source):
                    _import(source)
                else:
                    own_policy(source, load_game(game))
            except SoulreadError as error:
                raise SoulreadError(f"{PARAMS_FILE}: {key}: {error}") from None


def _import(source: str) -> None:
    module, attribute = source.split(":")
    if (folder := str(params_path().parent)) not in sys.path:
        sys.path.append(folder)
    try:
        getattr(importlib.import_module(module), attribute)
    except Exception as error:
        raise SoulreadError(f"Cannot load {source}: {type(error).__name__}: {error}") from error
