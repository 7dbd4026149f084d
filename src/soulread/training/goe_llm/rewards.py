"""The paper's reward: decision + 0.1 tag + 0.1 format.

verl loads this file by its path in an environment of its own, so it imports the standard library only.
"""

import re

TAGS = ("<think>", "</think>", "<answer>", "</answer>")
TAG_WEIGHT = 0.1
FORMAT_WEIGHT = 0.1

POKER_ACTIONS = ("check", "bet", "call", "raise", "fold")

# Such as `bet`, `1-3`, `Bid 2` or, with brackets of its own, `[0,3]`.
_NAME = r"(?:[^\[\]\n]|\[[^\[\]\n]*\]){1,200}"
_FORMAT = re.compile(rf"\s*<think>.*</think>\s*<answer>\s*\[({_NAME})\]\s*</answer>\s*", re.DOTALL)
# Thoughts are matched only to be skipped: an answer inside them is not the answer.
_THOUGHT_OR_ANSWER = re.compile(r"<think>.*?(?:</think>|\Z)|(<answer>\s*\[)", re.DOTALL)
_ACTION = re.compile(rf"({_NAME})\]")


def action_offset(reply: str) -> int | None:
    """Where the action's name begins: after the bracket that opens the first answer."""
    return next((match.end() for match in _THOUGHT_OR_ANSWER.finditer(reply) if match.group(1)), None)


def parse_action(reply: str) -> str | None:
    """The action's name in lower case."""
    offset = action_offset(reply)
    match = None if offset is None else _ACTION.match(reply, offset)
    return match.group(1).lower() if match else None


def tag_reward(reply: str) -> float:
    """A quarter for each tag that appears exactly once."""
    return sum(reply.count(tag) == 1 for tag in TAGS) / len(TAGS)


def format_reward(reply: str, label: str = "check") -> float:
    """In poker, which `label` tells from other games, an action must be one word."""
    match = _FORMAT.fullmatch(reply) if tag_reward(reply) == 1 else None
    return float(bool(match and (label not in POKER_ACTIONS or re.fullmatch("[A-Za-z]+", match[1]))))


def reward(reply: str, label: str) -> float:
    decision = float(parse_action(reply) == label.lower())
    return decision + TAG_WEIGHT * tag_reward(reply) + FORMAT_WEIGHT * format_reward(reply, label)


def compute_score(
    data_source: str, solution_str: str, ground_truth: str, extra_info: object = None, **_: object
) -> dict[str, float]:
    """verl's entry point. It trains on `score` and logs the rest."""
    return {
        "score": reward(solution_str, ground_truth),
        "accuracy": float(parse_action(solution_str) == ground_truth.lower()),
        "valid_format": format_reward(solution_str, ground_truth),
    }
