"""Labelled prompts from the reads. The validation split holds the reads that are never trained on."""

import numpy as np
import pandas as pd

from soulread.core.seeds import generator
from soulread.games.game import Game
from soulread.training.goe_llm.config import MixtureConfig
from soulread.training.goe_llm.mixture import split_sizes, with_verl_columns
from soulread.training.goe_llm.open.prompts import deciding_thought, open_messages
from soulread.training.goe_llm.prompts import PromptLength

READS_FILE = "reads.parquet"


def with_prompts(
    game: Game, reads: pd.DataFrame, config: MixtureConfig, length: PromptLength
) -> pd.DataFrame:
    situations = {situation.key: situation for situation in game.situations}
    rows = [(situations[row["situation"]], row) for row in reads.to_dict("records")]
    return reads.assign(
        prompt=[open_messages(game.spec, situation, row, length) for situation, row in rows],
        thought=[deciding_thought(game, *row) if config.generated.think else "" for row in rows],
    )


def draw_rows(game: Game, reads: pd.DataFrame, config: MixtureConfig, seed: int) -> dict[str, pd.DataFrame]:
    """Reads with more at stake are drawn more often, but every read has a fair share."""
    splits = {}
    for split, size in split_sizes(config.rows).items():
        pool = reads[reads["held_out"] == (split == "validation")]
        weights = np.sqrt(pool["stake"].to_numpy()) + 1e-9
        chances = 0.8 * weights / weights.sum() + 0.2 / len(pool)
        drawn = pool.iloc[generator(seed, "open mixture", split).choice(len(pool), size, p=chances)]
        rows = drawn[["situation", "thought", "label"]].assign(read=drawn.index, description="")
        splits[split] = with_verl_columns(rows.reset_index(drop=True), game.name, drawn["prompt"].tolist())
    return splits
