"""What the language model reads. A prompt is made from a Situation, which holds nothing hidden."""

from typing import Any, Literal

from soulread.games.naming import told_state
from soulread.games.specs import GameSpec, Situation
from soulread.opponents.reads import Confidence

PromptLength = Literal["compact", "full"]

_COMPACT_TASK = "Reply as <think>...</think><answer>[action]</answer>"
_POKER_TASK = (
    "You are one of the players, and you want to win as many chips as you can. You will be told what has "
    "happened in this hand and which actions are open to you, and perhaps how your opponent tends to play. "
    "Work out which cards the opponent is likely to hold and how they will respond, then pick one action. "
    "Put your reasoning between <think> and </think>. After it, name the action in square brackets between "
    "<answer> and </answer>, and write nothing else. For example: "
    "<think>your reasoning</think><answer>[check]</answer>"
)
_GAME_TASK = (
    "You are one of the players, and you want the highest payoff that you can get. You will be told what you "
    "know of the game's state and which actions are open to you, and perhaps how your opponent tends to "
    "play. Put your reasoning between <think> and </think>. After it, copy one action's name in square "
    "brackets between <answer> and </answer>, and write nothing else: "
    "<think>your reasoning</think><answer>[action]</answer>"
)
# A pretrained model sums up the description at the end of this, whatever its words.
BEFORE_STYLE = "<think>The opponent is mostly"
_HEDGES: dict[Confidence, str] = {"sure": "", "likely": " (probably)", "unsure": " (only a guess)"}


def reply_opening(situation: Situation, style: str = "", thought: str = "") -> str:
    """The text before the action that the warm start teaches.

    Beside any given `thought` it only repeats the style, if there is one, and in poker the card. That is no
    reasoning, but it gives a small model a head that reads them, which a reward alone is slow to build.
    """
    start = f"{BEFORE_STYLE} {style}. " if style else "<think>"
    return f"{start}{thought}{situation.card}</think><answer>["


def canonical_reply(situation: Situation, action: str, style: str = "", thought: str = "") -> str:
    return f"{reply_opening(situation, style, thought)}{action}]</answer>"


def prompt_order(situation: Situation) -> tuple[Any, ...]:
    """A sort key that puts prompts with a long common prefix side by side."""
    if situation.is_poker:
        return situation.rounds, situation.board, situation.card
    return situation.seat, situation.legal, situation.key


def describe(wording: str, confidence: Confidence) -> str:
    return f"Opponent{_HEDGES[confidence]}: {wording}"


def messages(
    spec: GameSpec, situation: Situation, description: str, length: PromptLength
) -> list[dict[str, str]]:
    """Chat messages. What varies most comes last, so that prompts share long prefixes."""
    task = _POKER_TASK if spec.is_poker else _GAME_TASK
    rules = f"{spec.short_rules} {_COMPACT_TASK}" if length == "compact" else f"{spec.full_rules}\n\n{task}"
    lines = [description] if description else []
    lines += _poker_lines(situation) if spec.is_poker else _game_lines(situation)
    return [{"role": "system", "content": rules}, {"role": "user", "content": "\n".join(lines)}]


def _game_lines(situation: Situation) -> list[str]:
    return [
        f"You are player {situation.seat}.",
        f"Actions: {', '.join(situation.legal)}.",
        f"State: {told_state(situation.key)}",
    ]


def _poker_lines(situation: Situation) -> list[str]:
    lines = [
        _round_line(number, actions, situation.seat) for number, actions in enumerate(situation.rounds, 1)
    ]
    lines.append(f"Actions: {', '.join(situation.legal)}.")
    if situation.board:
        pairing = "a pair" if situation.card == situation.board else "no pair"
        lines.append(f"Board: {situation.board}. Your card: {situation.card}, {pairing}")
    else:
        lines.append(f"Your card: {situation.card}")
    return lines


def _round_line(number: int, actions: tuple[str, ...], seat: int) -> str:
    # Seat 0 opens every round.
    told = [f"{'you' if turn % 2 == seat else 'they'} {action}" for turn, action in enumerate(actions)]
    return f"Round {number}: {', '.join(told) or 'you open'}."
