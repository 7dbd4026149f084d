"""Ask a model about every read, those held out from its training too."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import pandas as pd

from soulread.core.progress import progress
from soulread.games.game import Game
from soulread.training.goe_llm.config import LanguageModelConfig
from soulread.training.goe_llm.prompts import reply_opening
from soulread.training.goe_llm.tables import probability_table
from soulread.training.goe_llm.tabulate import Question, answer, each_run
from soulread.training.goe_llm.trainers.examples import chunks


def tabulate_reads(
    folders: Sequence[Path], game: Game, reads: pd.DataFrame, limits: LanguageModelConfig
) -> Iterator[pd.DataFrame]:
    """For each run, the reads with the model's reply and its chance of each action."""
    situations = {situation.key: situation for situation in game.situations}
    questions = [
        Question(situations[key], list(prompt), reply_opening(situations[key], thought=thought))
        for key, prompt, thought in zip(reads["situation"], reads["prompt"], reads["thought"], strict=True)
    ]
    for lm in each_run(folders, limits):
        # The limit must leave room for the thought that was taught.
        room = limits.max_reply_tokens + max(len(lm.tokenizer.encode(text)) for text in set(reads["thought"]))
        parts = progress(chunks(questions, limits.micro_batch), "Tabulating")
        table = probability_table([row for part in parts for row in answer(lm, part, room)], game.actions)
        told = reads["prompt"].map(lambda chat: chat[-1]["content"].rpartition("\n")[2])
        yield table.join(reads.drop(columns=["situation", "prompt"])).assign(description=told)
