"""How `benchmark` asks a served model."""

from pydantic import Field

from soulread.core.params import Config

MAX_REQUESTS, CONCURRENCY, MAX_REPLY_TOKENS, HISTORY = 5000, 4, 1024, 30


class ServedConfig(Config):
    max_requests: int = Field(ge=1, le=10**9)
    concurrency: int = Field(ge=1, le=256)
    max_reply_tokens: int = Field(ge=1, le=10**6)
    temperature: float = Field(ge=0, le=2)
    history: int = Field(ge=0, le=10_000)
    allow_unanswered: bool
