"""Replies that say nothing about how a model plays, and so must not be scored as its play.

A reply that the model finished in the wrong form is invalid, which is the model's own doing. A reply that
is empty, or was cut off before its answer, is unanswered: the fault lies with the limits or the server.
"""

from soulread.llm.chat import ChatError, Reply
from soulread.training.goe_llm.rewards import parse_action


def is_worth_caching(reply: Reply) -> bool:
    """Only a reply with an answer, or one that the model is known to have finished."""
    return parse_action(reply.text) is not None or (reply.finish_reason == "stop" and not reply.is_empty)


class Unanswered:
    """Stops at the first unanswered reply, or with `allow` collects them in `replies`.

    `is_compact` says that the prompt may not explain the reply's form.
    """

    def __init__(self, model: str, max_tokens: int, allow: bool = False, is_compact: bool = True) -> None:
        self._prompt_advice = " A model that was not trained here also needs --prompt full." * is_compact
        self._model, self._max_tokens, self._allow = model, max_tokens, allow
        self.replies: list[Reply] = []

    def check(self, reply: Reply) -> None:
        """Call this with each reply in which no answer was found."""
        if cause := self.cause(reply):
            if not self._allow:
                raise ChatError(
                    f"{cause} If few replies are like this, --allow-unanswered plays them at random."
                )
            self.replies.append(reply)

    def cause(self, reply: Reply) -> str | None:
        limit = f"Raise --max-reply-tokens from {self._max_tokens}"
        if reply.is_only_reasoning:
            return (
                f"{self._model} gave only reasoning and no answer. {limit} (a thinking model needs "
                "thousands), or turn its thinking off."
            )
        if reply.finish_reason == "length":
            return (
                f"{self._model} was cut off at the length limit before its answer. {limit}."
                f"{self._prompt_advice}"
            )
        if reply.finish_reason == "content_filter":
            return (
                f"{self._model} had its reply withheld by the server's content filter. Turn the filter off."
            )
        if reply.is_empty:
            return (
                f"{self._model} gave an empty reply. {limit}, and check that it is a chat model."
                f"{self._prompt_advice}"
            )
        return None
