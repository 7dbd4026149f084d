"""Every agent of one game against opponents that fight back, and what each risks for its gain."""

from soulread.agents.config import FightConfig
from soulread.agents.registry import Registry
from soulread.arena.fights import curves, play_fights, summary
from soulread.arena.risk import gain_and_risk
from soulread.core.files import write_csv
from soulread.core.params import param
from soulread.core.progress import progress
from stages import run
from stages._paths import reports
from stages._population import full_population


def main(name: str) -> None:
    registry, config, seed = Registry(name, full_population(name)), FightConfig.of(name), param("seed", int)
    population, trained = registry.population.suitless, registry.trained
    results = {
        agent: play_fights(population, registry.named(agent), config, seed)
        for agent in progress(registry.standard, "Fighting")
    }
    write_csv(reports(name, "fights", "summary.csv"), summary(results, config, seed))
    write_csv(reports(name, "fights", "curves.csv"), curves(results))

    told = {"best-blind": lambda _: population.policy("best-blind")}
    told |= {agent: trained.tables(agent).told for agent in trained.language_models}
    write_csv(reports(name, "fights", "risk.csv"), gain_and_risk(population, told, config.curve_budgets))


if __name__ == "__main__":
    run(main)
