"""Ask a language model once for each situation and description, and keep its own action probabilities.

The model writes its likeliest text up to the bracket that opens its answer. The table holds the chance of
each legal action's name after that text, so it is exact for a model that plays this way.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import pandas as pd
import torch

from soulread.core.progress import progress
from soulread.games.game import Game
from soulread.games.specs import Situation
from soulread.llm.chat import Reply
from soulread.llm.decoding import greedy
from soulread.llm.loading import apply_tuned, load_model, tuned_blocks
from soulread.llm.tree_model import Batch, TreeModel
from soulread.training.goe_llm.config import LanguageModelConfig
from soulread.training.goe_llm.prompts import BEFORE_STYLE, messages, prompt_order, reply_opening
from soulread.training.goe_llm.rewards import action_offset
from soulread.training.goe_llm.tables import Briefing, is_choice, probability_table, table_row
from soulread.training.goe_llm.trainers.examples import chunks, through_bracket
from soulread.training.goe_llm.unanswered import Unanswered


class Question(NamedTuple):
    situation: Situation
    messages: list[dict[str, str]]
    expected: str  # How the reply will probably begin. It saves passes and changes no reply.


def tabulate_model(
    model: str,
    game: Game,
    briefings: Sequence[Briefing],
    limits: LanguageModelConfig,
    unanswered: Unanswered | None = None,
    examples: Sequence[dict[str, str]] = (),
) -> pd.DataFrame:
    """Without `unanswered` to check it, a reply that opens no answer is recorded as invalid.

    `examples` are chat messages that go between the rules and each question.
    """
    return _tabulate_all(
        TreeModel.for_asking(model, limits.dtype), game, briefings, limits, unanswered, examples
    )


def tabulate_runs(
    folders: Sequence[Path], game: Game, briefings: Sequence[Briefing], limits: LanguageModelConfig
) -> Iterator[pd.DataFrame]:
    """A table for each run of one recipe."""
    return (_tabulate_all(lm, game, briefings, limits) for lm in each_run(folders, limits))


def each_run(folders: Sequence[Path], limits: LanguageModelConfig) -> Iterator[TreeModel]:
    """The runs of one recipe share the output of the blocks that training left alone."""
    if (blocks := tuned_blocks(folders[0])) is None:
        yield from (TreeModel.for_asking(str(folder), limits.dtype) for folder in folders)
        return
    lm = TreeModel(*load_model(str(folders[0]), limits.dtype), blocks)
    for folder in folders:
        apply_tuned(lm.model, folder)
        yield lm


def _tabulate_all(
    lm: TreeModel,
    game: Game,
    briefings: Sequence[Briefing],
    limits: LanguageModelConfig,
    unanswered: Unanswered | None = None,
    examples: Sequence[dict[str, str]] = (),
) -> pd.DataFrame:
    """Briefings share batches, since each batch computes the rules again."""
    rows: list[dict[str, object]] = []
    asked = [(briefing, situation) for briefing in briefings for situation in _choices(game)]
    # The first replies show whether the model's thought names a style.
    first = min(limits.micro_batch, len(_choices(game)))
    for part in progress([asked[:first], *chunks(asked[first:], limits.micro_batch)], "Tabulating"):
        names_style = any(str(row["reply"]).startswith(BEFORE_STYLE) for row in rows[-first:])
        questions = [
            _question(game, situation, told.description, limits, told.style if names_style else "", examples)
            for told, situation in part
        ]
        rows += answer(lm, questions, limits.max_reply_tokens, unanswered)
    return probability_table(rows, game.actions).join(pd.DataFrame([told for told, _ in asked]))


def tabulate(
    lm: TreeModel,
    game: Game,
    description: str,
    limits: LanguageModelConfig,
    expected_style: str = "",
    unanswered: Unanswered | None = None,
    examples: Sequence[dict[str, str]] = (),
) -> pd.DataFrame:
    """`expected_style` is what the thought will probably name. It saves passes and changes no reply."""
    questions = [_question(game, s, description, limits, expected_style, examples) for s in _choices(game)]
    parts = chunks(questions, limits.micro_batch)
    rows = [row for part in parts for row in answer(lm, part, limits.max_reply_tokens, unanswered)]
    return probability_table(rows, game.actions)


def _choices(game: Game) -> list[Situation]:
    """Sorted so that situations with the same prefix share a batch, which computes it once."""
    return sorted(filter(is_choice, set(game.situations)), key=prompt_order)


def _question(
    game: Game,
    situation: Situation,
    description: str,
    limits: LanguageModelConfig,
    expected_style: str,
    examples: Sequence[dict[str, str]],
) -> Question:
    rules, asked = messages(game.spec, situation, description, limits.prompt)
    return Question(situation, [rules, *examples, asked], reply_opening(situation, expected_style))


@torch.no_grad()
def answer(
    lm: TreeModel, questions: Sequence[Question], max_tokens: int, unanswered: Unanswered | None = None
) -> list[dict[str, object]]:
    """A row of a probability table for each question. They make one batch."""
    situations, prompts = [q.situation for q in questions], [lm.prompt(q.messages) for q in questions]
    batch = Batch(lm)
    batch.expect(
        node
        for prompt, question in zip(prompts, questions, strict=True)
        for node in [prompt, *lm.tree.between(prompt, lm.append(prompt, question.expected))]
    )
    ends = greedy(batch, prompts, max_tokens, stop=lambda text: action_offset(text) is not None)
    words = [
        _action_paths(lm, prompt, end, s) for prompt, end, s in zip(prompts, ends, situations, strict=True)
    ]
    nodes = [node for paths in words for _, path in paths for node in path]
    log_prob = dict(zip(nodes, batch.log_probs(nodes).double(), strict=True)) if nodes else {}

    rows = []
    for situation, prompt, end, paths in zip(situations, prompts, ends, words, strict=True):
        if unanswered and not paths:
            unanswered.check(
                Reply(lm.text(prompt, end), finish_reason="stop" if lm.is_end(end) else "length")
            )
        chances = dict.fromkeys(situation.legal, 0.0)
        for action, path in paths:
            chances[action] += float(torch.stack([log_prob[node] for node in path]).sum().exp())
        rows.append(table_row(situation, lm.text(prompt, end), chances))
    return rows


def _action_paths(lm: TreeModel, prompt: int, end: int, situation: Situation) -> list[tuple[str, list[int]]]:
    """The tokens that would spell each legal action next. None if the reply never opened an answer."""
    text = lm.text(prompt, end)
    offset = action_offset(text)
    if offset is None:
        return []
    # A token that runs on past the bracket already chose the action, so branch before it.
    fork = end if offset == len(text) else lm.tree.parents[end]
    lead = text[len(lm.text(prompt, fork)) : offset]

    def path(text: str) -> list[int]:
        return lm.tree.between(fork, lm.append(fork, lead + text))

    if situation.is_poker:
        return [(a, path(spelling)) for a in situation.legal for spelling in (a, a.capitalize())]
    # One name may start another, so each goes on to its bracket, which may share a token with the next tag.
    closed = {
        (action, tuple(through_bracket(lm, fork, path(f"{spelling}]{tag}"), len(f"{lead}{spelling}]")))): None
        for action in situation.legal
        for spelling in dict.fromkeys((action, action.capitalize(), action.lower()))
        for tag in ("</answer>", "")
    }
    return [(action, list(nodes)) for action, nodes in closed]
