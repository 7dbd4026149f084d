"""How often `scout` gives an equilibrium player a leak, and how often it finds a bad player's."""

import tempfile
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
from scipy.stats import binomtest

from soulread.agents.policies import Policies
from soulread.agents.safe import SafeResponder
from soulread.core.progress import progress
from soulread.core.seeds import generator
from soulread.formats.match_logs.acpc_log import read_acpc_log
from soulread.formats.match_logs.dealer import deal, log_lines
from soulread.games.exact import exploitability
from soulread.games.sequence_form import Policy, normalised
from soulread.opponents.population import Population
from soulread.scouting.dossier import Dossier

GAMES = ("kuhn_poker", "leduc_poker")
NAMES = ("player", "other")
HIDING = {"none": (), "the player's": NAMES[:1], "both": NAMES}
LENGTHS = (3, 30, 300, 3000, 100_000)
BAD_LENGTHS = (300, 3000)
Rng = np.random.Generator


def dossier(
    population: Population, player: Policy, other: Policy, hands: int, hidden: str, rng: Rng
) -> Dossier:
    """Through a file, as a user's log would come."""
    game = population.game
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "match.log")
        path.write_text(
            "".join(log_lines(game, deal(game, player, other, hands, rng), NAMES, HIDING[hidden]))
        )
        return Dossier(read_acpc_log(path, game=game.name, ranks="JQK"), NAMES[0], population, 0.0)


def any_mix(population: Population, rng: Rng, alpha: float) -> Policy:
    """It tells suits apart. A small `alpha` makes it nearly pure."""
    return normalised(population.game.form, rng.gamma(alpha, size=population.gto.size))


def equilibria(population: Population, rng: Rng, count: int = 5) -> list[Policy]:
    """The solver's, and extreme ones: each the best equilibrium against some arbitrary player."""
    responder = SafeResponder(population.game.form, population.gto)
    return [population.gto, *(responder.respond(any_mix(population, rng, 0.2), 0.0) for _ in range(count))]


def any_opponent(population: Population, rng: Rng) -> Policy:
    """A third each: one of the population, an arbitrary mix, and a nearly pure one."""
    if kind := rng.integers(3):
        return any_mix(population, rng, (1.0, 0.2)[kind - 1])
    return population.opponents[rng.integers(len(population.opponents))].policy


def _share(found: list[bool]) -> str:
    low, high = binomtest(sum(found), len(found)).proportion_ci()
    return f"{sum(found)} of {len(found)} ({100 * low:.1f} to {100 * high:.1f}%)"


def false_leaks(logs: int, seed: int) -> Iterator[dict[str, Any]]:
    """`logs` is for each game, length and kind of hiding."""
    for game in GAMES:
        population, found = Policies(game).population, {}
        players = equilibria(population, generator(seed, "equilibria", game))
        for hands, hidden, number in progress(list(product(LENGTHS, HIDING, range(logs))), game):
            rng = generator(seed, "false leaks", game, hands, hidden, number)
            player, other = players[number % len(players)], any_opponent(population, rng)
            found[hands, hidden, number] = bool(dossier(population, player, other, hands, hidden, rng).leaks)
        groups = {f"{hands:,} hands": (0, hands) for hands in LENGTHS}
        for name, (place, value) in (groups | {f"hidden: {kind}": (1, kind) for kind in HIDING}).items():
            chosen = [has_leak for key, has_leak in found.items() if key[place] == value]
            yield {"game": game, "logs": name, "with a leak": _share(chosen)}
        yield {"game": game, "logs": "all", "with a leak": _share(list(found.values()))}


def true_leaks(logs: int, seed: int) -> Iterator[dict[str, Any]]:
    """The population's opponents that lose over 0.02 chips a hand to a best response, against `gto`."""
    for game in GAMES:
        population = Policies(game).population
        bad = [
            o.policy for o in population.opponents if exploitability(population.game.form, o.policy) > 0.02
        ]
        order = generator(seed, "bad players", game).permutation(len(bad))
        for hands, hidden in progress(list(product(BAD_LENGTHS, ("none", "both"))), game):
            rng = generator(seed, "true leaks", game, hands, hidden)
            found = [
                len(dossier(population, bad[index], population.gto, hands, hidden, rng).leaks)
                for index in order[:logs]
            ]
            shares = {"with a leak": _share([count > 0 for count in found]), "mean leaks": np.mean(found)}
            yield {"game": game, "hands": hands, "hidden": hidden} | shares
