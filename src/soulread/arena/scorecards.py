"""Play agents through suites, and say what each gained and what it risked."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import stdtrit

from soulread.agents.fixed import Fixed
from soulread.agents.policies import BEST_RESPONSE
from soulread.agents.protocol import Agent, NamedAgent
from soulread.agents.registry import Registry
from soulread.arena.audit import Audited
from soulread.arena.scores import Scores, exact_scores
from soulread.arena.scoring import Schedule, score, stretch_ends
from soulread.arena.suites import GENERATED, Suite
from soulread.core.progress import progress
from soulread.core.stats import mean_ci95
from soulread.games.exact import exploitability
from soulread.games.sequence_form import Floats
from soulread.opponents.population import Opponent

# Matches in each seat that a suite's opponents share, unless their number is given.
USUAL_MATCHES = 48
# Against an equilibrium, a best response gains only the solver's error.
LEAST_GAP = 1e-4


@dataclass(frozen=True)
class Played:
    scores: Scores
    exploitability: float | None


def scorecards(
    registry: Registry,
    agents: Sequence[NamedAgent],
    suites: Sequence[Suite],
    matches: int | None,
    seed: int,
    with_best_response: bool = False,
    shared: int = USUAL_MATCHES,
    finished: Callable[[str, str], None] | None = None,
) -> list[dict[str, Any]]:
    """A row for each agent and suite: see docs/benchmark.md. Matches last `registry.hands`.

    Each opponent plays `matches` in each seat. With None, a suite's opponents divide `shared` among them.
    `finished` is told each agent's and suite's name once they have played, and replaces the progress bar.
    """
    gto, rows = Fixed(registry.game, registry.population.gto), list[dict[str, Any]]()
    with progress(None, "Benchmark", len(agents) * len(suites)) as bar:
        for suite in suites:
            each = matches_each(suite, matches, shared)
            schedule, results = Schedule(registry.hands, each, seed).checked(), {}
            for name, _, agent in agents:
                results[name] = _play(registry, agent, suite, schedule, gto)
                if finished:
                    finished(name, suite.name)
                else:
                    bar.update()
            best = _best_responses(registry, suite) if suite.is_stationary else None
            if best and with_best_response:
                results[BEST_RESPONSE] = best
            equilibrium = score(registry.game, gto, suite.opponents, schedule, gto)
            rows += _rows(suite, schedule, results, equilibrium, best)
    order = [*(agent.name for agent in agents), BEST_RESPONSE]
    return sorted(rows, key=lambda row: order.index(row["agent"]))


def matches_each(suite: Suite, matches: int | None, shared: int = USUAL_MATCHES) -> int:
    """For each opponent and seat."""
    return matches or max(2, shared // len(suite.opponents))


def _play(registry: Registry, agent: Agent, suite: Suite, schedule: Schedule, gto: Fixed) -> Played:
    game = registry.game
    if isinstance(agent, Fixed):
        risk = exploitability(game.form, agent.policy_in(game))
        return Played(score(game, agent, suite.opponents, schedule, gto), risk)
    audited = Audited(game, agent, schedule.hands)
    return Played(score(game, audited, suite.opponents, schedule, gto), audited.exploitability(suite.weights))


def _best_responses(registry: Registry, suite: Suite) -> Played:
    game = registry.game
    tables = [Opponent(n, s, a.policy_in(game)) for n, s, a in suite.opponents if isinstance(a, Fixed)]
    counters = {table: registry.population.counter(table.policy) for table in tables}
    risk = suite.weights @ [exploitability(game.form, counter) for counter in counters.values()]
    return Played(exact_scores(game, tables, counters.__getitem__), float(risk))


def suite_mean(chips: Floats, weights: Floats, is_exact: bool) -> tuple[float, float]:
    """The mean of [seat, opponent, match], and the half-width of a 95% interval that covers the deals.

    Each opponent and seat is a stratum, and the degrees of freedom are Welch's. With one match each, the
    spread among the strata stands in, which errs on the wide side.
    """
    mean, matches = float(weights @ chips.mean(axis=(0, 2))), chips.shape[2]
    if is_exact:
        return mean, 0.0
    if matches == 1:
        return mean, mean_ci95(chips.ravel())[1] * float(np.sqrt(weights.size * weights @ weights))
    parts = (weights / 2) ** 2 * chips.var(axis=2, ddof=1) / matches
    if parts.sum() < 1e-24:
        return mean, 0.0
    freedom = (matches - 1) * parts.sum() ** 2 / (parts**2).sum()
    return mean, float(stdtrit(freedom, 0.975) * np.sqrt(parts.sum()))


def _difference(first: Scores, second: Scores, weights: Floats) -> tuple[float, float]:
    """Paired match by match."""
    return suite_mean(first.chips - second.chips, weights, first.by_hand is None and second.by_hand is None)


def _by_hand(scores: Scores) -> Floats:
    return scores.chips[..., None] if scores.by_hand is None else scores.by_hand


def _rows(
    suite: Suite, schedule: Schedule, results: dict[str, Played], equilibrium: Scores, best: Played | None
) -> Iterator[dict[str, Any]]:
    weights, ends = suite.weights, stretch_ends(schedule.hands).tolist()
    for name, played in results.items():
        scores, is_exact = played.scores, played.scores.by_hand is None and equilibrium.by_hand is None
        chips, ci95 = suite_mean(scores.chips, weights, scores.by_hand is None)
        gain, gain_ci95 = _difference(scores, equilibrium, weights)
        worst = int(scores.chips.mean(axis=(0, 2)).argmin())
        worst_case = suite_mean(scores.chips[:, [worst]], np.ones(1), scores.by_hand is None)
        gains = (_by_hand(scores) - _by_hand(equilibrium)) * np.ones(len(ends))
        yield {
            "agent": name,
            "suite": suite.name,
            "chips_per_hand": chips,
            "ci95": ci95,
            **_gap(suite, scores, equilibrium, best),
            "gain": gain,
            "gain_ci95": gain_ci95,
            "worst_case": worst_case[0],
            "worst_case_ci95": worst_case[1],
            "worst_opponent": suite.opponents[worst].name,
            "exploitability": played.exploitability,
            "role": suite.role,
            "version": suite.fingerprint,
            **schedule._asdict(),
            "differences": {
                other: dict(
                    zip(("chips_per_hand", "ci95"), _difference(scores, o.scores, weights), strict=True)
                )
                for other, o in results.items()
                if other != name
            },
            "by_hand": [
                dict(
                    zip(
                        ("hand", "gain", "ci95"),
                        (end, *suite_mean(gains[..., n], weights, is_exact)),
                        strict=True,
                    )
                )
                for n, end in enumerate(ends)
            ],
        }


def _gap(suite: Suite, scores: Scores, equilibrium: Scores, best: Played | None) -> dict[str, float | None]:
    """`family_ci95` also covers which members of a generated family were drawn."""
    gap = _difference(best.scores, equilibrium, suite.weights)[0] if best else 0.0
    if best is None or gap < LEAST_GAP:
        return dict.fromkeys(("gap_closed", "gap_ci95", "family_ci95"))
    gain, gain_ci95 = _difference(scores, equilibrium, suite.weights)
    gains, gaps = ((s.chips - equilibrium.chips).mean(axis=(0, 2)) for s in (scores, best.scores))
    over_members = mean_ci95(gains - gain / gap * gaps)[1] / gap if suite.role in GENERATED else None
    return {"gap_closed": gain / gap, "gap_ci95": gain_ci95 / gap, "family_ci95": over_members}
