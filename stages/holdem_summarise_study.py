"""Turn one seed of the ablation study into small tables."""

from pathlib import Path

from soulread.arena.holdem.config import pipeline_rules
from soulread.training.actor_critic.metrics import write_summaries
from stages import run


def main(repeat: str) -> None:
    folder = f"holdem/study/seed-{repeat}"
    write_summaries(Path("data", folder), Path("reports", folder), pipeline_rules())


if __name__ == "__main__":
    run(main)
