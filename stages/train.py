"""Fine-tune one language-model agent."""

from soulread.core.files import write_csv
from soulread.core.jobs import training_job
from soulread.core.params import param
from soulread.core.seeds import derive_seed
from soulread.games.game import load_game
from soulread.llm.loading import model_version, use_processor
from soulread.training.goe_llm.config import LanguageModelConfig, RecipeConfig, TrainedAgentConfig, VerlConfig
from soulread.training.goe_llm.trainers.runs import train_runs
from stages import run
from stages._paths import data, models, reports


def main(key: str) -> None:
    agent, seed = param(f"trained_agents.{key}", TrainedAgentConfig), param("seed", int)
    base, mixture = param(f"models.{agent.model}", str), data(agent.game, "mixtures", agent.mixture)
    recipe, limits = param(f"recipes.{agent.recipe}", RecipeConfig), param("llm", LanguageModelConfig)
    use_processor(limits.threads, limits.device)
    verl = param("verl", VerlConfig)
    params = {"seed": seed, "agent": agent, "recipe": recipe, "llm": limits, "verl": verl}
    params["model"] = {"name": base, "version": model_version(base)}
    folder = models(agent.game, "agents", agent.name)
    runs = {folder / f"run-{n}": derive_seed(seed, "train", n) for n in range(agent.runs)}
    with training_job(f"train@{key}", __file__, params, [mixture]) as job:
        curves = train_runs(base, load_game(agent.game), mixture, recipe, limits, verl, runs, job)
        write_csv(reports(agent.game, "curves", f"{agent.name}.csv"), curves)
        job.tracker.table("last steps", curves.groupby(["run", "phase"]).tail(1))


if __name__ == "__main__":
    run(main)
