"""The action probabilities of a model as it was published."""

from soulread.core.files import write_parquet
from soulread.core.params import param
from soulread.games.game import load_game
from soulread.games.policy_json import read_json_policy
from soulread.llm.loading import use_processor
from soulread.training.goe_llm.config import LanguageModelConfig, UntunedAgentConfig, styles_of
from soulread.training.goe_llm.few_shot import worked_examples
from soulread.training.goe_llm.tables import briefings
from soulread.training.goe_llm.tabulate import tabulate_model
from stages import run
from stages._paths import models


def main(key: str) -> None:
    agent = param(f"untuned_agents.{key}", UntunedAgentConfig)
    told = briefings(styles_of(agent.game), agent.read)
    model, limits = param(f"models.{agent.model}", str), param("llm", LanguageModelConfig)
    use_processor(limits.threads, limits.device)
    game = load_game(agent.game)
    equilibrium = game.without_suits(read_json_policy(models(agent.game, "equilibrium.json"), game))
    examples = worked_examples(game.suitless, equilibrium, agent.examples, limits.prompt)
    table = tabulate_model(model, game, told, limits, examples=examples)
    write_parquet(models(agent.game, "probabilities", f"{agent.name}.parquet"), table.assign(run=0))


if __name__ == "__main__":
    run(main)
