"""One small protocol for asking a language model, whether it runs here or behind a URL."""

from dataclasses import dataclass, field
from typing import Protocol
from urllib.parse import urlsplit

from pydantic import Field, model_validator

from soulread.core.errors import SoulreadError
from soulread.core.params import Config, Positive

# These leave the model's own distribution whole. A setting that is not sent comes from the model's config,
# and Qwen's, for one, would drop its rare actions.
PLAIN_SAMPLING = {"top_p": 1.0, "top_k": -1, "min_p": 0.0, "repetition_penalty": 1.0}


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
    needs_temperature: bool = False  # Fail, and do not just warn, if a server takes only its own.


@dataclass(frozen=True)
class Token:
    text: str
    logprob: float
    alternatives: dict[str, float] = field(default_factory=dict)


@dataclass(frozen=True)
class Reply:
    text: str
    # None unless asked for, and where a server does not give them. Its reasoning's may come first.
    tokens: list[Token] | None = None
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
    model: str = Field(
        min_length=1, description="A Hugging Face name or folder, or the server's name for it."
    )
    url: str | None = Field(
        description="The base of an OpenAI-compatible API. With null the model runs here."
    )
    key_variable: str = Field(
        pattern=r"^[A-Z][A-Z0-9_]*$", description="The environment variable with the key, if one is needed."
    )
    attempts: int = Field(ge=1, le=20, description="Tries for each call to a server.")
    timeout: Positive = Field(description="Seconds to wait for a server's reply.")

    @model_validator(mode="after")  # A field's own error would quote the URL, which may hold a secret.
    def _is_web_address(self) -> "ChatConfig":
        if self.url is not None:
            parts = urlsplit(self.url)
            if parts.scheme not in ("http", "https") or not parts.hostname:
                raise ValueError("url must start with http:// or https:// and name a host")
        return self
