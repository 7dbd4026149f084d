"""The Kuhn opponents and datasets that several rows work on."""

from dataclasses import replace
from typing import Any

GAME = "kuhn_poker"


def population(copies: int = 1) -> Any:
    """The opponents of params.yaml, each `copies` times."""
    from soulread.core.params import param
    from soulread.formats.populations import build_population
    from soulread.games.cfr import solve
    from soulread.games.config import solver_config
    from soulread.games.game import load_game
    from soulread.opponents.config import PopulationConfig

    game, config = load_game(GAME), param(f"population.{GAME}", PopulationConfig)
    usual = build_population(game, config, lambda: solve(game, solver_config(GAME)).policy).suitless
    more = [replace(o, name=f"{o.name}-{copy}") for copy in range(1, copies) for o in usual.opponents]
    return replace(usual, opponents=(*usual.opponents, *more))


def styles() -> dict[str, Any]:
    from soulread.core.params import param
    from soulread.training.goe_llm.config import StyleConfig

    return param(f"styles.{GAME}", dict[str, StyleConfig])


def best_response_rows(rows: int, only: str | None = None) -> dict[str, Any]:
    """A mixture in which each prompt names a style and has one label: the best response to that style.

    With `only`, every prompt is about that style, in any of its wordings.
    """
    import pandas as pd

    from soulread.training.goe_llm.config import MatchupConfig, MixtureConfig
    from soulread.training.goe_llm.mixture import play_mixture
    from soulread.training.goe_llm.pairings import pair_up

    opponents = population()
    met = [only] if only else opponents.styles
    matchups = [MatchupConfig(opponent=style, agent=f"counter-{style}", size=1) for style in met]
    config = MixtureConfig(
        game=GAME, read="style", rows=rows, matchups=matchups, allow_cycles=True, vary_wording=bool(only)
    )
    pairings = pair_up(opponents, config, pd.DataFrame(), tolerance=1e-4)
    return play_mixture(opponents, pairings, config, styles(), "compact", seed=0)
