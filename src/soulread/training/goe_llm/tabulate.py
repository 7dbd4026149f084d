"""Ask a language model once for each situation and description, and keep its own action probabilities.

The model writes its likeliest text up to the bracket that opens its answer. The table holds the chance of
each legal action's name after that text, so it is exact for a model that plays this way.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path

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


def tabulate_model(
    model: str,
    game: Game,
    briefings: Sequence[Briefing],
    limits: LanguageModelConfig,
    unanswered: Unanswered | None = None,
) -> pd.DataFrame:
    """Without `unanswered` to check it, a reply that opens no answer is recorded as invalid."""
    return _tabulate_all(TreeModel.for_asking(model, limits.dtype), game, briefings, limits, unanswered)


def tabulate_runs(
    folders: Sequence[Path], game: Game, briefings: Sequence[Briefing], limits: LanguageModelConfig
) -> Iterator[pd.DataFrame]:
    """A table for each run of one recipe. They share the output of the blocks that training left alone."""
    if (blocks := tuned_blocks(folders[0])) is None:
        yield from (tabulate_model(str(folder), game, briefings, limits) for folder in folders)
        return
    lm = TreeModel(*load_model(str(folders[0]), limits.dtype), blocks)
    for folder in folders:
        apply_tuned(lm.model, folder)
        yield _tabulate_all(lm, game, briefings, limits)


def _tabulate_all(
    lm: TreeModel,
    game: Game,
    briefings: Sequence[Briefing],
    limits: LanguageModelConfig,
    unanswered: Unanswered | None = None,
) -> pd.DataFrame:
    tables, names_style = [], False
    for briefing in progress(briefings, "Tabulating"):
        table = tabulate(
            lm, game, briefing.description, limits, briefing.style if names_style else "", unanswered
        )
        names_style = table["reply"].str.startswith(BEFORE_STYLE).any()
        tables.append(table.assign(**briefing._asdict()))
    return pd.concat(tables, ignore_index=True)


@torch.no_grad()
def tabulate(
    lm: TreeModel,
    game: Game,
    description: str,
    limits: LanguageModelConfig,
    expected_style: str = "",
    unanswered: Unanswered | None = None,
) -> pd.DataFrame:
    """`expected_style` is what the thought will probably name. It saves passes and changes no reply."""
    # Sorted so that situations with the same prefix share a batch, which computes it once.
    situations = sorted(filter(is_choice, set(game.situations)), key=prompt_order)
    rows = [
        row
        for part in chunks(situations, limits.micro_batch)
        for row in _ask(lm, game, part, description, limits, expected_style, unanswered)
    ]
    return probability_table(rows, game.actions)


def _ask(
    lm: TreeModel,
    game: Game,
    situations: Sequence[Situation],
    description: str,
    limits: LanguageModelConfig,
    expected_style: str,
    unanswered: Unanswered | None,
) -> list[dict[str, object]]:
    prompts = [lm.prompt(messages(game.spec, s, description, limits.prompt)) for s in situations]
    batch = Batch(lm)
    batch.expect(
        node
        for prompt, s in zip(prompts, situations, strict=True)
        for node in [prompt, *lm.tree.between(prompt, lm.append(prompt, reply_opening(s, expected_style)))]
    )
    ends = greedy(batch, prompts, limits.max_reply_tokens, stop=lambda text: action_offset(text) is not None)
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
        (action, *through_bracket(lm, fork, path(f"{spelling}]{tag}"), len(f"{lead}{spelling}]"))): None
        for action in situation.legal
        for spelling in dict.fromkeys((action, action.capitalize(), action.lower()))
        for tag in ("</answer>", "")
    }
    return [(action, nodes) for action, *nodes in closed]
