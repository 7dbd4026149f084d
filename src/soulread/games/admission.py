"""Whether an OpenSpiel game fits, as far as can be told before walking all of it."""

import importlib
import random
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

from soulread.core.errors import SoulreadError
from soulread.core.params import find_workspace
from soulread.games.description import MATCH_HANDS, MAX_TERMINALS, GameSpec
from soulread.games.game_strings import (
    Settings,
    format_game_string,
    games_in,
    parse_game_string,
    split_module,
)
from soulread.games.guard import guarded

# States kept at each depth, and the factor by which an estimate from so many may be off.
SAMPLES = ((300, 4.0), (10_000, 1.1))
SIZING_SECONDS = 20
TURN_BASED = "turn_based_simultaneous_game"


def load_spiel(game_string: str) -> Any:
    """The `pyspiel.Game`, made turn-based if its players move at once."""
    import pyspiel

    game = pyspiel.load_game(split_module(game_string)[1])
    is_simultaneous = game.get_type().dynamics == pyspiel.GameType.Dynamics.SIMULTANEOUS
    return pyspiel.convert_to_turn_based(game) if is_simultaneous else game


def openspiel_spec(text: str) -> GameSpec:
    """The description of any game string, under its shortest name."""
    module, text = split_module(text)
    if module:
        _import(module)
    settings = parse_game_string(text)
    if settings["name"] == TURN_BASED and "game" in settings:
        settings = settings["game"]
    spec = guarded(lambda: _describe(settings), format_game_string(settings))
    return replace(spec, name=f"{module}:{spec.name}", is_fixed=False) if module else spec


def check_size(spec: GameSpec) -> None:
    """Refuse at once a game that a walk would take long to find too large."""

    def check() -> bool:
        game = load_spiel(spec.game_string)
        for sample, error in SAMPLES:
            size = estimate_terminals(game, sample, stop_at=MAX_TERMINALS * error)
            if size > MAX_TERMINALS * error:
                raise too_large(spec, game)
            if size < MAX_TERMINALS / error:
                break
        return True

    guarded(check, spec.game_string, SIZING_SECONDS)


def too_large(spec: GameSpec, game: Any) -> SoulreadError:
    if game.get_type().utility.name not in ("ZERO_SUM", "CONSTANT_SUM"):
        return SoulreadError(f"{spec.game_string} is not a zero-sum game.")
    settings = [key for key in _defaults(spec.game_string) if key != "players"]
    return SoulreadError(
        f"{spec.game_string} is too large to enumerate: it has more terminal histories than the limit of "
        f"{MAX_TERMINALS:,}." + (f" Its settings: {', '.join(settings)}." if settings else "")
    )


def _defaults(game_string: str) -> Settings:
    import pyspiel

    name = split_module(game_string)[1].partition("(")[0]
    return next(k.parameter_specification for k in pyspiel.registered_games() if k.short_name == name)


def estimate_terminals(game: Any, sample: int, stop_at: float) -> float:
    """Stochastic enumeration (Rubinstein, 2013): go down level by level, with a random sample of each.

    Every state leads to a terminal history, so a level that is wide enough settles the matter.
    """
    rng, level, weight, ended = random.Random(0), [game.new_initial_state()], 1.0, 0.0
    while level:
        moves = [(state, action) for state in level for action in state.legal_actions()]
        if ended + weight * len(moves) > stop_at:
            return ended + weight * len(moves)
        if len(moves) > sample:
            weight, moves = weight * len(moves) / sample, rng.sample(moves, sample)
        level = [child for state, action in moves if not (child := state.child(action)).is_terminal()]
        ended += weight * (len(moves) - len(level))
    return ended


def _import(module: str) -> None:
    if (folder := str(find_workspace() or Path.cwd())) not in sys.path:
        sys.path.append(folder)
    try:
        importlib.import_module(module)
    except Exception as error:
        raise SoulreadError(
            f"Cannot import the game's module {module}: {type(error).__name__}: {error}"
        ) from error


def _describe(settings: Settings) -> GameSpec:
    import pyspiel

    game = pyspiel.load_game(settings["name"], {k: v for k, v in settings.items() if k != "name"})
    defaults = _defaults(settings["name"])
    short = {key: value for key, value in settings.items() if defaults.get(key) != value}
    # Some defaults depend on other settings, as a board's rows do on its size.
    is_same = pyspiel.load_game(format_game_string(short)).get_parameters() == game.get_parameters()
    name, kind = format_game_string(short if is_same else settings), game.get_type()
    if game.num_players() != 2:
        raise SoulreadError(f"{name} is not a two-player game: it has {game.num_players()}.")
    if kind.dynamics.name == "MEAN_FIELD":
        raise SoulreadError(f"{name} is a mean-field game, not a two-player one.")
    if kind.chance_mode.name == "SAMPLED_STOCHASTIC":
        raise SoulreadError(f"{name} samples its chance events without listing them, so it cannot be walked.")
    if not kind.provides_information_state_string:
        raise SoulreadError(f"OpenSpiel gives no information states for {name}, and a policy needs them.")
    is_fixed = all(
        "filename" not in part
        and type(pyspiel.load_game(format_game_string(part))).__module__.startswith("pyspiel")
        for part in games_in(settings)
    )
    rules = f"The game is {kind.long_name}."
    return GameSpec(name, kind.long_name, "", {}, {}, MATCH_HANDS, rules, rules, (), is_fixed=is_fixed)
