"""What both sides of the GRPO race start from: rows, and a small Llama that knows only the format."""

from pathlib import Path
from typing import Any

from benchmarks import kuhn, warm_model

ROWS, STYLE = 10_000, "bluff"
BLOCKS = 2
WARM_START = {"steps": 300, "prompts": 8, "learning_rate": 0.005, "decay": 0.5}
# Chosen on seed 10 for the fewest replies to the goal, which is what TRL's time depends on.
GRPO: dict[str, Any] = {
    "steps": 150,
    "prompts": 16,
    "group": 8,
    "learning_rate": 0.001,
    "decay": 0,
    "kl_coefficient": 0.3,
    "min_probability": 0.003,
    "updates_per_batch": 1,
    "clip": 0.2,
    "kl_clamp": None,
    "averaging": "sequence",
}


def recipe(**phases: Any) -> Any:
    from soulread.training.goe_llm.config import RecipeConfig

    return RecipeConfig(trained_blocks=BLOCKS, **phases)


def limits() -> Any:
    """At this size bfloat16 slows TRL down."""
    return warm_model.limits().model_copy(update={"dtype": "float32"})


def prepare(folder: Path) -> None:
    """Write `train.parquet` and the Hugging Face folder `model`."""
    from soulread.core.files import write_parquet
    from soulread.games.game import load_game
    from soulread.llm.loading import load_model, load_tokenizer
    from soulread.llm.tiny import CORPUS, build_tiny_model
    from soulread.llm.tree_model import TreeModel
    from soulread.training.goe_llm.trainers.examples import read_examples
    from soulread.training.goe_llm.trainers.local import train

    rows, untrained = kuhn.best_response_rows(ROWS, STYLE)["train"], folder / "untrained"
    write_parquet(folder / "train.parquet", rows)
    # With a token for each word, prompts are no longer than they are for a real model.
    texts = sorted({CORPUS, *(message["content"] for chat in rows["prompt"] for message in chat)})
    tokenizer = load_tokenizer(build_tiny_model(untrained)).train_new_from_iterator(
        [texts], 1000, show_progress=False
    )
    build_tiny_model(untrained, num_hidden_layers=BLOCKS, vocab_size=len(tokenizer), initializer_range=0.08)
    tokenizer.save_pretrained(untrained)
    lm = TreeModel(*load_model(str(untrained), limits().dtype), BLOCKS)
    examples = read_examples(lm, load_game(kuhn.GAME), rows, limits().max_prompt_tokens)
    list(train(lm, examples, recipe(warm_start=WARM_START), limits(), seed=0))
    lm.model.save_pretrained(folder / "model")
    lm.tokenizer.save_pretrained(folder / "model")
