"""Play the trained agents against the held-out strong players with a leak."""

from soulread.arena.holdem.config import LeaksConfig
from soulread.arena.holdem.leaky_players import against_leaks
from soulread.core.files import write_csv
from soulread.core.params import param
from stages import run
from stages._holdem import trained_agents, trained_blueprint


def main() -> None:
    agents, config = trained_agents("adaptive", "agent", "paper"), param("holdem.leaks", LeaksConfig)
    results = against_leaks(agents, trained_blueprint(), config, param("seed", int))
    write_csv("reports/holdem/leaks.csv", results)


if __name__ == "__main__":
    run(main)
