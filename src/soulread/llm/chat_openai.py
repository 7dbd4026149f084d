"""A chat back end for any server with OpenAI's chat completions API."""

import os
import sys
import threading
import time
from collections.abc import Callable
from email.utils import parsedate_to_datetime
from typing import Any

import httpx
import tenacity

from soulread.core.errors import printable
from soulread.llm.chat import ChatConfig, ChatError, Reply, Request
from soulread.llm.chat_completion import ImpossibleLogprob, read_completion
from soulread.llm.chat_dialect import Dialect

PASSING_STATUSES = {408, 429, 500, 502, 503, 504}
BAD_REQUEST_STATUSES = {400, 422}
LONGEST_WAIT = 120.0
EXCERPT = 200
SAMPLE_INSTEAD = "Sample instead, as with --samples 50."
# A response may hold this much, and so much more for each token and alternative that was asked for.
BASE_BYTES, BYTES_PER_TOKEN = 8 * 2**20, 256


class _PassingFailure(Exception):
    def __init__(self, cause: str, retry_after: float | None = None) -> None:
        super().__init__(cause)
        self.retry_after = retry_after


class _BadRequest(Exception):
    def __init__(self, cause: str, text: str) -> None:
        super().__init__(cause)
        self.text = text  # Whole, and so not for a message.


def _retry_after(header: str) -> float | None:
    """The header holds seconds or a date."""
    try:
        return max(0.0, float(header))
    except ValueError:
        try:
            return max(0.0, parsedate_to_datetime(header).timestamp() - time.time())
        except ValueError:
            return None


def _wait(state: Any) -> float:
    asked = state.outcome.exception().retry_after
    return min(2.0 ** (state.attempt_number - 1) if asked is None else asked, LONGEST_WAIT)


class OpenAIChat:
    """Sends every sampling setting, and learns from a server's refusals which fields it does not take."""

    def __init__(self, config: ChatConfig, sleep: Callable[[float], None] = time.sleep) -> None:
        self.config = config
        try:
            base = httpx.URL(str(config.url))
        except httpx.InvalidURL as error:
            raise ChatError(f"The URL of {config.model} is not valid: {error}.") from None
        path = base.path.rstrip("/").removesuffix("/chat/completions") + "/chat/completions"
        self._url = base.copy_with(path=path)
        self.name = f"{config.model} at {base.copy_with(userinfo=b'', query=None)}"
        self._key = os.environ.get(config.key_variable, "").strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise ChatError(f"{config.key_variable} holds characters that cannot be part of a key.")
        self._certificates = httpx.create_ssl_context()  # Slow to load, so not for each request.
        self._dialect, self._warned, self._lock = Dialect(), set[str](), threading.Lock()
        self._retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception_type(_PassingFailure),
            stop=tenacity.stop_after_attempt(config.attempts),
            wait=_wait,
            sleep=sleep,
            reraise=True,
        )

    def complete(self, request: Request) -> list[Reply]:
        replies: list[Reply] = []
        limit = BASE_BYTES + BYTES_PER_TOKEN * request.n * request.max_tokens * (
            1 + (request.top_logprobs or 0)
        )
        dialect = self._dialect
        while len(replies) < request.n:  # Some servers ignore `n`.
            body = dialect.body(self.config.model, request, request.n - len(replies))
            try:
                replies += self._retrying(self._post, body, limit)
            except _PassingFailure as failure:
                raise ChatError(f"{self.name} failed {self.config.attempts} times: {failure}.") from None
            except _BadRequest as refusal:
                if (plainer := dialect.after(refusal.text, request, body)) is None:
                    hint = f" {SAMPLE_INSTEAD}" if "logprobs" in body and "logprobs" in refusal.text else ""
                    raise ChatError(f"{self.name} refused the request: {refusal}.{hint}") from None
                dialect = plainer
            else:
                self._adopt(dialect)
        return replies[: request.n]

    def _adopt(self, dialect: Dialect) -> None:
        """Only once it has worked, so that a refusal for another cause changes no later request."""
        with self._lock:
            self._dialect = dialect
            if unset := [field for field in dialect.unset if field not in self._warned]:
                self._warned.update(unset)
                warning = f"Warning: {self.name} does not take {', '.join(unset)}, so its own defaults apply."
                print(printable(warning), file=sys.stderr)

    def _post(self, body: dict[str, Any], limit: int) -> list[Reply]:
        headers = {"Authorization": f"Bearer {self._key}"} if self._key else {}
        try:
            with httpx.stream(
                "POST",
                self._url,
                json=body,
                headers=headers,
                timeout=self.config.timeout,
                verify=self._certificates,
            ) as response:
                content = self._read(response, limit)
        except httpx.RequestError as error:
            raise _PassingFailure(f"{type(error).__name__} {self._excerpt(str(error))}") from None
        text = content.decode(errors="replace")
        cause = f"HTTP {response.status_code} {self._excerpt(text)}".strip()
        if response.status_code in BAD_REQUEST_STATUSES:
            raise _BadRequest(cause, text)
        if response.status_code in PASSING_STATUSES:
            raise _PassingFailure(cause, _retry_after(response.headers.get("Retry-After", "")))
        if not response.is_success:
            hint = (
                f" Check the key in {self.config.key_variable}." if response.status_code in (401, 403) else ""
            )
            raise ChatError(f"{self.name} refused the request: {cause}.{hint}")
        try:
            replies = read_completion(content)
        except ImpossibleLogprob as error:
            raise ChatError(
                f"{self.name} gave an impossible log-probability: {error}. {SAMPLE_INSTEAD}"
            ) from None
        if not replies:
            raise ChatError(f"{self.name} did not answer with a chat completion: {cause}.")
        return replies

    def _read(self, response: httpx.Response, limit: int) -> bytes:
        """httpx's own timeout starts again with every byte, so a trickle would never end."""
        content, deadline = bytearray(), time.monotonic() + self.config.timeout
        for chunk in response.iter_bytes():
            content += chunk
            if len(content) > limit:
                raise ChatError(f"{self.name} sent a response over the limit of {limit // 2**20} MiB.")
            if time.monotonic() > deadline:
                raise _PassingFailure(f"the response took over {self.config.timeout:g} seconds")
        return bytes(content)

    def _excerpt(self, text: str) -> str:
        """Servers sometimes echo the key in an error."""
        text = text.replace(self._key, "[key]") if self._key else text
        return "".join(filter(str.isprintable, " ".join(text[: 10 * EXCERPT].split())))[:EXCERPT]
