"""The operations on the small games behind the commands. Each returns what its command prints as JSON.

They read the workspace's params.yaml, or outside a workspace the built-in defaults.
"""

from collections.abc import Iterable
from typing import Any

from soulread.agents.policies import BEST_RESPONSE, Policies, PolicyLike, is_best_response
from soulread.core.errors import SoulreadError
from soulread.core.files import StrPath
from soulread.core.params import param, validate
from soulread.formats.policy_file import write_policy
from soulread.games import cfr, exact, spiel
from soulread.games.config import SolverConfig, solver_config
from soulread.games.game import load_any_game

MAX_CYCLE_POLICIES = 500


def solve(
    game: str, target: float | None = None, out: StrPath | None = None, algorithm: str | None = None
) -> dict[str, float]:
    """Find an equilibrium to an exploitability of `target`, and write it to the policy file `out`."""
    compiled = load_any_game(game)
    given = {
        key: value for key, value in {"target": target, "algorithm": algorithm}.items() if value is not None
    }
    settings = solver_config(compiled.name).model_dump() | given
    solution = cfr.solve(compiled, validate(SolverConfig, settings, ""))
    if out is not None:
        write_policy(out, compiled, solution.policy)
    return solution.summary(compiled)


def exploitability(game: str, policy: PolicyLike) -> dict[str, float]:
    """What a best response wins from a policy, in chips a hand over both seats."""
    policies = Policies(game, load_any_game)
    return {"exploitability": exact.exploitability(policies.game.form, policies.find(policy).policy)}


def evaluate(
    game: str, agent: PolicyLike, opponents: PolicyLike | Iterable[PolicyLike] = ()
) -> list[dict[str, Any]]:
    """Exact results in both seats against each opponent, by default the whole population."""
    from soulread.arena.scores import exact_scores  # Its imports would slow the start of `solve`.

    policies = Policies(game, load_any_game)
    listed = opponents if isinstance(opponents, Iterable) and not isinstance(opponents, str) else [opponents]
    if is_best_response(agent):
        rivals = [policies.find(name) for name in listed] or policies.population.opponents
        scores = exact_scores(policies.game, rivals, lambda rival: policies.population.counter(rival.policy))
        return scores.rows(BEST_RESPONSE, rivals)
    player = policies.find(agent)
    rivals = [policies.find(name, facing=player.policy) for name in listed] or policies.population.opponents
    return exact_scores(policies.game, rivals, lambda _: player.policy).rows(player.name, rivals)


def cycles(
    game: str, policies: Iterable[PolicyLike], tolerance: float | None = None
) -> dict[str, list[list[str]]]:
    """The cycles in which each policy beats the next by more than `tolerance` chips a hand."""
    from soulread.opponents.counter_graph import counter_graph, find_cycles  # Likewise.

    names, finder = list(policies), Policies(game, load_any_game)
    if len(names) > MAX_CYCLE_POLICIES:
        raise SoulreadError(f"{len(names)} policies are more than the limit of {MAX_CYCLE_POLICIES}.")
    tolerance = param("counter_tolerance", float) if tolerance is None else tolerance
    if not tolerance >= 0:
        raise SoulreadError(f"The tolerance must be 0 or more, not {tolerance}.")
    strategies = {found.name: found.policy for found in map(finder.find, names)}
    return {"cycles": find_cycles(counter_graph(finder.game.form, strategies, tolerance))}


def convert(game: str, policy: PolicyLike, out: StrPath, format: str | None = None) -> None:
    """Write any policy as `json`, `csv`, `acpc` or `openspiel`; by default as the suffix of `out` says."""
    policies = Policies(game)
    write_policy(out, policies.game, policies.find(policy).policy, format)


def to_openspiel(game: str, policy: PolicyLike) -> Any:
    """Any policy as an `open_spiel.python.policy.TabularPolicy`."""
    policies = Policies(game)
    return spiel.to_openspiel(policies.game, policies.find(policy).policy)
