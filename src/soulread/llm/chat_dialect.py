"""The fields of a request that one server takes. Servers differ, and say so only by refusing."""

import re
from dataclasses import dataclass, replace
from typing import Any

from soulread.llm.chat import PLAIN_SAMPLING, Request

# llama.cpp has its own name for the penalty.
SAMPLING = PLAIN_SAMPLING | {"repeat_penalty": 1.0}


@dataclass(frozen=True)
class Dialect:
    length_field: str = "max_tokens"  # Mistral knows only this name, and newer OpenAI models only the other.
    left_out: frozenset[str] = frozenset()

    def body(self, model: str, request: Request, n: int) -> dict[str, Any]:
        body = {
            "model": model,
            "messages": request.messages,
            self.length_field: request.max_tokens,
            "temperature": request.temperature,
            **SAMPLING,
        }
        if n > 1:
            body["n"] = n
        if request.top_logprobs is not None:
            body |= {"logprobs": True, "top_logprobs": request.top_logprobs}
        spared = {"temperature"} if _insists(request) else set()
        return {field: value for field, value in body.items() if field not in self.left_out - spared}

    def after(self, refusal: str, request: Request, body: dict[str, Any]) -> "Dialect | None":
        """What to try once `body` is refused, or None. A refusal may quote the whole body, or name no field.

        So the changes that leave the replies as they are come first.
        """
        named = set(re.findall(r"(?<![\w\\])\w+", refusal))
        if "max_tokens" in body and "max_completion_tokens" in named:
            return replace(self, length_field="max_completion_tokens")
        temperature = set() if _insists(request) else {"temperature"}
        choices = [named & {"n"}, named & set(SAMPLING), named & temperature]
        if not named & {"logprobs", "top_logprobs", "temperature"}:
            choices += [{"n"}, set(SAMPLING)]
        fields = next(filter(None, (choice & set(body) for choice in choices)), None)
        return replace(self, left_out=self.left_out | fields) if fields else None

    @property
    def unset(self) -> list[str]:
        """The settings that are left to the server, and that change what it samples."""
        return [field for field in ("temperature", *PLAIN_SAMPLING) if field in self.left_out]


def _insists(request: Request) -> bool:
    """A server that takes no temperature samples at 1."""
    return request.needs_temperature and request.temperature != 1
