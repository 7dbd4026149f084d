"""The same work at its usual size and at ten times that, or more."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from benchmarks import kuhn
from benchmarks.holdem import time_match
from benchmarks.measure import Line, Timing, apart, check, timed

ITERATIONS = 300


def scale() -> Iterator[Line]:
    for work, side, usual, unit in (
        ("A Kuhn mixture", _mixture, 64_000, "rows"),
        ("Kuhn windows for the profiler", _windows, 8000, "matches"),
        ("Exact results of an agent", _exact_results, 24, "opponents"),
        ("Live matches of `bayes`", _bayes_matches, 24, "opponents"),
        ("`holdem match random random`", _match, 1_000_000, "hands"),
    ):
        small, large = apart(side, usual, 3), apart(side, 10 * usual, 1)
        check(
            large.answer == 10 * small.answer > 0,
            f"{work} yields ten times as much from ten times the {unit}",
        )
        yield Line(work, f"{usual:,} to {10 * usual:,} {unit}", small, large)

    small, large = apart(_dice, 4, 3), apart(_dice, 6, 1)
    detail = (
        f"{small.answer:,} to {large.answer:,} terminal histories, {large.answer / small.answer:.0f} times"
    )
    yield Line(f"Liar's Dice, 4 and 6 sides: the walk and {ITERATIONS} iterations", detail, small, large)


def _mixture(rows: int, repeats: int) -> Timing:
    kuhn.best_response_rows(100)
    return timed(lambda: sum(map(len, kuhn.best_response_rows(rows).values())), repeats)


def _windows(matches: int, repeats: int) -> Timing:
    from soulread.core.params import param
    from soulread.training.profiler.config import WindowsConfig
    from soulread.training.profiler.windows import play_windows

    opponents, config = kuhn.population(), param(f"windows.{kuhn.GAME}", WindowsConfig)

    def play(count: int) -> int:
        return len(play_windows(opponents, config.model_copy(update={"matches": count}), seed=0))

    play(1000)
    return timed(lambda: play(matches), repeats)


def _exact_results(count: int, repeats: int) -> Timing:
    from soulread.arena.scores import exact_scores

    opponents = kuhn.population(count // 24)

    def score() -> int:
        return exact_scores(
            opponents.game, opponents.opponents, lambda o: opponents.counter(o.policy)
        ).chips.size

    score()
    return timed(score, 5)


def _bayes_matches(count: int, repeats: int) -> Timing:
    from soulread.agents.fixed import as_agents
    from soulread.agents.readers import Bayes
    from soulread.arena.scoring import Schedule, score

    def play(opponents: Any) -> int:
        game, schedule = opponents.game, Schedule(opponents.game.spec.match_hands, matches=2, seed=0)
        return score(game, Bayes(opponents, 10), as_agents(game, opponents.opponents), schedule).chips.size

    play(kuhn.population())
    opponents = kuhn.population(count // 24)
    return timed(lambda: play(opponents), repeats)


def _match(hands: int, repeats: int) -> Timing:
    timing = time_match("random", hands, repeats)
    return replace(timing, answer=timing.answer["hands"])


def _dice(sides: int, repeats: int) -> Timing:
    from soulread.games.cfr import converge
    from soulread.games.dice import dice_spec
    from soulread.games.game import Game
    from soulread.games.walk import walk_game

    def solve(sides: int) -> int:
        spec = dice_spec(f"liars_dice(dice_sides={sides})")
        game = Game.from_walk(spec, walk_game(spec))
        reached = min(solution.exploitability for solution in converge(game, "dcfr", ITERATIONS))
        check(reached < 0.01, f"DCFR nears an equilibrium of {spec.name}")
        return game.form.payoff.size

    solve(2)
    return timed(lambda: solve(sides), repeats)
