"""Every agent of one game against the benchmark's suites."""

from soulread.agents.protocol import NamedAgent
from soulread.agents.registry import Registry
from soulread.arena.benchmark_tables import benchmark_tables
from soulread.arena.config import benchmark_config
from soulread.arena.scorecards import scorecards
from soulread.arena.suites import ROLES, build_suite
from soulread.core.files import write_csv
from soulread.core.params import param
from stages import run
from stages._paths import reports
from stages._population import full_population


def main(name: str) -> None:
    config = benchmark_config()
    registry = Registry(name, full_population(name), config.hands)
    agents = [NamedAgent(agent, "custom", registry.named(agent)) for agent in registry.standard]
    suites = [build_suite(registry, suite, config.opponents) for suite in ROLES]
    shared = config.matches * config.opponents
    rows = scorecards(
        registry, agents, suites, None, param("seed", int), with_best_response=True, shared=shared
    )
    for table, frame in benchmark_tables(rows).items():
        write_csv(reports(name, "benchmark", f"{table}.csv"), frame)


if __name__ == "__main__":
    run(main)
