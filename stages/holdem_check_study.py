"""Check the logs of one seed of the ablation study."""

from pathlib import Path

from soulread.arena.holdem.config import pipeline_rules, study_conditions
from soulread.core.files import write_json
from soulread.workflow.checks.holdem import check_experiment
from stages import run


def main(repeat: str) -> None:
    passed = check_experiment(Path(f"data/holdem/study/seed-{repeat}"), study_conditions(), pipeline_rules())
    write_json(f"reports/holdem/study/checks-{repeat}.json", passed)


if __name__ == "__main__":
    run(main, recorded=False)
