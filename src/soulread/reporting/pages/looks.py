"""An agent's colour and line style, which follow from its name and so are the same in every picture."""

import colorsys
import hashlib
from typing import NamedTuple


class Look(NamedTuple):
    colour: str
    dash: str = "-"


# Yardsticks are grey or brown, agents that compute a counter are cool, and language models are warm.
BUILT_IN = {
    "gto": Look("#2b2b2b"),
    "best-response": Look("#6b6b6b", "--"),
    "random": Look("#a3a3a3", ":"),
    "best-equilibrium": Look("#4a5a8c", ":"),
    "best-blind": Look("#8c564b"),
    "simple-rule": Look("#b39a55", "--"),
    "lookup": Look("#6f93ad", "--"),
    "bayes": Look("#17b0cf"),
    "budgeted": Look("#86a012"),
    "adaptive": Look("#0b62d6"),
    "adaptive-safe": Look("#0a9468"),
    "llm": Look("#e377c2", ":"),
    "goe-llm": Look("#ec8b00"),
    "goe-llm-plus": Look("#d62728"),
    "goe-llm-open": Look("#8a35cc"),
    "goe-llm-open-lookup": Look("#bd8ae6", "--"),
    "the counter-strategy": Look("#1fa53c"),
    "blueprint": Look("#0f7b86"),
    "ppo": Look("#cf3f8a"),
    "paper": Look("#a6761d"),
}
DASHES = "-", "--", ":", "-."


def look(agent: str) -> Look:
    if agent in BUILT_IN:
        return BUILT_IN[agent]
    hue, lightness, dash = hashlib.sha256(agent.encode(errors="replace")).digest()[:3]
    channels = colorsys.hls_to_rgb(hue / 256, 0.3 + 0.2 * lightness / 256, 0.7)
    return Look("#" + bytes(round(255 * part) for part in channels).hex(), DASHES[dash % len(DASHES)])
