"""Tabulate a model behind a chat API: from log-probabilities where it gives them, else by sampling."""

import math
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pandas as pd

from soulread.core.progress import progress
from soulread.games.game import Game
from soulread.games.specs import Situation
from soulread.llm.chat import Chat, ChatError, Request, Token
from soulread.training.goe_llm.config import LanguageModelConfig
from soulread.training.goe_llm.prompts import messages
from soulread.training.goe_llm.rewards import action_offset, parse_action
from soulread.training.goe_llm.tables import probability_table

# The most that OpenAI and vLLM give by default.
ALTERNATIVES = 20


def tabulate_chat(
    chat: Chat, game: Game, description: str, limits: LanguageModelConfig, samples: int, concurrency: int
) -> pd.DataFrame:
    """With `samples` 0, log-probabilities. Any failed call raises: none is turned into an action."""

    def ask(situation: Situation) -> dict[str, object]:
        prompt = messages(game.spec, situation, description, limits.prompt)
        if samples:
            replies = chat.complete(Request(prompt, limits.max_reply_tokens, temperature=1.0, n=samples))
            counts = Counter(parse_action(reply.text) for reply in replies)
            chances = {action: counts[action] / samples for action in situation.legal}
        else:
            replies = chat.complete(Request(prompt, limits.max_reply_tokens, top_logprobs=ALTERNATIVES))
            if replies[0].text and not (replies[0].tokens and replies[0].tokens[0].alternatives):
                raise ChatError(
                    f"{chat.name} gives no log-probabilities. Sample instead, as with --samples 50."
                )
            chances = action_chances(replies[0].tokens or [], situation.legal)
        return {"situation": situation.key, "reply": replies[0].text, **chances}

    situations = game.suitless.situations
    with ThreadPoolExecutor(concurrency) as pool:
        return probability_table(list(progress(pool.map(ask, situations), "Tabulating", len(situations))))


def action_chances(tokens: list[Token], legal: tuple[str, ...]) -> dict[str, float]:
    """Share out the alternatives to the token in which the action's word begins."""
    chances = dict.fromkeys(legal, 0.0)
    offset = action_offset("".join(token.text for token in tokens))
    if offset is None:
        return chances
    for token in tokens:
        if offset < len(token.text):
            for text, logprob in token.alternatives.items():
                rest = text[offset:].lower() if text.startswith(token.text[:offset]) else ""
                for action in legal:
                    if rest and f"{action}]".startswith(rest[: len(action) + 1]):
                        chances[action] += math.exp(logprob)
            break
        offset -= len(token.text)
    return chances
