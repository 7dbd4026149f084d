"""The action probabilities of a model as it was published."""

from soulread.core.files import write_parquet
from soulread.core.params import param
from soulread.games.game import load_game
from soulread.training.goe_llm.config import LanguageModelConfig, UntunedAgentConfig, styles_of
from soulread.training.goe_llm.tables import briefings
from soulread.training.goe_llm.tabulate import tabulate_model
from stages import run
from stages._paths import models


def main(key: str) -> None:
    agent = param(f"untuned_agents.{key}", UntunedAgentConfig)
    told = briefings(styles_of(agent.game), agent.read)
    model, limits = param(f"models.{agent.model}", str), param("llm", LanguageModelConfig)
    table = tabulate_model(model, load_game(agent.game), told, limits)
    write_parquet(models(agent.game, "probabilities", f"{agent.name}.parquet"), table.assign(run=0))


if __name__ == "__main__":
    run(main)
