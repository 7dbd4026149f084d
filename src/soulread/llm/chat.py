"""One small protocol for asking a language model, whether it runs here or behind a URL."""

from dataclasses import dataclass, field
from typing import Annotated, Protocol
from urllib.parse import urlsplit

from pydantic import Field, PositiveFloat, field_validator

from soulread.core.errors import SoulreadError
from soulread.core.params import Config


class ChatError(SoulreadError):
    """The model gave no usable reply. A failed call is never returned as an empty one."""


@dataclass(frozen=True)
class Request:
    messages: list[dict[str, str]]  # Each with a `role` and a `content`.
    max_tokens: int
    temperature: float = 0.0
    seed: int = 0  # Fixes a local model's sample, and tells apart samples in the cache.
    n: int = 1
    top_logprobs: int | None = None  # Ask for each token's log-probability, and this many alternatives.


@dataclass(frozen=True)
class Token:
    text: str
    logprob: float
    alternatives: dict[str, float] = field(default_factory=dict)


@dataclass(frozen=True)
class Reply:
    text: str
    tokens: list[Token] | None = None  # None unless asked for, and where a server does not give them.
    finish_reason: str | None = None  # "stop" if the model ended it, "length" if cut off, None if unknown.
    has_reasoning: bool = False  # The server sent the model's thoughts apart from `text`.

    @property
    def is_empty(self) -> bool:
        return not self.text.strip()

    @property
    def is_only_reasoning(self) -> bool:
        return self.is_empty and self.has_reasoning


class Chat(Protocol):
    name: str

    def complete(self, request: Request) -> list[Reply]:
        """Exactly `request.n` replies, or ChatError."""


class ChatConfig(Config):
    model: Annotated[str, Field(min_length=1)]
    url: str | None  # An OpenAI-compatible base such as https://api.mistral.ai/v1. None runs the model here.
    key_variable: Annotated[str, Field(pattern=r"^[A-Z][A-Z0-9_]*$")]  # Holds the key, if one is needed.
    attempts: Annotated[int, Field(ge=1, le=20)]
    timeout: PositiveFloat

    @field_validator("url")
    @classmethod
    def _is_web_address(cls, url: str | None) -> str | None:
        if url is not None and (urlsplit(url).scheme not in ("http", "https") or not urlsplit(url).hostname):
            raise ValueError("must start with http:// or https:// and name a host")
        return url
