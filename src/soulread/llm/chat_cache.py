"""Opening a chat back end behind a cache of its replies, one small file each."""

import hashlib
import json
import threading
from collections.abc import Callable
from dataclasses import asdict
from functools import cached_property
from pathlib import Path

from soulread.core.errors import SoulreadError
from soulread.core.files import read_json, write_json
from soulread.llm.chat import PLAIN_SAMPLING, Chat, ChatConfig, Reply, Request, Token


def open_chat(config: ChatConfig) -> Chat:
    if config.url is None:
        from soulread.llm.chat_local import LocalChat

        return LocalChat(config.model)
    from soulread.llm.chat_openai import OpenAIChat

    return OpenAIChat(config)


class CachedChat:
    """Asks the model only what it has not answered before. `calls` counts those requests.

    Replies are stored, and believed when found, only if `keep` accepts all that one request gave.
    """

    def __init__(
        self, config: ChatConfig, folder: Path, keep: Callable[[Reply], bool] = lambda _: True
    ) -> None:
        self.config, self.folder, self._keep = config, folder, keep
        self.name = config.model
        self.calls = 0
        self._lock = threading.Lock()

    @cached_property
    def _chat(self) -> Chat:
        return open_chat(self.config)

    def key(self, request: Request) -> str:
        identity = [self.config.model, self.config.url, asdict(request), PLAIN_SAMPLING]
        return hashlib.sha256(json.dumps(identity, sort_keys=True).encode()).hexdigest()

    def remember(self, key: str, replies: list[Reply]) -> None:
        write_json(self.folder / f"{key}.json", [asdict(reply) for reply in replies])

    def forget(self, key: str) -> None:
        (self.folder / f"{key}.json").unlink(missing_ok=True)

    def recall(self, key: str) -> list[Reply] | None:
        try:
            return [
                Reply(**reply | {"tokens": reply["tokens"] and [Token(**token) for token in reply["tokens"]]})
                for reply in read_json(self.folder / f"{key}.json")
            ]
        except (SoulreadError, LookupError, TypeError):  # Absent or damaged.
            return None

    def complete(self, request: Request) -> list[Reply]:
        key = self.key(request)
        if (replies := self.recall(key)) and all(map(self._keep, replies)):
            return replies
        with self._lock:  # Threads share one count and one back end.
            self.calls += 1
            chat = self._chat
        replies = chat.complete(request)
        if all(map(self._keep, replies)):
            self.remember(key, replies)
        return replies
