"""Refuse a params.yaml that is misspelt, inconsistent or needs a missing GPU, before anything else runs."""

from soulread.settings.own_files import check_own_files
from soulread.settings.schema import load_settings
from soulread.training.goe_llm.trainers.verl_machine import require_verl
from stages import run


def main() -> None:
    settings = load_settings()
    check_own_files(settings)
    if any(settings.recipes[agent.recipe].trainer == "verl" for agent in settings.trained_agents.values()):
        require_verl(settings.verl)


if __name__ == "__main__":
    run(main, recorded=False)
