"""A mixture's rows as nodes of the model's token tree, served in shuffled batches."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, groupby, islice
from typing import TypeVar

import numpy as np
import pandas as pd

from soulread.core.errors import SoulreadError
from soulread.core.progress import progress
from soulread.games.game import Game
from soulread.games.specs import Situation
from soulread.llm.tree_model import Batch, TreeModel
from soulread.training.goe_llm.mixture import labels
from soulread.training.goe_llm.prompts import canonical_reply, prompt_order

T = TypeVar("T")


@dataclass(frozen=True)
class Example:
    prompt: int
    description: str
    situation: Situation
    label: str
    style: str = ""  # For the thought to name.
    thought: str = ""  # What else it should state.

    def reply_nodes(self, lm: TreeModel, action: str) -> list[int]:
        """The well-formed reply that names `action`, to its end-of-text token."""
        reply = canonical_reply(self.situation, action, self.style, self.thought)
        return lm.tree.between(self.prompt, lm.append(self.prompt, reply, end=True))


def read_examples(
    lm: TreeModel, game: Game, rows: pd.DataFrame, max_prompt_tokens: int, name_style: bool = False
) -> list[Example]:
    situations = {situation.key: situation for situation in game.situations}
    columns = (rows["prompt"], rows["description"].tolist(), rows["situation"].tolist(), labels(rows))
    styles = rows["style"].tolist() if name_style and "style" in rows else [""] * len(rows)
    thoughts = rows["thought"].tolist() if "thought" in rows else [""] * len(rows)
    examples = [
        Example(lm.prompt(prompt), description, situations[key], label, style if description else "", thought)
        for prompt, description, key, label, style, thought in zip(*columns, styles, thoughts, strict=True)
    ]
    check_prompt_length(max(lm.tree.positions[e.prompt] for e in examples) + 1, max_prompt_tokens)
    return examples


def through_bracket(lm: TreeModel, start: int, nodes: list[int], length: int) -> list[int]:
    """`nodes` follow `start`. Keep them up to the one that completes the first `length` characters."""
    reached = (count for count, node in enumerate(nodes, 1) if len(lm.text(start, node)) >= length)
    return nodes[: next(reached, len(nodes))]


def check_prompt_length(longest: int, limit: int) -> None:
    if longest > limit:
        raise SoulreadError(f"A prompt has {longest} tokens; llm.max_prompt_tokens is {limit}.")


def reply_tokens(lm: TreeModel, examples: Sequence[Example]) -> set[int]:
    """Every token of a well-formed reply."""
    kinds = {
        (e.style, e.thought, e.situation.card, action): e for e in examples for action in e.situation.legal
    }
    return {lm.tree.tokens[node] for (*_, action), e in kinds.items() for node in e.reply_nodes(lm, action)}


def run_frozen_blocks(
    lm: TreeModel, examples: Sequence[Example], draws: int, size: int, ends: Callable[[Example], list[int]]
) -> None:
    """Run the frozen blocks up to each example's `ends`, if `draws` will meet most of the examples anyway.

    Met one at a time in training, each prompt would compute its prefix again.
    """
    distinct = sorted(
        set(examples),
        key=lambda e: (e.description, prompt_order(e.situation), e.label, e.prompt),
    )
    if draws >= len(distinct):
        for part in progress(micro_batches(distinct, size), "Frozen blocks"):
            Batch(lm).run_frozen_blocks(lm.tree.parents[node] for example in part for node in ends(example))


def batches(
    examples: Sequence[Example], size: int, rng: np.random.Generator, run_length: int = 1
) -> Iterator[list[Example]]:
    """Endless batches, each sorted so that neighbours share prefixes.

    Examples arrive in runs of `run_length` with one description, which is then computed once for them all.
    """

    def stream() -> Iterator[Example]:
        while True:
            shuffled = [examples[index] for index in rng.permutation(len(examples))]
            runs = chunks(sorted(shuffled, key=lambda example: example.description), run_length)
            for index in rng.permutation(len(runs)):
                yield from runs[index]

    source = stream()
    while True:
        yield sorted(islice(source, size), key=lambda example: (example.description, example.prompt))


def micro_batches(examples: Sequence[Example], size: int) -> list[list[Example]]:
    """Split a sorted batch into parts of `size` distinct prompts. A repeated prompt costs nothing more."""
    repeats = [list(same) for _, same in groupby(examples, key=lambda example: example.prompt)]
    return [list(chain.from_iterable(part)) for part in chunks(repeats, size)]


def chunks(items: Sequence[T], size: int) -> list[Sequence[T]]:
    return [items[start : start + size] for start in range(0, len(items), size)]
