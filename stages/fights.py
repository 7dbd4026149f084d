"""Every agent of one game against opponents that fight back, and what each risks for its gain."""

from threadpoolctl import threadpool_limits

from soulread.agents.config import FightConfig
from soulread.agents.lineup import READERS, Lineup
from soulread.arena.fights import curves, fight, summary
from soulread.arena.risk import gain_and_risk
from soulread.core.files import write_csv
from soulread.core.params import param
from soulread.core.progress import progress
from stages import run
from stages._paths import reports
from stages._population import suitless_population


@threadpool_limits.wrap(1)
def main(name: str) -> None:
    population, config, seed = (
        suitless_population(name),
        FightConfig.of(name),
        param("seed", int),
    )
    lineup = Lineup(population)
    results = {
        agent: fight(population, lineup.entrant(agent), config, seed)
        for agent in progress(["gto", "best-blind", *READERS, *lineup.language_models], "Fighting")
    }
    write_csv(reports(name, "fights", "summary.csv"), summary(results, config, seed))
    write_csv(reports(name, "fights", "curves.csv"), curves(results))

    told = {"best-blind": lambda _: population.policy("best-blind")}
    told |= {agent: lineup.tables(agent).told for agent in lineup.language_models}
    write_csv(reports(name, "fights", "risk.csv"), gain_and_risk(population, told, config.curve_budgets))


if __name__ == "__main__":
    run(main)
