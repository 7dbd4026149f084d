"""Reading the body of an OpenAI chat completion, which comes from outside and may hold anything."""

import json
import math
from typing import Any

from soulread.llm.chat import Reply, Token

# A server that computes in 16 bits may give probabilities that add up to a little over 1.
ROUNDING = 0.02


class ImpossibleLogprob(Exception):
    """Holds what the server gave."""


def read_completion(body: bytes) -> list[Reply]:
    """No replies if the body is not a chat completion."""
    try:
        return [_reply(choice) for choice in json.loads(body, parse_int=float)["choices"]]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return []


def _reply(choice: dict[str, Any]) -> Reply:
    message, finish_reason = choice["message"], choice.get("finish_reason")
    content = message.get("content") or ""
    has_reasoning = bool(message.get("reasoning") or message.get("reasoning_content"))
    if isinstance(content, list):  # Mistral's thinking models reply in typed parts.
        has_reasoning |= any(part["type"] == "thinking" for part in content)
        content = "".join(part["text"] for part in content if part["type"] == "text")
    thought, closed, rest = content.partition("</think>")
    if closed and "<think>" not in thought:  # Some chat templates open the thought in the prompt.
        content, has_reasoning = rest, True
    tokens = [_token(entry) for entry in (choice.get("logprobs") or {}).get("content") or []]
    return Reply(_text(content), tokens or None, finish_reason and _text(finish_reason), has_reasoning)


def _token(entry: dict[str, Any]) -> Token:
    logprob = _logprob(entry["logprob"])
    # An alternative at minus infinity is a token with no chance. The chosen token had some.
    alternatives = {
        _text(other["token"]): _logprob(other["logprob"])
        for other in entry.get("top_logprobs") or []
        if other["logprob"] != -math.inf or other["token"] == entry["token"]
    }
    if (total := sum(map(math.exp, alternatives.values()))) > 1 + ROUNDING:
        raise ImpossibleLogprob(f"alternatives whose probabilities add up to {total:.3g}")
    return Token(_text(entry["token"]), logprob, alternatives)


def _logprob(value: Any) -> float:
    logprob = float(value)
    if not -math.inf < logprob <= ROUNDING:
        raise ImpossibleLogprob(f"{logprob:g}")
    return logprob


def _text(value: str) -> str:
    """JSON can spell half of a surrogate pair, which no file can hold."""
    return value.encode(errors="replace").decode()
