"""One game's params, cut into the parts that its stages depend on.

DVC refuses to track a key that params.yaml lacks, and does not see into data files. So each part is written
to a file, defaults and all, and a stage reruns only when a file that it lists has changed.
"""

from typing import Any

from pydantic_core import to_jsonable_python

from soulread.core.errors import unknown
from soulread.core.params import read_params
from soulread.games.config import game_entry
from soulread.games.game import load_game
from soulread.settings.schema import Settings
from soulread.settings.sections import GAME_SECTIONS


def game_parts(settings: Settings, game: str) -> dict[str, Any]:
    entry = game_entry(game)
    if entry is None:
        raise unknown("game", game, settings.games)
    profiler, evaluation = settings.profiler[game], settings.evaluation[game]
    parts = {
        "prompt": entry.model_dump(exclude={"match_hands"}),
        "solver": settings.solver[game],
        "population": settings.population[game],
        "styles": settings.styles[game],
        "windows": settings.windows[game],
        "profiler": profiler,
        "confidence": list(profiler.confidence),
        "evaluation": [evaluation, entry.match_hands],
        "fights": settings.fights[game],
        "benchmark": settings.benchmark,
        "agents": {
            "own": {k: own.agent for k, own in settings.agents.items() if own.plays(game)},
            "untuned": _of_game(settings.untuned_agents, game),
            "trained": _of_game(settings.trained_agents, game),
            "mixtures": _of_game(settings.mixtures, game),
            "counter_tolerance": settings.counter_tolerance,
            "play": evaluation.play,
            "lengths": settings.windows[game].lengths,
            "budgeted": settings.fights[game].budgeted,
            "solver": settings.solver[game],
        },
    }
    loaded = load_game(game)
    rules = entry.openspiel if loaded.spec.is_fixed else [entry.openspiel, loaded.fingerprint]
    return {name: to_jsonable_python({"game": rules, name: part}) for name, part in parts.items()}


def as_written(game: str) -> dict[str, Any]:
    """What params.yaml holds for the game, by section. Its stages refuse to run on anything else."""
    params = read_params()
    return to_jsonable_python(
        {name: (params.get(name) or {}).get(game) for name in ("games", *GAME_SECTIONS)}
    )


def _of_game(entries: dict[str, Any], game: str) -> dict[str, Any]:
    return {key: entry for key, entry in entries.items() if entry.game == game}
