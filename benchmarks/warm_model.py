"""What the GPU's row starts from: a dataset, and a real model that knows the reply's format alone."""

from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks import kuhn
from benchmarks.measure import apart

ROWS = 10_000
# What differs from the recipe `grpo` in params.yaml.
CHANGES = {"trained_blocks": 2}
GRPO_CHANGES = {
    "steps": 500,
    "prompts": 32,
    "group": 16,
    "learning_rate": 0.0002,
    "kl_coefficient": 0.1,
    "min_probability": 0.001,
}


def recipe() -> Any:
    from soulread.core.params import param
    from soulread.training.goe_llm.config import RecipeConfig

    usual = param("recipes.grpo", RecipeConfig).model_dump()
    return RecipeConfig.model_validate(usual | CHANGES | {"grpo": usual["grpo"] | GRPO_CHANGES})


def limits() -> Any:
    from soulread.core.params import param
    from soulread.training.goe_llm.config import LanguageModelConfig

    return param("llm", LanguageModelConfig)


def job_folder() -> Path:
    """Holds `train.parquet` and the Hugging Face folder `model` until this process ends."""
    return Path(_prepared().name)


@cache
def _prepared() -> TemporaryDirectory[str]:
    from soulread.core.params import param

    folder = TemporaryDirectory()
    apart(prepare, Path(folder.name), param("models.main", str), env={"CUDA_VISIBLE_DEVICES": ""})
    return folder


def prepare(folder: Path, base: str, rows: int = ROWS) -> None:
    from soulread.core.files import write_parquet
    from soulread.games.game import load_game
    from soulread.llm.loading import load_model
    from soulread.llm.tree_model import TreeModel
    from soulread.training.goe_llm.trainers.examples import read_examples
    from soulread.training.goe_llm.trainers.local import train

    frame = kuhn.best_response_rows(rows)["train"]
    write_parquet(folder / "train.parquet", frame)
    lm = TreeModel(*load_model(base, limits().dtype), recipe().trained_blocks)
    examples = read_examples(lm, load_game(kuhn.GAME), frame, limits().max_prompt_tokens)
    list(train(lm, examples, recipe().model_copy(update={"grpo": None}), limits(), seed=0))
    lm.model.to(lm.model.get_input_embeddings().weight.dtype).save_pretrained(folder / "model")
    lm.tokenizer.save_pretrained(folder / "model")
