"""What the report offered before an agent's name gave its colour and each agent had its own note."""

from collections.abc import Sequence

from soulread.reporting.report.names import SMALL_GAMES

ABOUT = {agent: described.sentence for agent, described in SMALL_GAMES.items()}
COLOURS = 10  # In matplotlib's cycle.
MARKERS = "osD^vP*X<>h"
PANELS_ACROSS = 4


def about(agents: Sequence[str]) -> str:
    return " ".join(f"{agent} {text}." for agent, text in ABOUT.items() if agent in agents)


def line_style(number: int) -> str:
    """Dashes tell lines apart once the colours run out."""
    return f"C{number % COLOURS}{('-', '--', ':')[number // COLOURS % 3]}"
