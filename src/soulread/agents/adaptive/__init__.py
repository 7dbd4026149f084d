"""Agents that learn any opponent's strategy during a match, in any game. docs/adaptive.md has the method."""

from soulread.agents.adaptive.learner import Adaptive
from soulread.agents.adaptive.safe import SafeAdaptive

__all__ = ["Adaptive", "SafeAdaptive"]
