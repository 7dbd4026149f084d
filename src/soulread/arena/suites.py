"""The benchmark's suites: named, versioned sets of opponents. See docs/benchmark.md."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from soulread.agents.adaptive_opponents import KINDS, AdaptiveOpponent
from soulread.agents.fixed import Fixed, as_agents
from soulread.agents.policies import reference_equilibrium
from soulread.agents.protocol import NamedAgent
from soulread.agents.registry import Registry
from soulread.core.errors import unknown
from soulread.games.sequence_form import Floats
from soulread.opponents.families import FAMILIES, draw_family

# A suite's members never depend on the seed of a run, which decides only the deals.
MEMBER_SEED = 0
MEMBERS = 24
# Raise it when the known population's defaults or an adaptive opponent's rule change.
VERSION = 1
ROLES = {
    "known": "known",
    **{name: f.role for name, f in FAMILIES.items()},
    **dict.fromkeys(KINDS, "adaptive"),
}
GENERATED = ("tuning", "held-out")


@dataclass(frozen=True, eq=False)
class Suite:
    name: str
    role: str  # known, tuning, held-out, adaptive or custom.
    version: int
    opponents: Sequence[NamedAgent]
    weights: Floats

    @property
    def is_stationary(self) -> bool:
        return all(isinstance(opponent.agent, Fixed) for opponent in self.opponents)

    @cached_property
    def fingerprint(self) -> str:
        """Two runs met the same opponents if this is the same. Rounding keeps it across processors."""
        parts: list[object] = [self.version, self.weights.round(6).tolist()]
        for name, _, agent in self.opponents:
            if isinstance(agent, AdaptiveOpponent):
                parts += [name, agent.config.relearn_every, agent.config.half_life]
                parts += [_rounded(opponent.policy) for opponent in agent.population.opponents]
            else:
                parts.append(_rounded(agent.policy) if isinstance(agent, Fixed) else name)
        return f"v{self.version}-{hashlib.sha256(repr(parts).encode()).hexdigest()[:8]}"


def _rounded(policy: Floats) -> bytes:
    # The offset keeps round probabilities, such as 0.005, off the edges between two values.
    return np.floor(100 * policy + 0.4142).astype(np.uint8).tobytes()


def suite_names(given: Iterable[str]) -> list[str]:
    """A role, such as `held-out`, stands for its suites. With none given, every suite."""
    names = []
    for text in given:
        wanted = text.strip().lower()
        if not (found := [name for name, role in ROLES.items() if wanted in (name, role, "all")]):
            raise unknown("suite", text, dict.fromkeys([*ROLES, *ROLES.values(), "all"]))
        names += found
    return list(dict.fromkeys(names or ROLES))


def build_suite(registry: Registry, name: str, members: int = MEMBERS) -> Suite:
    game = registry.game.suitless
    if name == "known":
        known = registry.population
        return Suite(name, name, VERSION, as_agents(known.game, known.opponents), known.weights)
    if name in KINDS:
        return Suite(name, "adaptive", VERSION, [NamedAgent(name, name, registry.named(name))], np.ones(1))
    equilibrium = Fixed(registry.game, reference_equilibrium(registry.game)).policy_in(game)
    policies = draw_family(game, equilibrium, name, members, MEMBER_SEED)
    opponents = [NamedAgent(f"{name}-{n}", name, Fixed(game, p)) for n, p in enumerate(policies, start=1)]
    return Suite(name, ROLES[name], FAMILIES[name].version, opponents, np.full(members, 1 / members))


def custom_suite(opponents: Sequence[NamedAgent]) -> Suite:
    return Suite("custom", "custom", VERSION, opponents, np.full(len(opponents), 1 / len(opponents)))
