"""How the commands reach a model behind a URL."""

from collections.abc import Callable

from platformdirs import user_cache_path

from soulread.core.params import validate
from soulread.llm.chat import ChatConfig, Reply
from soulread.llm.chat_cache import CachedChat

KEY_VARIABLE = "SOULREAD_API_KEY"
SERVER = {"key_variable": KEY_VARIABLE, "attempts": 7, "timeout": 300}


def cached_server(model: str, url: str, keep: Callable[[Reply], bool]) -> CachedChat:
    config = validate(ChatConfig, {"model": model, "url": url} | SERVER, "")
    return CachedChat(config, user_cache_path("soulread") / "replies", keep)
