"""The operations on the small games behind the commands. Each returns what its command prints as JSON.

They read the workspace's params.yaml, or outside a workspace the built-in defaults.
"""

from collections.abc import Iterable
from typing import Any

from soulread.agents.policies import Policies, PolicyLike, one_or_many
from soulread.core.errors import SoulreadError
from soulread.core.files import StrPath, check_writable
from soulread.core.params import param, validate
from soulread.formats.policy_file import write_policy
from soulread.games import cfr, exact, spiel
from soulread.games.config import SolverConfig, solver_config
from soulread.games.game import load_any_game

MAX_CYCLE_POLICIES = 500


def solve(
    game: str, target: float | None = None, out: StrPath | None = None, algorithm: str | None = None
) -> dict[str, float]:
    """Find an equilibrium.

    Args:
        game: An OpenSpiel game string, or a game of params.yaml.
        target: The exploitability to reach, in chips a hand. By default 1e-5.
        out: A policy file to write it to.
        algorithm: `cfr`, `cfr+` or `dcfr`.

    Returns:
        `value` (seat 0's chips a hand), `exploitability` and `iterations`.

    Example:
        >>> round(solve("kuhn_poker")["value"], 4)
        -0.0556
    """
    check_writable(out)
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
    """What a best response wins from a policy, in chips a hand over both seats.

    Args:
        game: An OpenSpiel game string, or a game of params.yaml.
        policy: A name, a policy file, `module:attr` or an OpenSpiel policy.

    Example:
        >>> round(exploitability("kuhn_poker", "random")["exploitability"], 4)
        0.4583
    """
    policies = Policies(game, load_any_game)
    return {"exploitability": exact.exploitability(policies.game.form, policies.find(policy).policy)}


def evaluate(
    game: str,
    agent: PolicyLike,
    opponents: PolicyLike | Iterable[PolicyLike] = (),
    hands: int | None = None,
    matches: int | None = None,
    seed: int = 0,
) -> list[dict[str, Any]]:
    """Score an agent in both seats: exactly between two policies, and in matches where either has memory.

    Args:
        game: An OpenSpiel game string, or a game of params.yaml.
        agent: A name, a policy file, `module:attr`, a policy object or an agent's class.
        opponents: One or more of the same. By default, the whole population.
        hands: The length of a match. By default 3,000 in Kuhn and 600 elsewhere.
        matches: Matches for each opponent and seat. By default `evaluation.GAME.matches`.
        seed: Decides the deals.

    Returns:
        A row for each opponent and seat: `agent`, `opponent`, `style`, `seat`, `chips_per_hand`, `ci95`
        (0 where exact) and `win_rate`.

    Example:
        >>> [round(row["chips_per_hand"], 4) for row in evaluate("kuhn_poker", "gto", "gto")]
        [-0.0556, 0.0556]
    """
    from soulread.arena.evaluation import evaluate_agent  # Its imports would slow the start of `solve`.

    return evaluate_agent(game, agent, one_or_many(opponents), hands, matches, seed)


def cycles(
    game: str, policies: Iterable[PolicyLike], tolerance: float | None = None
) -> dict[str, list[list[str]]]:
    """The rings in which each policy beats the next.

    Args:
        game: An OpenSpiel game string, or a game of params.yaml.
        policies: Up to 500 names, policy files, `module:attr` or OpenSpiel policies.
        tolerance: Chips a hand within which two policies count as even. By default 1e-4.

    Example:
        >>> cycles("kuhn_poker", ["counter-passive", "counter-value", "counter-bluff"])["cycles"]
        [['counter-passive', 'counter-value', 'counter-bluff']]
    """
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
    """Write any policy as a policy file.

    Args:
        game: An OpenSpiel game string, or a game of params.yaml.
        policy: A name, a policy file, `module:attr` or an OpenSpiel policy.
        out: The file to write.
        format: `json`, `csv`, `acpc` or `openspiel`. By default the suffix of `out` decides.

    Example:
        >>> convert("leduc_poker", "tight3", "tight.csv")
    """
    check_writable(out, inputs=[policy])
    policies = Policies(game)
    write_policy(out, policies.game, policies.find(policy).policy, format)


def to_openspiel(game: str, policy: PolicyLike) -> Any:
    """Any policy as an `open_spiel.python.policy.TabularPolicy`.

    Args:
        game: An OpenSpiel game string, or a game of params.yaml.
        policy: A name, a policy file, `module:attr` or an OpenSpiel policy.

    Example:
        >>> to_openspiel("kuhn_poker", "random").action_probability_array.shape  # [information set, action]
        (12, 2)
    """
    policies = Policies(game)
    return spiel.to_openspiel(policies.game, policies.find(policy).policy)
