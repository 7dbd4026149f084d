"""The coach (section 3.6) and the adherence score (section 3.7), with a transcript of all that was said."""

import re
from functools import cache, lru_cache
from math import isnan
from typing import Any, NamedTuple

import numpy as np

from soulread.agents.holdem.actor_critic.config import SCALES, PaperConfig
from soulread.core.errors import SoulreadError
from soulread.core.seeds import derive_seed
from soulread.core.state import Fields
from soulread.llm.chat import ChatError, Request
from soulread.llm.chat_cache import CachedChat
from soulread.training.actor_critic.advice import Style, computed_adherence, parse_score, rule_advice

SYSTEM = "You are a blunt poker coach."
ADVICE_PROMPT = """Your student plays heads-up no-limit hold'em.
Student: {own}
Opponent: {opponent}
Your last advice: {previous}
Tell the student what to change, such as how tight, how aggressive or how often to bluff. \
Use about ten words and no numbers."""
SCORE_PROMPT = """You advised: {advice}
The student before that: {before}
The student now: {after}
Judge the direction and size of the changes. How well was the advice followed, from {low:g} (not at all) \
to {high:g} (fully)? Reply with one number and nothing else."""
ADVICE_TEMPERATURE, SCORE_TEMPERATURE, SCORE_TOKENS = 0.7, 0.2, 10  # The paper's.
THOUGHT = re.compile(r"<think>.*?(?:</think>|\Z)", re.DOTALL)
NOTHING_SAID = {
    "advice": "empty advice. Raise coach.max_tokens, or choose a model that does not think first.",
    "score": f"an empty score in its {SCORE_TOKENS} tokens. Set adherence.scorer to computed, or choose a "
    "model that does not think first.",
}


class Entry(NamedTuple):
    """One line of the transcript. `key` finds a model's reply in the cache, and is otherwise empty."""

    hand: int
    kind: str  # advice or score
    source: str  # model, rules, shuffled or computed
    key: str
    prompt: str
    reply: str
    scored: bool = False
    score: float = 0.0


@cache
def _embedder(name: str) -> Any:
    import transformers
    from sentence_transformers import SentenceTransformer

    transformers.logging.disable_progress_bar()
    try:
        return SentenceTransformer(name, device="cpu", model_kwargs={"use_safetensors": True})
    except Exception as error:  # The libraries involved share no base class for their errors.
        cause = (str(error).strip() or type(error).__name__).splitlines()[0]
        raise SoulreadError(f"Cannot download or load the embedder {name!r}: {cause}") from None


@lru_cache(maxsize=1024)
def embed(embedder: str, text: str) -> np.ndarray:
    return _embedder(embedder).encode(text, show_progress_bar=False).astype(np.float32)


def _in_words(style: Style) -> str:
    return ", ".join(
        f"{name} {'unknown' if isnan(value) else f'{value:.0f}%'}" for name, value in style.items()
    )


class Coach:
    """With a `script`, it reads out that advice in turn, whatever the statistics: the shuffled control."""

    def __init__(
        self, config: PaperConfig, chat: CachedChat, seed: int, script: list[str] | None = None
    ) -> None:
        self.config, self.chat, self.seed = config, chat, seed
        self._script = None if script is None else script[::-1]  # What is left of it, last first.
        self.transcript: list[Entry] = []
        self.advice = "none yet"
        self.score: float | None = (
            None  # The latest. None before the first, and after one that did not parse.
        )
        self._when_advised: Style = {}
        self._memory = Fields(self, "_script", "transcript", "advice", "score", "_when_advised")

    def state_dict(self) -> dict[str, Any]:
        return self._memory.state_dict()

    def load_state_dict(self, saved: dict[str, Any]) -> None:
        self._memory.load_state_dict(saved | {"transcript": list(map(Entry._make, saved["transcript"]))})

    def silence(self) -> np.ndarray:
        """The embedding until the first advice."""
        return np.zeros_like(embed(self.config.coach.embedder, ""))

    def advise(self, hand: int, own: Style, opponent: Style) -> np.ndarray:
        """New advice, embedded."""
        prompt = ADVICE_PROMPT.format(own=_in_words(own), opponent=_in_words(opponent), previous=self.advice)
        if self._script is not None:
            source, key, reply = "shuffled", "", self._script.pop()
        elif self.config.coach.kind == "rules":
            source, key, reply = "rules", "", rule_advice(own, opponent)
        else:
            source, (key, reply) = (
                "model",
                self._ask(prompt, self.config.coach.max_tokens, ADVICE_TEMPERATURE, hand, "advice"),
            )
        self.transcript.append(Entry(hand, "advice", source, key, prompt, reply))
        self.advice, self._when_advised = " ".join(reply.split()), own
        return embed(self.config.coach.embedder, self.advice)

    def judge(self, hand: int, own: Style) -> None:
        """Score how the statistics have moved since the advice."""
        scorer, scale = self.config.adherence.scorer, SCALES[self.config.adherence.scale]
        before, after = _in_words(self._when_advised), _in_words(own)
        prompt = SCORE_PROMPT.format(
            advice=self.advice, before=before, after=after, low=scale[0], high=scale[1]
        )
        if scorer == "model":
            key, reply = self._ask(prompt, SCORE_TOKENS, SCORE_TEMPERATURE, hand, "score")
            self.score = parse_score(reply, scale)
        else:
            key = reply = ""
            self.score = computed_adherence(self.advice, self._when_advised, own, scale)
        scored = self.score is not None
        self.transcript.append(Entry(hand, "score", scorer, key, prompt, reply, scored, self.score or 0.0))

    def adherence_reward(self, chips: np.ndarray) -> np.ndarray:
        """For each hand. The latest score stands until the next."""
        adherence = self.config.adherence
        return adherence.weight * (self.score or 0.0) * ((chips < 0) | (adherence.when == "always"))

    def _ask(self, prompt: str, max_tokens: int, temperature: float, hand: int, kind: str) -> tuple[str, str]:
        """A reply is short by design, so it may be cut off, but only after it has said something."""
        messages = [{"role": "system", "content": SYSTEM}, {"role": "user", "content": prompt}]
        request = Request(messages, max_tokens, temperature, derive_seed(self.seed, "coach", hand))
        key, (reply,) = self.chat.key(request), self.chat.complete(request)
        # A small model that runs here may just decline to score, which is recorded like any unparsed score.
        declined = kind == "score" and self.chat.config.url is None and reply.is_empty
        if not (declined or THOUGHT.sub("", reply.text).strip()):
            self.chat.forget(key)
            cause = "only reasoning and " if reply.has_reasoning or not reply.is_empty else ""
            raise ChatError(f"{self.chat.name} gave {cause}{NOTHING_SAID[kind]}")
        return key, reply.text
