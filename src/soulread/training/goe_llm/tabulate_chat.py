"""Tabulate a model behind a chat API: from log-probabilities where it gives them, else by sampling."""

import math
import re
from collections import Counter
from multiprocessing.pool import ThreadPool

import pandas as pd

from soulread.core.progress import progress
from soulread.games.game import Game
from soulread.games.specs import Situation
from soulread.llm.chat import Chat, ChatError, Reply, Request, Token
from soulread.training.goe_llm.config import LanguageModelConfig
from soulread.training.goe_llm.prompts import messages
from soulread.training.goe_llm.rewards import action_offset, parse_action
from soulread.training.goe_llm.tables import is_choice, probability_table, table_row
from soulread.training.goe_llm.unanswered import Unanswered

# The most that OpenAI and vLLM give by default.
ALTERNATIVES = 20
# The most probability that may be left undecided between legal actions. It counts as invalid.
MAX_UNDECIDED = 0.01
_OPENING = re.compile(r"<answer>\s*\[")


def tabulate_chat(
    chat: Chat,
    game: Game,
    description: str,
    limits: LanguageModelConfig,
    samples: int,
    concurrency: int,
    unanswered: Unanswered | None = None,
) -> pd.DataFrame:
    """With `samples` 0, log-probabilities. A failed call raises, and by default so does an unanswered one."""
    check = (unanswered or Unanswered(chat.name, limits.max_reply_tokens)).check

    def ask(situation: Situation) -> tuple[Situation, dict[str, object]]:
        prompt = messages(game.spec, situation, description, limits.prompt)
        if samples:
            replies = chat.complete(Request(prompt, limits.max_reply_tokens, temperature=1.0, n=samples))
            counts = Counter(parse_action(reply.text) for reply in replies)
            chances = {action: counts[action.lower()] / samples for action in situation.legal}
            without_answer = [reply for reply in replies if parse_action(reply.text) is None]
        else:
            replies = chat.complete(Request(prompt, limits.max_reply_tokens, top_logprobs=ALTERNATIVES))
            chances = action_chances(replies[0].tokens or [], situation.legal, replies[0].text)
            without_answer = [] if any(chances.values()) or parse_action(replies[0].text) else replies
        for reply in without_answer:
            check(reply)
        if not samples:
            _need_logprobs(chat, replies[0], chances)
        return situation, table_row(situation, replies[0].text, chances)

    situations = list(filter(is_choice, game.suitless.situations))
    # Unlike an executor, this pool never waits for a request that hangs, at Ctrl-C or after an error.
    with ThreadPool(concurrency) as pool:
        rows = dict(iter(progress(pool.imap_unordered(ask, situations), "Tabulating", len(situations))))
    return probability_table([rows[situation] for situation in situations], game.actions)


def _need_logprobs(chat: Chat, reply: Reply, chances: dict[str, float]) -> None:
    """The action that the model wrote must have a chance, or the tokens are not those of its answer."""
    has_alternatives = reply.tokens and reply.tokens[0].alternatives
    written = [chance for action, chance in chances.items() if action.lower() == parse_action(reply.text)]
    if not reply.is_empty and (not has_alternatives or written == [0]):
        raise ChatError(
            f"{chat.name} gives no log-probabilities for its answer. Sample instead, as with --samples 50."
        )


def action_chances(tokens: list[Token], legal: tuple[str, ...], reply: str | None = None) -> dict[str, float]:
    """Follow the reply through the action's name, and give each alternative to the one action that it fits.

    A server does not tell what would follow an alternative, so one that fits several cannot be shared out.
    `reply` is the text without its reasoning, if that is not just what the tokens spell.
    """
    chances = dict.fromkeys(legal, 0.0)
    spelled = "".join(token.text for token in tokens)
    offset = _answer_offset(spelled, spelled if reply is None else reply)
    if offset is None:
        return chances
    written, reach, undecided = "", 1.0, 0.0
    for token in tokens:
        if offset >= len(token.text):
            offset -= len(token.text)
            continue
        for text, logprob in token.alternatives.items():
            is_past = text.startswith(token.text[:offset]) and text[offset:]
            fitting = _fitting(written + text[offset:], legal) if is_past else []
            if len(fitting) == 1:
                chances[fitting[0]] += reach * math.exp(logprob)
            elif fitting and text != token.text:
                undecided += reach * math.exp(logprob)
        written, offset = written + token.text[offset:], 0
        if len(_fitting(written, legal)) < 2:
            break
        reach *= math.exp(token.alternatives.get(token.text, -math.inf))
    if undecided > MAX_UNDECIDED:
        raise ChatError(
            f"The log-probabilities leave {undecided:.0%} undecided among {', '.join(legal):.80}, whose "
            "names start alike. Sample instead, as with --samples 50."
        )
    return chances


def _answer_offset(spelled: str, reply: str) -> int | None:
    """Where the reply's action begins in its tokens' text.

    The tokens may begin with reasoning that has no tags and that quotes an answer. They end as the reply
    does, so answers are counted from the end.
    """
    if (offset := action_offset(reply)) is None:
        return None
    later, found = len(_OPENING.findall(reply, offset)), [match.end() for match in _OPENING.finditer(spelled)]
    return found[-1 - later] if later < len(found) else None


def _fitting(text: str, legal: tuple[str, ...]) -> list[str]:
    return [action for action in legal if f"{action}]".lower().startswith(text.lower()[: len(action) + 1])]
