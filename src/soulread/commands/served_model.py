"""One served model in `benchmark`: its requests, and the tally of its replies."""

import sys
from collections.abc import Sequence
from multiprocessing.pool import ThreadPool
from typing import Any

from tqdm import tqdm

from soulread.agents.served.address import Address
from soulread.agents.served.config import ServedConfig
from soulread.agents.served.player import Question
from soulread.commands.model_server import cached_server
from soulread.core.errors import printable
from soulread.llm.chat import Reply, Request
from soulread.training.goe_llm.rewards import parse_action
from soulread.training.goe_llm.unanswered import Unanswered

INVALID_PLAY = "a random legal action"
EXCERPT = 200
# With so many invalid replies and no valid one, the user may want to stop paying for more.
HOPELESS = 20


class ServedModel:
    # The models of a run share these.
    pool: ThreadPool
    bar: tqdm

    def __init__(self, address: Address, config: ServedConfig) -> None:
        self.name, self._config = address.name, config
        self._unanswered = Unanswered(
            self.name, config.max_reply_tokens, config.allow_unanswered, is_compact=False
        )
        self._chat = cached_server(*address, keep=self._is_played)
        self._replies = self._invalid = 0  # In the whole run.
        self._tallied, self._example = (0, 0), ""

    def _is_played(self, reply: Reply) -> bool:
        """Each of these is cached: a rerun that drew another reply would leave the match, and the cache."""
        has_answer = parse_action(reply.text) is not None
        return has_answer or self._config.allow_unanswered or not self._unanswered.cause(reply)

    def choose(self, questions: Sequence[Question]) -> list[str | None]:
        # Taken as they come, so that the first failure stops the rest.
        replies = dict(self.pool.imap_unordered(self._ask, enumerate(questions)))
        return [self._read(replies[place], question.legal) for place, question in enumerate(questions)]

    def _ask(self, numbered: tuple[int, Question]) -> tuple[int, Reply]:
        (place, question), config = numbered, self._config
        (reply,) = self._chat.complete(
            Request(
                question.messages,
                config.max_reply_tokens,
                config.temperature,
                seed=question.match,
                needs_temperature=True,
            )
        )
        if parse_action(reply.text) is None:
            self._unanswered.check(reply)
        return place, reply

    def _read(self, reply: Reply, legal: tuple[str, ...]) -> str | None:
        action = {name.lower(): name for name in legal}.get(parse_action(reply.text) or "")
        self._replies += 1
        if action is None:
            self._invalid += 1
            self._example = self._example or reply.text[-EXCERPT:]
            if self._invalid == self._replies == HOPELESS:
                note(
                    f"Warning: the first {HOPELESS} replies of {self.name} are all invalid, so it plays at "
                    f"random. One ends {reply.text[-EXCERPT:]!r}."
                )
        return action

    def finished(self, hands: int) -> None:
        self.bar.set_postfix(sent=self._chat.calls, invalid=self._invalid, refresh=False)
        self.bar.update(hands)

    def take_tally(self) -> dict[str, Any]:
        """The further keys of its row, for the replies since the last tally."""
        replies, invalid = self._replies - self._tallied[0], self._invalid - self._tallied[1]
        tally = {
            "replies": replies,
            "invalid_replies": invalid,
            "invalid_share": invalid / max(replies, 1),
            "unanswered_replies": len(self._unanswered.replies),
            "invalid_play": INVALID_PLAY,
            "invalid_example": self._example if invalid else None,
            **self._config.model_dump(include={"history", "temperature", "max_reply_tokens"}),
        }
        self._tallied, self._example = (self._replies, self._invalid), ""
        self._unanswered.replies.clear()
        return tally

    def say_cost(self) -> None:
        sent = self._chat.calls
        note(f"{self.name}: {sent:,} requests sent, and {self._replies - sent:,} replies from the cache.")


def note(text: str) -> None:
    tqdm.write(printable(text, keep=""), file=sys.stderr)
