"""Turn one seed of the ablation study into small tables."""

from pathlib import Path

from soulread.training.actor_critic.metrics import write_summaries
from stages import run


def main(repeat: str) -> None:
    write_summaries(Path(f"data/holdem/study/seed-{repeat}"), Path(f"reports/holdem/study/seed-{repeat}"))


if __name__ == "__main__":
    run(main)
