"""What a prompt says of the generated styles, in the game's own action names."""

from collections import Counter
from typing import Any

from soulread.games.game import Game


def generated_styles(game: Game) -> dict[str, Any]:
    """In the form of `styles.GAME` in params.yaml."""
    return {
        "random": {
            "wordings": ["plays at random.", "picks every move by chance.", "shows no pattern at all."],
            "held_out": ["leaves each decision to luck."],
        },
        "gto": {
            "wordings": [
                "plays a balanced equilibrium.",
                "has no weakness to exploit.",
                "plays like a solver.",
            ],
            "held_out": ["uses a theoretically perfect strategy."],
        },
        "early": _leaning(game, 0, "first", "start"),
        "late": _leaning(game, -1, "last", "end"),
    }


def _leaning(game: Game, place: int, which: str, side: str) -> dict[str, list[str]]:
    counts = Counter(situation.legal[place] for situation in game.situations if len(situation.legal) > 1)
    action = max(counts, key=counts.__getitem__, default=game.actions[place])
    return {
        "wordings": [
            f"favours the {which} action, such as {action}.",
            f"likes {action} and other actions at the {side} of the list.",
            f"too often takes the {which} action on offer, {action} for one.",
        ],
        "held_out": [f"leans to whatever is listed {which}, like {action}."],
    }
