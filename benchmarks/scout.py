"""How much `soulread scout` gets out of a log, and how long a large one takes: `python -m benchmarks.scout`.

`gain` deals logs of arbitrary Leduc players, and scores each counter-strategy exactly against the player.
`hidden` does the same with the player's cards shown only at showdowns.
`coverage` checks the intervals. `false-leaks` and `true-leaks` count the logs that are given a leak.
`aivat` gives the exact cut in a hand's standard deviation. `speed` runs the command on up to a million hands.
"""

import math
import os
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import click
import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.leaks import false_leaks, true_leaks
from soulread.agents.policies import Policies
from soulread.agents.safe import SafeResponder
from soulread.cli.output import json_option, show
from soulread.core.progress import progress
from soulread.core.seeds import generator
from soulread.core.stats import mean_ci95
from soulread.formats.match_logs.acpc_log import read_acpc_log
from soulread.formats.match_logs.dealer import deal, log_lines
from soulread.formats.match_logs.match_log import PlayerLog
from soulread.games.exact import chips_at_terminals, seat_averaged_chips, terminal_probabilities
from soulread.games.game import Game
from soulread.games.sequence_form import SEATS, Floats, Policy, normalised, uniform_policy
from soulread.games.sums import ancestry, spread
from soulread.opponents.population import Population
from soulread.opponents.rules import SHIFTS, make_policy
from soulread.scouting.aivat import aivat_values
from soulread.scouting.counters import Counters
from soulread.scouting.estimate import estimate
from soulread.scouting.suits import full_policy

NAMES = ("player", "other")
PARTS = ("gain", "hidden", "coverage", "false-leaks", "true-leaks", "aivat", "speed")
BUDGETS = (math.inf, 0.1)
Rng = np.random.Generator


def _dirichlet(game: Game, rng: Rng, alpha: float = 1.0) -> Policy:
    return normalised(game.form, rng.gamma(alpha, size=game.form.action_start[-1]))


def _by_hand_strength(game: Game, rng: Rng) -> Policy:
    """Like a bot of a few rules: one mix for each round, holding and choice of actions, and some noise."""
    habits: dict[Any, float] = defaultdict(lambda: rng.gamma(0.7))
    weights = [
        habits[s.board != "", s.card == s.board or s.card, s.legal, action] for s, action in game.moves
    ]
    return 0.9 * normalised(game.form, np.array([1.0, *weights])) + 0.1 * _dirichlet(game, rng)


def _with_bugs(game: Game, gto: Policy, rng: Rng) -> Policy:
    is_bug = spread(game.form, rng.random(len(game.situations)), root=0) < 0.15
    return np.where(is_bug, _dirichlet(game, rng, 0.5), gto)


def _two_styles(game: Game, gto: Policy, rng: Rng) -> Policy:
    for rule in rng.choice(list(SHIFTS), 2, replace=False):
        gto = make_policy(game, rule, {"t": rng.uniform(0.1, 0.7)}, gto.copy)
    return gto


# Each makes a player from a game, with or without suits, and its equilibrium.
FAMILIES: dict[str, Callable[[Game, Policy, Rng], Policy]] = {
    "any mix": lambda game, _, rng: _dirichlet(game, rng),
    "nearly pure": lambda game, _, rng: _dirichlet(game, rng, 0.2),
    "by hand strength": lambda game, _, rng: _by_hand_strength(game, rng),
    "noisy equilibrium": lambda game, gto, rng: gto + rng.uniform(0.2, 0.6) * (_dirichlet(game, rng) - gto),
    "equilibrium with bugs": _with_bugs,
    "two styles": _two_styles,
}
BY_SUIT = ", by suit"
PLAYERS = (*FAMILIES, f"any mix{BY_SUIT}", f"nearly pure{BY_SUIT}")
COUNTS = ("count, flat prior", "count, equilibrium prior", "count by suit, flat prior")


def dealt_log(
    game: Game, player: Policy, other: Policy, hands: int, rng: Rng, hide: bool = False
) -> PlayerLog:
    """Through a file, as a user's log would come."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "match.log")
        endings = deal(game, player, other, hands, rng)
        path.write_text("".join(log_lines(game, endings, NAMES, NAMES[:1] if hide else ())))
        return read_acpc_log(path).of(NAMES[0])


def arbitrary_player(population: Population, family: str, rng: Rng) -> Policy:
    """In the full game."""
    if family.endswith(BY_SUIT):
        return FAMILIES[family.removesuffix(BY_SUIT)](population.game, population.gto, rng)
    return FAMILIES[family](population.game.suitless, population.suitless.gto, rng)[population.game.pooled]


def plain_counts(log: PlayerLog, by_suit: bool) -> Floats:
    """The player's actions in the hands that show their card."""
    seen, game = log.sightings(by_suit), log.game if by_suit else log.game.suitless
    is_shown = (seen.chance > 0).sum(axis=1) == 1
    return seen.counts[is_shown] @ ancestry(game)[seen.last[0, is_shown, 0]]


def gain_shares(population: Population, family: str, rng: Rng, hands: int, hide: bool) -> dict[Any, float]:
    """By budget and estimator, the share of a true best response's gain over the equilibrium."""
    game, pooled, player = population.game, population.suitless, arbitrary_player(population, family, rng)
    log = dealt_log(game, player, population.gto, hands, rng, hide)

    def against(model: Policy) -> Callable[[float], Policy]:
        if model.size == player.size:
            return partial(SafeResponder(game.form, population.gto).respond, model)
        return lambda budget: SafeResponder(pooled.game.form, pooled.gto).respond(model, budget)[game.pooled]

    counts = plain_counts(log, by_suit=False)
    counted = (
        normalised(pooled.game.form, counts + 1),
        normalised(pooled.game.form, counts + 2 * pooled.gto),
        normalised(game.form, plain_counts(log, by_suit=True) + 1),
    )
    counters = {
        "scout": Counters(population, log, estimate(pooled, log.sightings())).within,
        **dict(zip(COUNTS, map(against, counted), strict=True)),
        "player known": against(player if family.endswith(BY_SUIT) else game.without_suits(player)),
    }
    baseline = seat_averaged_chips(game.form, population.gto, player)
    gains = {
        (budget, name): seat_averaged_chips(game.form, within(budget), player) - baseline
        for budget in BUDGETS
        for name, within in counters.items()
    }
    return {key: gain / gains[math.inf, "player known"] for key, gain in gains.items()}


def _percent(samples: Any) -> str:
    return "{:.1f} ± {:.1f}".format(*mean_ci95(100 * np.asarray(samples)))


def gain(population: Population, players: int, seed: int, hide: bool) -> Iterator[dict[str, Any]]:
    results = {
        family: [
            gain_shares(population, family, generator(seed, family, number), 5000, hide)
            for number in progress(range(players), family)
        ]
        for family in PLAYERS
    }
    results["all"] = [shares for family in results.values() for shares in family]
    for budget in BUDGETS:
        for family, found in results.items():
            columns = {
                name: np.array([s[budget, name] for s in found]) for at, name in found[0] if at == budget
            }
            best_count = max((v for name, v in columns.items() if name.startswith("count")), key=np.mean)
            yield {
                "budget": f"{budget:g}",
                "players": family,
                **{name: _percent(shares) for name, shares in columns.items()},
                "lead over the best count": _percent(columns["scout"] - best_count),
                "scout's worst": f"{100 * columns['scout'].min():.1f}",
            }


def coverage(population: Population, players: int, seed: int) -> Iterator[dict[str, Any]]:
    """How often the 95% intervals hold the truth: those of probabilities, and of a counter's gain."""
    game, chances, gains = population.game, [], []
    for family, number in progress([(f, n) for f in FAMILIES for n in range(players)], "coverage"):
        rng = generator(seed, "coverage", family, number)
        player = arbitrary_player(population, family, rng)
        log = dealt_log(game, player, population.gto, 5000, rng)
        found = estimate(population.suitless, log.sightings())
        low, high = np.quantile(found.draws, [0.025, 0.975], axis=0)[:, game.pooled]
        # An interval of a continuous posterior never quite reaches 0 or 1.
        chances.append(np.mean((low - 0.005 <= player) & (player <= high + 0.005)))
        counters = Counters(population, log, found)
        best = counters.within(math.inf)
        real = seat_averaged_chips(game.form, best, player) - seat_averaged_chips(
            game.form, population.gto, player
        )
        gains.append(counters.prospects(best)["low"] <= real <= counters.prospects(best)["high"])
    yield {"probabilities covered, %": _percent(chances), "gains covered, %": _percent(gains)}


def _deviation(game: Game, known: Policy, other: Policy, values: list[Floats]) -> float:
    """Over hands in both seats."""
    chances = np.concatenate([terminal_probabilities(game.form, known, other, seat) for seat in SEATS]) / 2
    return float(np.sqrt(np.cov(np.concatenate(values), aweights=chances, ddof=0)))


def aivat(population: Population, players: int, seed: int) -> Iterator[dict[str, Any]]:
    """The equilibrium is the known player. The other's model comes from half of a 5,000-hand log."""
    game, gto = population.game, population.gto
    fixed = {"equilibrium": gto, "random": uniform_policy(game.form)}
    chips = [chips_at_terminals(game.form, seat) for seat in SEATS]
    for family in (*fixed, *PLAYERS):
        cuts = []
        for number in progress(range(players), family):
            rng = generator(seed, "aivat", family, number)
            other = fixed[family] if family in fixed else arbitrary_player(population, family, rng)
            log = dealt_log(game, other, gto, 2500, rng)
            model = full_policy(population, log, estimate(population.suitless, log.sightings()))
            values = [aivat_values(game, gto, model, seat) for seat in SEATS]
            after, before = (_deviation(game, gto, other, v) for v in (values, chips))
            cuts.append(1 - after / before)
        yield {"other player": family, "cut, %": _percent(cuts), "least": f"{100 * min(cuts):.1f}"}


def _measured(*command: str) -> tuple[float, float, float]:
    """A fresh process's seconds on the clock, CPU seconds and peak megabytes."""
    start = time.perf_counter()
    with subprocess.Popen([sys.executable, *command], stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise click.ClickException(f"{' '.join(command)} failed.")
    megabytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
    return time.perf_counter() - start, usage.ru_utime + usage.ru_stime, megabytes


def speed(population: Population, seed: int, sizes: tuple[int, ...]) -> Iterator[dict[str, Any]]:
    """The peer only loads the file, with pandas. A first, unlisted run fills numba's cache."""
    game, rng = population.game, generator(seed, "speed")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "match.log")
        for number, hands in enumerate((sizes[0], *sizes)):
            endings = deal(game, _dirichlet(game, rng), population.gto, hands, rng)
            with path.open("w") as file:
                file.writelines(log_lines(game, endings, NAMES))
            outputs = ("--out", f"{folder}/counter.json", "--page", f"{folder}/page.html")
            clock, cpu, memory = _measured(
                "-m", "soulread", "scout", str(path), "--player", NAMES[0], *outputs
            )
            load = "import pandas, sys; pandas.read_csv(sys.argv[1], sep=':', header=None)"
            if number:
                ratio = cpu / _measured("-c", load, str(path))[1]
                figures = {"seconds": clock, "CPU seconds": cpu, "MB": memory, "CPU, times pandas": ratio}
                yield {"hands": hands} | {name: round(value, 1) for name, value in figures.items()}


@click.command(help=__doc__)
@click.argument("parts", nargs=-1, type=click.Choice(PARTS))
@click.option("--players", default=20, type=click.IntRange(2), show_default=True, help="Of each kind.")
@click.option("--seed", default=0, show_default=True)
@click.option(
    "--hands", multiple=True, type=click.IntRange(100), default=(10_000, 250_000, 500_000, 1_000_000)
)
@json_option
@threadpool_limits.wrap(1)
def main(parts: tuple[str, ...], players: int, seed: int, hands: tuple[int, ...], as_json: bool) -> None:
    population = Policies("leduc_poker").population
    tables = {
        "gain": gain(population, players, seed, hide=False),
        "hidden": gain(population, players, seed, hide=True),
        "coverage": coverage(population, players, seed),
        "false-leaks": false_leaks(players, seed),
        "true-leaks": true_leaks(players, seed),
        "aivat": aivat(population, players, seed),
        "speed": speed(population, seed, hands),
    }
    results = {part: list(tables[part]) for part in parts or tables}
    if as_json:
        show(results, as_json)
        return
    for part, rows in results.items():
        click.echo(f"\n{part}")
        show(rows, as_json)


if __name__ == "__main__":
    main()
